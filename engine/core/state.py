"""A campaign at one moment."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from engine.core.entries import Play
from engine.core.refusals import Invalid
from engine.core.rules import SettingValue
from engine.model import any_of
from engine.model.battles import Battle, FiledReport
from engine.model.components import Component, Engagement
from engine.model.ids import Id, Kind
from engine.model.notes import Note
from engine.model.people import Person, Standing
from engine.model.places import Location, Route, TaskForce
from engine.model.seats import CLERK, Audience, Faction, Seat
from engine.model.supply import Books, Delivery, Resource
from engine.model.units import Design, Unit
from engine.model.values import Value

T = TypeVar("T")
C = TypeVar("C", bound=Component)
Thing = (
    Seat
    | Faction
    | Design
    | Unit
    | Person
    | Battle
    | FiledReport
    | Location
    | Route
    | TaskForce
    | Resource
    | Delivery
    | Note
    | Component
)


class Scheduled(Value):
    setting: str
    value: SettingValue
    day: int


class Campaign(Value):
    name: str = ""
    about: str = ""
    family: str = "full-thrust"
    """The game that it was founded for. It can take in others."""
    public: bool = False
    closed_books: bool = False
    hidden_movement: bool = False
    starts: datetime.date = datetime.date(2200, 1, 1)
    day: int = 0
    turn: int = 1
    turn_began: int = 0
    settings: dict[str, SettingValue] = {}
    scheduled: tuple[Scheduled, ...] = ()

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
    reports: dict[Id, FiledReport] = {}
    places: dict[Id, Location] = {}
    routes: dict[Id, Route] = {}
    forces: dict[Id, TaskForce] = {}
    resources: dict[Id, Resource] = {}
    books: dict[Id, Books] = {}
    deliveries: dict[Id, Delivery] = {}
    notes: dict[Id, Note] = {}
    components: dict[Id, any_of.Component] = {}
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
        table[id] = table[id].but(**changes)

    def mark(self, id: Id, **changes: Any) -> None:
        """Writes on a unit's sheet, of whatever family."""
        unit = self.units[id]
        assert unit.sheet
        self.units[id] = unit.but(sheet=unit.sheet.but(**changes))

    def find(self, id: Id) -> Thing | None:
        name = _TABLE_OF.get(id[:1])
        return getattr(self, name).get(id) if name else None

    def name_of(self, id: Id) -> str | None:
        thing = CLERK if id == CLERK.id else self.find(id)
        return thing.name if thing else None

    def seat(self, id: Id) -> Seat:
        return CLERK if id == CLERK.id else _known(self.seats, id, "seat")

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

    def report(self, id: Id) -> FiledReport:
        return _known(self.reports, id, "report")

    def place(self, id: Id) -> Location:
        return _known(self.places, id, "place")

    def route(self, id: Id) -> Route:
        return _known(self.routes, id, "route")

    def force(self, id: Id) -> TaskForce:
        return _known(self.forces, id, "task force")

    def resource(self, id: Id) -> Resource:
        return _known(self.resources, id, "resource")

    def delivery(self, id: Id) -> Delivery:
        return _known(self.deliveries, id, "order")

    def component(self, id: Id, kind: type[C]) -> C:
        found = self.components.get(id)
        if not isinstance(found, kind):
            noun = re.sub(r"\B(?=[A-Z])", " ", kind.__name__).lower()
            raise Invalid(f"There is no {noun} “{id}” in this campaign.")
        return found

    def every(self, kind: type[C], battle: Id | None = None) -> list[C]:
        """The components of one kind, in the whole campaign or in one battle."""
        found = (each for each in self.components.values() if isinstance(each, kind))
        return [each for each in found if battle in (None, each.battle)]

    def engagement(self, id: Id | None) -> Battle | Engagement | None:
        """The battle, or other contest, that an entry can be part of."""
        found = self.find(id or "")
        return found if isinstance(found, Battle | Engagement) else None

    def put(self, component: Component) -> None:
        self.components[component.id] = component

    def owners(self, id: Id) -> tuple[Id, ...]:
        """The factions that a thing belongs to."""
        match self.find(id):
            case Faction():
                return (id,)
            case (Battle() | FiledReport()) as shared:
                return shared.factions
            case (Design() | Unit() | Person() | TaskForce() | Delivery()) as owned:
                return (owned.faction,)
            case Component() as component:
                return component.owners()
        return ()

    def confidants(self, id: Id) -> Audience:
        """Who may know the details of a thing."""
        if not (
            self.campaign.closed_books or (id in self.components and self.components[id].sealed)
        ):
            return None
        captor = self.people[id].captor if id in self.people else None
        return (*self.owners(id), captor) if captor else self.owners(id)

    def onlookers(self, unit: Id) -> Audience:
        """Who may know what is plain to see of a unit in battle: everyone, unless there is fog."""
        return self.owners(unit) if self.units[unit].veil else None

    @property
    def keeps_secrets(self) -> bool:
        return self.campaign.closed_books or any(each.sealed for each in self.components.values())

    def trackers(self, id: Id) -> Audience:
        """Who may know where a thing is, and where it is bound."""
        return self.owners(id) if self.campaign.hidden_movement else None

    def people_who_are(self, *standings: Standing) -> list[Person]:
        return [person for person in self.people.values() if person.standing in standings]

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
    Kind.REPORT: "reports",
    Kind.PLACE: "places",
    Kind.ROUTE: "routes",
    Kind.FORCE: "forces",
    Kind.RESOURCE: "resources",
    Kind.DELIVERY: "deliveries",
    Kind.NOTE: "notes",
    Kind.COMPONENT: "components",
}


def _known(table: Mapping[Id, T], id: Id, noun: str) -> T:
    if id not in table:
        raise Invalid(f"There is no {noun} “{id}” in this campaign.")
    return table[id]
