"""Plays a scripted campaign, with seeded server dice so that it comes out the same each time."""

import hashlib
from itertools import count
from typing import Any

from campaign.log import writer
from campaign.log.shelf import DatabaseShelf
from campaign.reading import Reader
from engine.campaign.founding import Found
from engine.core.clerk import FOUNDER, Request
from engine.core.commands import read_command
from engine.core.entries import Entry
from engine.core.questions import Reply
from engine.core.revisions import Plan
from engine.core.state import State
from engine.model.ids import Id
from engine.model.units import Unit


class Director:
    def __init__(self, slug: str, founding: Found, seed: str) -> None:
        seeds = (hashlib.sha256(f"{seed} {number}".encode()).digest() for number in count())
        self._new_secret: writer.SecretSource = seeds.__next__
        self.campaign = writer.found(slug, founding, is_demo=True, new_secret=self._new_secret)

    @property
    def state(self) -> State:
        shelf = DatabaseShelf(self.campaign)
        return shelf.state_after(*shelf.head())

    def do(
        self,
        command: str,
        /,
        *,
        seat: Id = FOUNDER,
        dice: tuple[int, ...] = (),
        answers: dict[str, str] | None = None,
        **fields: Any,
    ) -> Entry:
        """Sends a command, as the referee unless told. The server rolls what `dice` leaves."""
        reply = Reply(dice, roll=True, answers=answers or {})
        request = Request(seat, read_command(command, fields), reply)
        return writer.submit(self.campaign, request, new_secret=self._new_secret)

    def correct(self, command: str, /, **fields: Any) -> Entry:
        """Commits a correction, with the likeliest remedy for each conflict that it raises."""
        request = Request(FOUNDER, read_command(command, fields))
        plan, _ = Reader(self.campaign, FOUNDER).foresee(request, high=False)
        assert isinstance(plan, Plan)
        rulings = [{"play": each.play.id, "remedy": each.remedies[0]} for each in plan.conflicts]
        return self.do(command, rulings=rulings, **fields)

    @property
    def log(self) -> list[Entry]:
        shelf = DatabaseShelf(self.campaign)
        return list(shelf.entries(1, shelf.head()[0]))

    def id(self, name: str) -> Id:
        state = self.state
        tables = (
            state.units,
            state.factions,
            state.places,
            state.forces,
            state.battles,
            state.designs,
        )
        return next(id for table in tables for id, thing in table.items() if thing.name == name)

    def unit(self, name: str) -> Unit:
        return self.state.units[self.id(name)]

    def player(self, faction: Id) -> Id:
        return next(seat.id for seat in self.state.seats.values() if seat.faction == faction)

    def stop_seeding(self) -> None:
        """Someone may play on from the demo, and the dice of its last turn must be unknown."""
        self._new_secret = writer.random_secret
