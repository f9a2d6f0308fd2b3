"""A battle: who is in it, how far it has gone, and what it has left floating."""

from enum import StrEnum

from engine.model.ids import Id
from engine.model.values import Value


class Weapon(StrEnum):
    """What shot a craft down, as far as its pilot's fate is concerned."""

    ORDINARY = "ordinary"
    KRAVAK = "kravak"
    PLASMA = "plasma"


class Downed(Value):
    """A craft that was hit."""

    pilot: Id
    squadron: Id
    weapon: Weapon = Weapon.ORDINARY
    in_bay: bool = False
    repairable: bool | None = None
    """None until the fate roll is made."""


class Battle(Value):
    id: Id
    name: str
    family: str
    day: int
    factions: tuple[Id, ...] = ()
    units: tuple[Id, ...] = ()
    withdrawn: tuple[Id, ...] = ()
    turn: int = 1
    downed: tuple[Downed, ...] = ()
    closed: bool = False
    holder: Id | None = None
