"""Replay and append, against the `eventsourcing` library on SQLite with its defaults."""

from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

from django.db import transaction
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from campaign.bench.scratch import connected_to
from campaign.bench.specimens import SLUG, Specimen
from campaign.bench.timing import Clock, race
from campaign.log import writer
from campaign.log.shelf import DatabaseShelf
from campaign.models import Campaign
from engine.core.clerk import FOUNDER, Request
from engine.core.commands import read_command
from engine.core.history import History
from engine.core.verify import replay

REPLAYS, FIRST_APPENDS, APPENDS = 5, 200, 500


class Fleet(Aggregate):
    """The least that could be called a campaign: it adds up each ship's damage."""

    def __init__(self) -> None:
        self.damage: dict[str, int] = {}

    @event("Hit")
    def hit(self, ship: str, points: int, kind: str) -> None:
        self.damage[ship] = self.damage.get(ship, 0) + points


def against_peer(clock: Clock, war: Specimen, folder: Path) -> dict[str, float]:
    peer: Any = Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(folder / "peer")}
    )
    fleet, chance, events = Fleet(), Random(1), war.size.events
    for _ in range(events - 1):
        fleet.hit(f"ship-{chance.randrange(500):03}", chance.randint(1, 20), "beam")
    peer.save(fleet)

    def their_append(number: int) -> None:
        fleet.hit("ship-001", 1, "beam")
        peer.save(fleet)

    with closing(peer), connected_to(war.copy(folder, "peer")):
        campaign = Campaign.objects.get(slug=SLUG)
        shelf = DatabaseShelf(campaign)
        history = History(shelf, war.size.entries)
        ours, theirs = race(
            clock, [lambda _: replay(history), lambda _: peer.repository.get(fleet.id)], REPLAYS
        )
        ship = next(unit for unit in replay(history).units.values() if unit.battle)
        hit = read_command("ft.damage", {"ship": ship.id, "points": 1})
        entry = writer.submit(campaign, Request(FOUNDER, hit))

        seq, head = shelf.head()

        @transaction.atomic
        def our_append(number: int) -> None:
            nonlocal seq, head
            seq += 1
            head = writer.append(campaign, head, entry.but(seq=seq))

        # SQLite commits more slowly while its write-ahead file is still growing, as ours is at
        # first. The peer's grew when its events were saved.
        cold, saving_then = race(clock, [our_append, their_append], FIRST_APPENDS)
        race(clock, [our_append, their_append], APPENDS)
        appending, saving = race(clock, [our_append, their_append], APPENDS)
    return {
        "replay_ratio": theirs / ours,
        "replay_events_per_second": events / ours,
        "peer_replay_events_per_second": events / theirs,
        "events_per_entry": events / war.size.entries,
        "append_ratio": saving / appending,
        "first_appends_ratio": saving_then / cold,
        "appends_per_second": 1 / appending,
        "peer_appends_per_second": 1 / saving,
    }
