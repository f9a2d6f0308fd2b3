"""A campaign at one moment."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from engine.core.entries import Play
from engine.core.refusals import Invalid
from engine.core.rules import SettingValue
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.people import Person
from engine.model.seats import Audience, Faction, Seat
from engine.model.units import Design, Unit
from engine.model.values import Value

T = TypeVar("T")
Thing = Seat | Faction | Design | Unit | Person | Battle


class Campaign(Value):
    name: str = ""
    about: str = ""
    public: bool = False
    closed_books: bool = False
    starts: datetime.date = datetime.date(2200, 1, 1)
    day: int = 0
    turn: int = 1
    turn_began: int = 0
    settings: dict[str, SettingValue] = {}

    def date(self, day: int) -> datetime.date:
        return self.starts + datetime.timedelta(days=day)


class State(msgspec.Struct):
    """Tables of immutable things. A fork shares the things, and so costs almost nothing."""

    campaign: Campaign = Campaign()
    seats: dict[Id, Seat] = {}
    factions: dict[Id, Faction] = {}
    designs: dict[Id, Design] = {}
    units: dict[Id, Unit] = {}
    people: dict[Id, Person] = {}
    battles: dict[Id, Battle] = {}
    waiting: dict[str, Play] = {}
    """Commands suspended on a question."""

    def fork(self) -> State:
        return State(self.campaign, **{name: getattr(self, name).copy() for name in TABLES})

    def apply(self, play: Play) -> None:
        if play.question:
            self.waiting[play.id] = play
            return
        if self.waiting:
            self.waiting.pop(play.id, None)
        for event in play.events:
            event.evolve(self)

    def change(self, id: Id, **changes: Any) -> None:
        table = getattr(self, _TABLE_OF[id[0]])
        table[id] = msgspec.structs.replace(table[id], **changes)

    def find(self, id: Id) -> Thing | None:
        name = _TABLE_OF.get(id[:1])
        return getattr(self, name).get(id) if name else None

    def name_of(self, id: Id) -> str | None:
        thing = self.find(id)
        return thing.name if thing else None

    def seat(self, id: Id) -> Seat:
        return _known(self.seats, id, "seat")

    def faction(self, id: Id) -> Faction:
        return _known(self.factions, id, "faction")

    def design(self, id: Id) -> Design:
        return _known(self.designs, id, "design")

    def unit(self, id: Id) -> Unit:
        return _known(self.units, id, "unit")

    def person(self, id: Id) -> Person:
        return _known(self.people, id, "person")

    def battle(self, id: Id) -> Battle:
        return _known(self.battles, id, "battle")

    def owners(self, id: Id) -> tuple[Id, ...]:
        """The factions that a thing belongs to."""
        match self.find(id):
            case Faction():
                return (id,)
            case Battle(factions=factions):
                return factions
            case Design(faction=faction) | Unit(faction=faction) | Person(faction=faction):
                return (faction,)
        return ()

    def confidants(self, id: Id) -> Audience:
        """Who may know the details of a thing."""
        return self.owners(id) if self.campaign.closed_books else None

    def aboard(self, unit: Id) -> list[Person]:
        return [person for person in self.people.values() if person.unit == unit]


TABLES = State.__struct_fields__[1:]
_TABLE_OF: dict[str, str] = {
    Kind.SEAT: "seats",
    Kind.FACTION: "factions",
    Kind.DESIGN: "designs",
    Kind.UNIT: "units",
    Kind.PERSON: "people",
    Kind.BATTLE: "battles",
}


def _known(table: Mapping[Id, T], id: Id, noun: str) -> T:
    if id not in table:
        raise Invalid(f"There is no {noun} “{id}” in this campaign.")
    return table[id]
