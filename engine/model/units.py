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
    HULK = "hulk"
    DESTROYED = "destroyed"
    SALVAGED = "salvaged"
    CAPTURED = "captured"
    """A prize. Like a salvaged wreck, it is back in service once it has a hull and a crew."""
    RETIRED = "retired"
    MISSING = "missing"


IN_SERVICE = (UnitStatus.ACTIVE, UnitStatus.STRANDED)
_LOST = (UnitStatus.DESTROYED, UnitStatus.HULK, UnitStatus.MISSING)


class Sheet(Stored):
    """A unit's damage record, in the terms of its family."""

    family: ClassVar[str]
    counts_heads: ClassVar[bool] = False
    """Whether each of its crew factors is one person."""

    def next_turn(self) -> Self:
        """The sheet with the marks that last one turn rubbed out."""
        return self

    def after_battle(self) -> Self:
        """The sheet with the marks that last one battle rubbed out."""
        return self

    def figures(self) -> dict[str, object]:
        """What the sheet adds to the unit in the published state."""
        return {}

    def readings(self) -> dict[str, object]:
        """What to show, by label, when two moments are compared."""
        return {}

    def soundness(self) -> tuple[int, int]:
        """How much of its structure is left, and how much it was built with."""
        return 1, 1

    def manning(self) -> tuple[int, int]:
        """How many crew factors it has, and how many it was built with."""
        return 0, 0

    def needs_repair(self) -> bool:
        return False

    def shots_missing(self) -> int:
        return 0

    def can_jump(self) -> bool:
        return False

    def bays(self) -> tuple[int, ...]:
        """The numbers of the working bays that can each hold a squadron."""
        return ()

    def is_stowed(self) -> bool:
        """Whether a squadron that has flown in this battle is back in its bay."""
        return False

    def cockpits(self) -> int:
        """How many named pilots fly it, each with a fate of their own."""
        return 0

    def shelters_pilot(self) -> str | None:
        """Why this craft's pilot takes one off the fate roll, if they do."""
        return None


class Position(Stored):
    """Where a unit is in a plotted battle and how it is moving, in the terms of its family."""

    def outward(self) -> Self | None:
        """As much of it as the other sides can see."""
        return self


class Veil(Value):
    """What the other sides last knew of a unit that has gone into the fog."""

    status: UnitStatus
    force: Id | None = None


class Marks(Stored):
    """Totals copied from a paper sheet, in the terms of a family."""

    def shifted(self, old: Sheet, new: Sheet) -> Self:
        """The totals that would have been written had the sheet started as `new`, not `old`."""
        raise NotImplementedError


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
    guise: str = ""
    """The class that its units are listed under, if they are built to pass for something else."""

    @property
    def class_name(self) -> str:
        return self.guise or " ".join(dict.fromkeys(filter(None, (self.name, self.type))))


class Craft(Value):
    """A squadron's machines. Those not counted here are hit, adrift or destroyed."""

    size: int
    ready: int
    damaged: int = 0


class Ward(Value):
    number: int
    back_on_day: int


class Crew(Value):
    """The unnamed people aboard."""

    full: int
    fit: int
    wounded: tuple[Ward, ...] = ()

    @property
    def in_sick_bay(self) -> int:
        return sum(ward.number for ward in self.wounded)

    @property
    def alive(self) -> int:
        return self.fit + self.in_sick_bay


class Facilities(Value):
    yard: bool = False
    depot: bool = False
    hospital: bool = False
    munitions: int = 0


class Dock(Value):
    ticket: int
    """Its place in the queue: the lowest goes first."""
    berthed_on_day: int | None = None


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
    crew: Crew | None = None
    place: Id | None = None
    """None when it is in transit, or not on the map."""
    force: Id | None = None
    idle_since_day: int = 0
    dock: Dock | None = None
    facilities: Facilities | None = None
    taken_from: Id | None = None
    position: any_of.Position | None = None
    veil: Veil | None = None

    @property
    def type(self) -> str:
        """Its class, without repeating its own name."""
        return self.class_name.removeprefix(f"{self.name} ")

    @property
    def in_service(self) -> bool:
        return self.status in IN_SERVICE

    @property
    def is_lost(self) -> bool:
        return self.status in _LOST

    @property
    def in_hand(self) -> bool:
        """Its faction can move it, mend it and crew it, whether or not it can fight."""
        return not self.is_lost and self.status is not UnitStatus.RETIRED

    @property
    def is_lone_craft(self) -> bool:
        """Whether it is one craft, flown by named pilots in place of a crew."""
        return bool(self.sheet and self.sheet.cockpits())

    @property
    def cockpits(self) -> int:
        """How many pilots it is built for."""
        return self.craft.size if self.craft else self.sheet.cockpits() if self.sheet else 0

    @property
    def out_of_fuel(self) -> bool:
        return self.fuel == 0
