"""Reads a campaign's entries and snapshots for the engine. It knows no viewer: see `reading`."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain

import msgspec
from django.db.models import Exists, OuterRef
from django.db.models.functions import Greatest, Least

from campaign import progress, sql
from campaign.log import packing
from campaign.models import Campaign, Snapshot, StoredEntry
from campaign.warmth import Warm
from engine.core.codec import GENESIS, Link, decode, forge, unbroken
from engine.core.entries import Entry
from engine.core.history import History
from engine.core.state import TABLES, State

PAGE = 1000
_HEAD = "SELECT seq, hash FROM log_entry WHERE campaign_id = %s ORDER BY seq DESC LIMIT 1"
_HASH = "SELECT hash FROM log_entry WHERE campaign_id = %s AND seq = %s"
_LINKS = """SELECT seq, salt, text, hash FROM log_entry
    WHERE campaign_id = %s AND seq BETWEEN %s AND %s ORDER BY seq"""
_REVISIONS = """SELECT text FROM log_entry
    WHERE campaign_id = %s AND seq BETWEEN %s AND %s AND revises_from <= %s ORDER BY seq"""

logger = logging.getLogger(__name__)
# By the hash of the entry that they follow. A hash stands for a whole log, so none goes stale.
# Each is weighed by the things in it, since the state of a long war takes megabytes.
warm_states = Warm[State](60_000, lambda state: sum(len(getattr(state, each)) for each in TABLES))


@cache
def state_shape() -> str:
    """Changes whenever an upgrade changes the state's types, and so outdates what was derived."""
    schema = msgspec.json.encode(msgspec.json.schema(State))
    return hashlib.sha256(packing.VERSION + schema).hexdigest()


def warm_up() -> None:
    """Works out now what would else hold up the first request: there are hundreds of types."""
    state_shape()
    decode(forge(Entry(1, "", ""), GENESIS, "").text)
    msgspec.json.decode("{}", type=State)


@dataclass(frozen=True)
class DatabaseShelf:
    campaign: Campaign

    def head(self) -> tuple[int, str]:
        return next(iter(sql.rows(_HEAD, self.campaign.pk)), (0, GENESIS))

    def hash_at(self, seq: int) -> str:
        return next((hash for (hash,) in sql.rows(_HASH, self.campaign.pk, seq)), GENESIS)

    def links(self, first: int, last: int) -> Iterator[Link]:
        return map(Link._make, self._rows(first, last))

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        """No state is folded from an entry that does not match the chain."""
        return map(decode, unbroken(self._rows(first, last), self.hash_at(first - 1)))

    def _rows(self, first: int, last: int) -> Iterator[tuple[int, str, str, str]]:
        # In pages, because SQLite refuses to write while a cursor is open.
        starts = range(first, last + 1, PAGE)
        return chain.from_iterable(
            sql.rows(_LINKS, self.campaign.pk, start, min(start + PAGE - 1, last))
            for start in progress.tracked(starts, "Reading the log", len(starts))
        )

    def picked(self, seqs: Iterable[int]) -> list[Entry]:
        rows = StoredEntry.objects.filter(campaign=self.campaign, seq__in=seqs)
        return list(map(decode, rows.values_list("text", flat=True)))

    def revisions(self, first: int, last: int, reaching: int) -> list[Entry]:
        rows = sql.rows(_REVISIONS, self.campaign.pk, first, last, reaching)
        return [decode(text) for (text,) in rows]

    def snapshot(self, last: int, known: int) -> tuple[int, State]:
        """A snapshot serves unless a revision that touches it lies between the two `known`s."""
        spoilers = StoredEntry.objects.filter(
            campaign=self.campaign,
            seq__gt=Least(OuterRef("known"), known),
            seq__lte=Greatest(OuterRef("known"), known),
            revises_from__lte=OuterRef("seq"),
        )
        usable = Snapshot.objects.filter(
            ~Exists(spoilers), campaign=self.campaign, seq__lte=last, shape=state_shape()
        )
        while found := usable.order_by("-seq").first():
            try:
                return found.seq, packing.unpack(bytes(found.packed))
            except packing.CORRUPT:
                logger.warning("Passing over a corrupt snapshot of %s.", self.campaign)
                usable = usable.exclude(pk=found.pk)
        return 0, State()

    def keep_snapshot(self, seq: int, known: int, state: State) -> None:
        packed = packing.pack(state)
        Snapshot.objects.create(
            campaign=self.campaign, seq=seq, known=known, shape=state_shape(), packed=packed
        )

    def state_after(self, seq: int, hash: str) -> State:
        """The state as known then. It is shared, so fork it before applying anything."""
        state = warm_states.get(hash)
        if state is None:
            state = History(self, seq).state()
            warm_states.keep(hash, state)
        return state
