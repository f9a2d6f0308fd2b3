"""Ships, stations and squadrons, as the campaign knows them. Damage is their family's affair."""

from __future__ import annotations

from enum import StrEnum
from typing import ClassVar, Self

from engine.model import any_of
from engine.model.ids import Id
from engine.model.values import Stored, Value


class UnitKind(StrEnum):
    SHIP = "ship"
    STATION = "station"
    SQUADRON = "squadron"


class UnitStatus(StrEnum):
    ACTIVE = "active"
    STRANDED = "stranded"
    DESTROYED = "destroyed"
    RETIRED = "retired"


class Sheet(Stored):
    """A unit's damage record, in the terms of its family."""

    family: ClassVar[str]

    def next_turn(self) -> Self:
        """The sheet with the marks that last one turn rubbed out."""
        return self

    def after_battle(self) -> Self:
        """The sheet with the marks that last one battle rubbed out."""
        return self

    def figures(self) -> dict[str, object]:
        """What the sheet adds to the unit in the published state."""
        return {}

    def bays(self) -> tuple[int, ...]:
        """The numbers of the working bays that can each hold a squadron."""
        return ()

    def shelters_pilot(self) -> str | None:
        """Why this craft's pilot takes one off the fate roll, if they do."""
        return None


class Wing(Value):
    """A squadron that comes with a design."""

    class_name: str
    size: int
    sheet: any_of.Sheet
    bay: int | None = None


class Blueprint(Stored):
    """The figures of a design, in the terms of its family."""

    def new_sheet(self) -> Sheet:
        raise NotImplementedError

    def wings(self) -> tuple[Wing, ...]:
        return ()


class Design(Value):
    id: Id
    faction: Id
    name: str
    type: str
    kind: UnitKind
    blueprint: any_of.Blueprint
    tank: int | None = None
    points: int = 0


class Craft(Value):
    """A squadron's machines. Those not counted here are hit, adrift or destroyed."""

    size: int
    ready: int
    damaged: int = 0


class Unit(Value):
    id: Id
    name: str
    kind: UnitKind
    faction: Id
    class_name: str
    status: UnitStatus = UnitStatus.ACTIVE
    design: Id | None = None
    sheet: any_of.Sheet | None = None
    """None when the viewer may not see it."""
    tank: int | None = None
    fuel: int | None = None
    craft: Craft | None = None
    carrier: Id | None = None
    bay: int | None = None
    battle: Id | None = None
    kills: int = 0

    @property
    def in_service(self) -> bool:
        return self.status in (UnitStatus.ACTIVE, UnitStatus.STRANDED)

    @property
    def is_lost(self) -> bool:
        return self.status is UnitStatus.DESTROYED

    @property
    def out_of_fuel(self) -> bool:
        return self.fuel == 0
