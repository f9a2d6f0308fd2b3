"""Brings a campaign's read models up to the end of its log.

The checkpoint moves in the same transaction as the rows that it vouches for. So it is safe to call
`project` at any time, twice at once, or after a crash.
"""

import logging
import secrets

from django.db import Error, connection, transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery

from campaign import progress, sql
from campaign.log.shelf import DatabaseShelf, state_shape, warm_states
from campaign.models import Campaign, Checkpoint, Fact, Line, Mention, Snapshot, StoredEntry, Tally
from campaign.projections import facts, tallies
from campaign.projections.lines import LineWriter
from engine.campaign.plotted.turns import next_deadline
from engine.core.codec import GENESIS, decode, unbroken
from engine.core.entries import Entry
from engine.core.history import History
from engine.core.refusals import Unreadable
from engine.core.state import State

BATCH = 500
SNAPSHOT_EVERY = 200
# In the model's order, which `from_db` relies on.
_READ = ("campaign_id", "seq", "hash", "shape", "build", "name", "public")
_CHECKPOINT = f"SELECT {', '.join(_READ)} FROM campaign_checkpoint WHERE campaign_id = %s"

logger = logging.getLogger(__name__)


class Stalled(Unreadable):
    """An entry cannot be projected. Its cause may hold a secret, so only the console is told."""

    def __init__(self, seq: int) -> None:
        super().__init__(
            f"Entry {seq} cannot be replayed, so this campaign cannot be shown. "
            "The server's console says why."
        )


def lagging(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    head = StoredEntry.objects.filter(campaign=OuterRef("pk")).order_by("-seq").values("seq")[:1]
    current = Q(checkpoint__seq=Subquery(head), checkpoint__shape=state_shape())
    return campaigns.exclude(pk__in=Campaign.objects.filter(current))


def project(campaign: Campaign, *, lock: bool = False) -> Checkpoint:
    """With `lock`, the read models stay as they are until the caller's transaction ends."""
    shelf = DatabaseShelf(campaign)
    head, _ = shelf.head()
    checkpoint = None if lock else _checkpoint(campaign)
    with progress.bar(f"Deriving {campaign.slug}", head) as reach:
        while checkpoint is None or checkpoint.seq < head or checkpoint.shape != state_shape():
            checkpoint = _project_batch(shelf, head)
            reach(checkpoint.seq)
    return checkpoint


@transaction.atomic
def _project_batch(shelf: DatabaseShelf, head: int) -> Checkpoint:
    campaign = shelf.campaign
    checkpoint = _checkpoint(campaign, lock=True) or _first_checkpoint(campaign)
    if checkpoint.shape != state_shape():
        _drop(checkpoint)
    if checkpoint.seq < head:
        try:
            _advance(shelf, checkpoint, min(head, checkpoint.seq + BATCH))
        except Error:  # The database failed, which says nothing about the log.
            raise
        except Exception as error:
            logger.exception("Cannot project %s past entry %s.", campaign, checkpoint.seq)
            raise Stalled(min(checkpoint.seq + 1, head)) from error
    return checkpoint


def rebuild(campaign: Campaign) -> Checkpoint:
    Checkpoint.objects.filter(campaign=campaign).update(shape="")
    return project(campaign)


def _checkpoint(campaign: Campaign, *, lock: bool = False) -> Checkpoint | None:
    query = _CHECKPOINT + " FOR UPDATE" * (lock and connection.features.has_select_for_update)
    for *values, public in sql.rows(query, campaign.pk):
        found = Checkpoint.from_db("default", _READ, [*values, bool(public)])
        found.campaign = campaign
        return found
    return None


def _first_checkpoint(campaign: Campaign) -> Checkpoint:
    return Checkpoint.objects.select_for_update().get_or_create(campaign=campaign)[0]


def _drop(checkpoint: Checkpoint) -> None:
    for model in (Mention, Line, Fact, Snapshot, Tally):
        model.objects.filter(campaign=checkpoint.campaign).delete()
    checkpoint.seq, checkpoint.hash = 0, GENESIS
    checkpoint.shape, checkpoint.build = state_shape(), secrets.token_hex(16)


def _advance(shelf: DatabaseShelf, checkpoint: Checkpoint, last: int) -> None:
    before = shelf.state_after(checkpoint.seq, checkpoint.hash) if checkpoint.seq else State()
    state = before.fork()
    lines = LineWriter(shelf.campaign)
    links = list(shelf.links(checkpoint.seq + 1, last))
    for link, text in zip(links, unbroken(links, checkpoint.hash), strict=True):
        entry = decode(text)
        if entry.play:
            tallies.note(shelf.campaign, entry.seq, (entry.seq,), entry.play, state)
            state.apply(entry.play)
            lines.add_play(entry, (entry.seq,), entry.play, state)
        elif entry.revision:
            state = _revise(shelf, entry, lines)
        if entry.seq % SNAPSHOT_EVERY == 0:
            shelf.keep_snapshot(entry.seq, entry.seq, state)
        checkpoint.seq, checkpoint.hash = link.seq, link.hash
    lines.save()
    facts.update(shelf.campaign, checkpoint.seq, before, state)
    warm_states.keep(checkpoint.hash, state)
    checkpoint.name, checkpoint.about = state.campaign.name, state.campaign.about
    checkpoint.public, checkpoint.due = state.campaign.public, next_deadline(state)
    checkpoint.save()


def _revise(shelf: DatabaseShelf, entry: Entry, lines: LineWriter) -> State:
    """Folds again from the first place that a revision touches, leaving new snapshots behind."""
    assert entry.revision
    history, first = History(shelf, entry.seq), entry.revision.first_seq
    changed = {change.place for change in entry.revision.changes}
    lines.end_changed(entry)
    tallies.end_from(shelf.campaign, first, entry.seq)
    state = history.state(first - 1)
    for place, play in history.slots(first, entry.seq - 1):
        if play:
            tallies.note(shelf.campaign, entry.seq, place, play, state)
            state.apply(play)
            if place in changed:
                lines.add_play(entry, place, play, state)
        if len(place) == 1 and place[0] % SNAPSHOT_EVERY == 0:
            shelf.keep_snapshot(place[0], entry.seq, state)
    lines.add_revision(entry, state)
    return state
