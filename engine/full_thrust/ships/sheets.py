"""The record sheet of a ship, a station or a fighter group."""

from __future__ import annotations

from enum import StrEnum
from itertools import accumulate
from typing import Self

from engine.core.events import UnitEvent
from engine.core.refusals import Invalid
from engine.core.state import State
from engine.model.ids import Id
from engine.model.units import Blueprint, Sheet, Unit, Wing
from engine.model.values import Value

FAMILY = "full-thrust"


class Arc(StrEnum):
    """Clockwise from the bow."""

    F = "F"
    FS = "FS"
    AS = "AS"
    A = "A"
    AP = "AP"
    FP = "FP"


class Movement(StrEnum):
    CINEMATIC = "cinematic"
    VECTOR = "vector"


DRIVE = "drive"
FTL = "ftl"
FIRE_CONTROL = "fire-control"
SCREEN = "screen"
BEAM = "beam"
HANGAR = "hangar"
MAGAZINE = "magazine"
BEAM_POWER = "beam-power"


class System(Value):
    """One box on the sheet. A `kind` that no rule plays is still checked and repaired."""

    number: int
    kind: str
    label: str
    rating: int = 0
    """A beam's class, a drive's thrust or a screen's level."""
    arcs: tuple[Arc, ...] = ()
    weapon: bool = False
    shots: int | None = None
    magazine: int | None = None
    """The number of the system that it draws its shots from."""
    traits: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.label if self.kind == "core" else f"{self.label} #{self.number}"

    @property
    def stages(self) -> int:
        """How many failures put it out."""
        return 2 if self.kind in (DRIVE, BEAM_POWER) and self.rating > 1 else 1


BRIDGE = System(901, "core", "Bridge")
LIFE_SUPPORT = System(902, "core", "Life support")
POWER_CORE = System(903, "core", "Power core")
CORE_SYSTEMS = {system.number: system for system in (BRIDGE, LIFE_SUPPORT, POWER_CORE)}
"""Every ship has them, and no design lists them."""


class Layer(Value):
    standard: int = 0
    regenerative: int = 0


class LayerDamage(Value):
    standard: int = 0
    regenerative: int = 0
    """Lost, and still rolling to come back."""
    burnt_out: int = 0
    """Regenerative boxes gone for good."""

    @property
    def total(self) -> int:
        return self.standard + self.regenerative + self.burnt_out


class FighterSheet(Sheet, tag="ft.fighter-sheet/1"):
    family = FAMILY

    model: str = "standard"
    mods: tuple[str, ...] = ()
    stowed: bool = False

    def is_stowed(self) -> bool:
        return self.stowed

    def after_battle(self) -> Self:
        return self.but(stowed=False)

    def shelters_pilot(self) -> str | None:
        if "interceptor" in self.model:
            return "interceptor"
        return next((f"{mod} fighter" for mod in ("heavy", "agile") if mod in self.mods), None)

    def figures(self) -> dict[str, object]:
        return {"fighter_type": self.model, "fighter_mods": self.mods}

    def wing(self, size: int, bay: int | None = None) -> Wing:
        words = " ".join((*self.mods, self.model)).replace("-", " ")
        return Wing(f"{words.capitalize()} fighters", size, self, bay)


class Embarked(Value):
    fighters: FighterSheet
    size: int
    bay: int | None = None


class ShipPlan(Blueprint, tag="ft.ship-plan/1"):
    mass: int
    hull_rows: tuple[int, ...]
    crew_marks: tuple[int, ...]
    """The hull boxes, counted from 1, that each cost a crew factor."""
    systems: tuple[System, ...] = ()
    armour: tuple[Layer, ...] = ()
    """Outermost first."""
    embarked: tuple[Embarked, ...] = ()
    movement: Movement = Movement.CINEMATIC
    beta_arcs: bool = False
    """The arcs are turned 30 degrees clockwise."""
    traits: tuple[str, ...] = ()
    """Such as a stealth hull, or the race that built it."""

    @property
    def hull(self) -> int:
        return sum(self.hull_rows)

    def rows_gone(self, hull_lost: int) -> int:
        return sum(end <= hull_lost for end in accumulate(self.hull_rows))

    def new_sheet(self) -> ShipSheet:
        return ShipSheet(self, armour_lost=(LayerDamage(),) * len(self.armour))

    def wings(self) -> tuple[Wing, ...]:
        return tuple(group.fighters.wing(group.size, group.bay) for group in self.embarked)


class Check(Value):
    """A threshold check that is owed."""

    row: int
    needs: int
    bonus: int = 0
    """Added to each die, for the extra rows lost to the same attack."""

    @property
    def lost_on(self) -> int:
        return max(self.needs - self.bonus, 1)


class WrittenOrder(Value):
    text: str
    move: str = ""
    thrust: int = 0
    main_thrust: int = 0
    turned: bool = False
    rolls: bool = False
    fuel: int = 0
    speed_before: int | None = None
    overruled: bool = False


class Activity(Value):
    """What a ship has done this turn."""

    order: WrittenOrder | None = None
    fired: tuple[int, ...] = ()
    targets: tuple[Id, ...] = ()
    tasked: int = 0
    """Fire controls that are busy with something else, such as a needle."""
    at_fighters: bool = False
    """Whether one of those is directing fire at fighters."""
    covering: tuple[Id, ...] = ()
    fired_aft: bool = False
    repaired: bool = False
    tried: tuple[str, ...] = ()
    """What it can try only once a turn, such as ramming."""
    turned_last_turn: bool = False


IDLE = Activity()


