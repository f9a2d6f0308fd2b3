"""The campaign map, and the forces that move on it."""

from engine.model.ids import Id
from engine.model.values import Value


class Location(Value):
    id: Id
    name: str
    x: int
    y: int
    holder: Id | None = None
    income: dict[Id, int] = {}
    """Paid to its holder each campaign turn, by resource."""
    meeting: tuple[Id, ...] = ()
    """The factions whose forces have met here, until they fight or stand down."""


class Route(Value):
    id: Id
    name: str
    ends: tuple[Id, ...]
    days: int
    fuel: int = 0
    gate: bool = False


class Voyage(Value):
    origin: Id
    stops: tuple[Id, ...]
    """The next place first, and the destination last."""
    left_on_day: int
    due_on_day: int


class TaskForce(Value):
    id: Id
    name: str
    faction: Id
    place: Id | None = None
    voyage: Voyage | None = None
