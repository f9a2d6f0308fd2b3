"""What a faction has in hand, and what it has on order."""

from enum import StrEnum

from engine.model.ids import Id
from engine.model.values import Value


class Resource(Value):
    id: Id
    name: str


class Books(Value):
    """Kept under the id of its faction."""

    balances: dict[Id, int] = {}
    reserve_crew: int = 0
    prisoners: dict[Id, int] = {}
    """Unnamed crew that it holds, by their faction."""
    crew_dead: int = 0
    crew_missing: int = 0


class Goods(StrEnum):
    CRAFT = "craft"
    PILOTS = "pilots"
    CREW = "crew"
    SHIP = "ship"
    REFIT = "refit"


class Delivery(Value):
    id: Id
    name: str
    faction: Id
    goods: Goods
    due_on_day: int
    number: int = 1
    cost: int = 0
    unit: Id | None = None
    design: Id | None = None
    place: Id | None = None
    ship_name: str = ""
