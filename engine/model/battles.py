"""A battle: who is in it, how far it has gone, and what it has left floating."""

from __future__ import annotations

import datetime
from enum import StrEnum

from engine.model import any_of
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
    place: Id | None = None
    sides: dict[Id, tuple[Id, ...]] = {}
    """The units that each faction brought."""
    withdrawn: tuple[Id, ...] = ()
    turn: int = 1
    downed: tuple[Downed, ...] = ()
    closed: bool = False
    holder: Id | None = None
    result: str = ""
    scores: dict[Id, int] = {}
    report: Id | None = None
    """The player's report that it was entered from."""
    exploded: tuple[Id, ...] = ()
    phase: str = ""
    """Where the turn stands, in its family's words."""
    fog: bool = False
    """Each side knows only its own units, and what they have sensed."""
    plotted: bool = False
    round: int = 0
    """How often orders have been called for. A turn can take several rounds."""
    ready: tuple[Id, ...] = ()
    hours: int = 0
    due: datetime.datetime | None = None

    @property
    def factions(self) -> tuple[Id, ...]:
        return tuple(self.sides)

    @property
    def units(self) -> tuple[Id, ...]:
        return sum(self.sides.values(), ())


class FiledReport(Value):
    """A player's report of a battle, which changes nothing until it is confirmed."""

    id: Id
    name: str
    day: int
    factions: tuple[Id, ...]
    agreed: tuple[Id, ...]
    report: any_of.Command