class ShipSheet(Sheet, tag="ft.ship-sheet/1"):
    family = FAMILY

    plan: ShipPlan
    hull_lost: int = 0
    armour_lost: tuple[LayerDamage, ...] = ()
    crew_lost: int = 0
    failures: dict[int, int] = {}
    """By system number. A drive can fail twice."""
    shots_spent: dict[int, int] = {}
    checks: tuple[Check, ...] = ()
    speed: int | None = None
    """Unknown until an order states it."""
    turn: Activity = IDLE
    rolled: bool = False
    """As the turn began."""

    @property
    def hull_left(self) -> int:
        return self.plan.hull - self.hull_lost

    @property
    def armour(self) -> int:
        return sum(layer.standard + layer.regenerative for layer in self.plan.armour)

    @property
    def armour_left(self) -> int:
        return self.armour - sum(layer.total for layer in self.armour_lost)

    @property
    def crew_factors(self) -> int:
        return len(self.plan.crew_marks) - self.crew_lost

    @property
    def thrust(self) -> int:
        return sum(drive.rating // (1 + self.failed(drive)) for drive in self.working(DRIVE))

    @property
    def damaged(self) -> list[System]:
        return [self.system(number) for number in sorted(self.failures)]

    @property
    def is_rolled(self) -> bool:
        return self.rolled != bool(self.turn.order and self.turn.order.rolls)

    def failed(self, system: System) -> int:
        return self.failures.get(system.number, 0)

    def works(self, system: System) -> bool:
        return system.number not in self.failures or self.failed(system) < system.stages

    def working(self, kind: str | None = None) -> list[System]:
        found = [system for system in self.plan.systems if kind in (None, system.kind)]
        return [system for system in found if self.works(system)] if self.failures else found

    def with_failures(self, number: int, more: int) -> Self:
        return self.but(failures=recounted(self.failures, number, more, self.system(number).stages))

    def shots_left(self, system: System) -> int | None:
        if system.shots is None:
            return None
        return system.shots - self.shots_spent.get(system.number, 0)

    def system(self, number: int, field: str | None = None) -> System:
        if number in CORE_SYSTEMS:
            return CORE_SYSTEMS[number]
        if not 1 <= number <= len(self.plan.systems):
            raise Invalid(f"There is no system #{number} on this sheet.", field=field)
        return self.plan.systems[number - 1]

    def readings(self) -> dict[str, object]:
        return {
            "Hull left": self.hull_left,
            "Armour left": self.armour_left,
            "Crew factors": self.crew_factors,
            "Thrust": self.thrust,
            "Systems damaged": ", ".join(system.title for system in self.damaged) or "none",
            "Shots spent": sum(self.shots_spent.values()),
        }

    def soundness(self) -> tuple[int, int]:
        return self.hull_left, self.plan.hull

    def manning(self) -> tuple[int, int]:
        return self.crew_factors, len(self.plan.crew_marks)

    def needs_repair(self) -> bool:
        return bool(self.hull_lost or self.failures or self.armour_left < self.armour)

    def shots_missing(self) -> int:
        stores = (system for system in self.working() if system.shots)
        return sum(self.shots_spent.get(system.number, 0) for system in stores)

    def can_jump(self) -> bool:
        return bool(self.working(FTL))

    def bays(self) -> tuple[int, ...]:
        return tuple(hangar.number for hangar in self.working(HANGAR))

    def next_turn(self) -> Self:
        if self.turn == IDLE:
            return self
        turned = bool(self.turn.order and self.turn.order.turned)
        return self.but(turn=Activity(turned_last_turn=turned), rolled=self.is_rolled)

    def after_battle(self) -> Self:
        failures = {number: n for number, n in self.failures.items() if number not in CORE_SYSTEMS}
        return self.but(turn=IDLE, speed=None, checks=(), rolled=False, failures=failures)

    def figures(self) -> dict[str, object]:
        return {
            "mass": self.plan.mass,
            "hull_rows": self.plan.hull_rows,
            "hull_lost": self.hull_lost,
            "armour": self.armour,
            "armour_lost": self.armour - self.armour_left,
            "crew_factors": self.crew_factors,
            "crew_factors_built": len(self.plan.crew_marks),
            "thrust": self.thrust,
            "speed": self.speed,
            "rolled": self.is_rolled,
            "core_hits": [each.label for each in CORE_SYSTEMS.values() if self.failed(each)],
            "checks_owed": [{"row": each.row, "lost_on": each.lost_on} for each in self.checks],
            "systems": [
                {
                    "number": system.number,
                    "kind": system.kind,
                    "label": system.label,
                    "arcs": system.arcs,
                    "failures": self.failed(system),
                    "working": self.works(system),
                    "shots_left": self.shots_left(system),
                }
                for system in self.plan.systems
            ],
        }


def sheet_of(unit: Unit) -> ShipSheet:
    if not isinstance(unit.sheet, ShipSheet):
        raise Invalid(f"{unit.name} is not a Full Thrust ship or station.")
    return unit.sheet


def sheet_at(state: State, id: Id) -> ShipSheet:
    return sheet_of(state.unit(id))


def recounted(counts: dict[int, int], number: int, by: int, most: int) -> dict[int, int]:
    """With one system's count moved, but kept from 0 to `most`. A count of 0 is left out."""
    counts = counts.copy()
    if (count := min(counts.pop(number, 0) + by, most)) > 0:
        counts[number] = count
    return counts


class SheetEvent(UnitEvent):
    """It writes on one ship's sheet, and changes nothing else."""

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        raise NotImplementedError

    def evolve(self, state: State) -> None:
        unit = state.units[self.unit]
        state.units[self.unit] = unit.but(sheet=self.marks(sheet_of(unit)))
