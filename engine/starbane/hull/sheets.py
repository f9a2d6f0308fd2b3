"""The control sheet: the damage that a ship carries from one battle to the next."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from engine.core.refusals import Invalid
from engine.core.sentences import count
from engine.model.units import Sheet, Unit
from engine.model.values import Value
from engine.starbane.design.equipment import FACES, Arm, Engine, Ratio, WeaponType
from engine.starbane.design.plans import FAMILY, Plan

TRACK_BOXES = 5
WEAPON_BOXES = 2
CRAFT_FUEL_DAYS = 2
SENSORS, SECONDARY_SENSORS = "sensors", "secondary-sensors"
WARP_MOUNTS = {
    1: ("",),
    2: ("port", "starboard"),
    3: ("port", "starboard", "centre"),
    4: ("port upper", "port lower", "starboard upper", "starboard lower"),
}


class Harm(Value):
    boxes: Annotated[int, Meta(ge=0, le=TRACK_BOXES)] = 0
    out: bool = False


@dataclass(frozen=True)
class Part:
    """A system that a hit can put out, and a repair roll bring back."""

    key: str
    label: str
    track: int
    harm: Harm

    @property
    def works(self) -> bool:
        return not self.harm.out

    @property
    def is_gone(self) -> bool:
        return self.harm.boxes >= self.track

    @property
    def can_be_repaired(self) -> bool:
        return self.harm.out and not self.is_gone


@dataclass(frozen=True)
class Gun:
    number: int
    weapon: WeaponType
    arcs: tuple[int, ...]
    adapter: str
    part: Part
    is_spent: bool

    @property
    def kind(self) -> Arm:
        return self.weapon.kind

    @property
    def label(self) -> str:
        return self.part.label

    @property
    def is_patched(self) -> bool:
        """It has been repaired in battle, and works at half strength."""
        return self.part.works and self.part.harm.boxes > 0

    @property
    def most_power(self) -> int:
        if self.part.is_gone or self.is_spent:
            return 0
        halved = self.part.harm.boxes and self.kind.is_variable
        return -(-self.weapon.power // 2) if halved else self.weapon.power

    def damage_at(self, power: int, hexes: int) -> int:
        points = self.weapon.damage_at(min(power, self.most_power), hexes)
        return -(-points // 2) if self.is_patched and not self.kind.is_variable else points


@dataclass(frozen=True)
class Drive:
    """One engine, as it stands."""

    key: str
    label: str
    engine: Engine
    lost: int
    is_warp: bool

    @property
    def left(self) -> int:
        return self.engine.power - self.lost


class ControlSheet(Sheet, tag="starbane.sheet/1"):
    family = FAMILY
    counts_heads = True

    plan: Plan
    structure_lost: int = 0
    engines_lost: dict[str, int] = {}
    harm: dict[str, Harm] = {}
    spent: tuple[int, ...] = ()
    """The numbers of the projectors that have fired."""
    projector: WeaponType | None = None
    """What an attack craft has mounted in place of its usual projectors."""
    reactors_lost: int = 0
    bays_lost: tuple[int, ...] = ()
    """In the order of their loss."""
    crew_lost: int = 0
    marines_lost: int = 0
    troops_lost: int = 0
    days_flown: int = 0

    @property
    def structure_left(self) -> int:
        return self.plan.structure - self.structure_lost

    @property
    def marines(self) -> int:
        return self.plan.marines - self.marines_lost

    @property
    def troops(self) -> int:
        return self.plan.troops - self.troops_lost

    @property
    def fuel_days(self) -> int:
        return CRAFT_FUEL_DAYS - self.days_flown

    @property
    def casualty_percent(self) -> int:
        return 100 * self.crew_lost // self.plan.crew if self.plan.crew else 0

    @property
    def drives(self) -> list[Drive]:
        plan, found = self.plan, []
        warp = [plan.warp] * plan.warp_engines if plan.warp else []
        for noun, engines in (("warp", warp), ("impulse", plan.impulse)):
            for where, engine in zip(WARP_MOUNTS.get(len(engines), ()), engines, strict=True):
                key = "-".join([noun, *where.split()])
                label = f"{where} {noun} engine".strip()
                found.append(
                    Drive(key, label, engine, self.engines_lost.get(key, 0), noun == "warp")
                )
        return found

    @property
    def idled(self) -> list[Drive]:
        """The engines of a quad mount that give power but no movement: their opposites are dead."""
        warp = [drive for drive in self.drives if drive.is_warp]
        if len(warp) < 4:
            return []
        return [drive for n, drive in enumerate(warp) if drive.left and not warp[n - 2].left]

    @property
    def driving(self) -> list[Drive]:
        idled = self.idled
        return [drive for drive in self.drives if drive.left and drive not in idled]

    @property
    def power(self) -> int:
        reactors = self.plan.reactors[self.reactors_lost :]
        return sum(each.left for each in self.drives) + sum(each.power for each in reactors)

    @property
    def drive_power(self) -> int:
        """The most that can go to movement."""
        return 0 if self.plan.duty.is_station else sum(each.left for each in self.driving)

    @property
    def ratio(self) -> Ratio:
        if not (driving := self.driving):
            return Ratio(1)
        engine = driving[0].engine
        in_tandem = self.plan.warp_engines == 4 and sum(each.is_warp for each in driving) == 2
        return engine.tandem if in_tandem and engine.tandem else engine.ratio

    @property
    def guns(self) -> list[Gun]:
        guns = []
        for number, mount in enumerate(self.plan.mounts, 1):
            weapon = (mount.weapon.kind is Arm.PROJECTOR and self.projector) or mount.weapon
            label = f"#{number} {weapon.model} {weapon.kind}"
            part = self._part(f"weapon-{number}", label, WEAPON_BOXES)
            guns.append(Gun(number, weapon, mount.arcs, mount.adapter, part, number in self.spent))
        return guns

    def gun(self, number: int) -> Gun:
        if not 1 <= number <= len(self.plan.mounts):
            has = count(len(self.plan.mounts), "weapon")
            raise Invalid(f"There is no weapon #{number}: it has {has}.", field="weapons")
        return self.guns[number - 1]

    def shield(self, face: int) -> Part:
        return self._part(f"shield-{face}", f"shield generator {face}")

    def deflector(self, face: int) -> Part:
        return self._part(f"deflector-{face}", f"deflector generator {face}")

    @property
    def sensors(self) -> list[Part]:
        """The primary array, and the secondary if it has one."""
        keys = [SENSORS, *[SECONDARY_SENSORS] * bool(self.plan.secondary_sensors)]
        return [self._part(key, key.replace("-", " ")) for key in keys]

    @property
    def parts(self) -> list[Part]:
        """In the order in which written orders number them."""
        return [
            *(gun.part for gun in self.guns),
            *self.sensors,
            *(self.shield(face) for face in FACES if self.plan.shields),
            *(self.deflector(face) for face in FACES if self.plan.deflectors),
        ]

    def part(self, key: str) -> Part:
        if not (found := next((part for part in self.parts if part.key == key), None)):
            raise Invalid(f"It has no system called “{key}”.", field="part")
        return found

    def _part(self, key: str, label: str, track: int = TRACK_BOXES) -> Part:
        return Part(key, label, track, self.harm.get(key) or Harm())

    @property
    def distorter_works(self) -> bool:
        return bool(self.plan.distorter) and self.structure_lost < self.plan.distorter_loss

    def figures(self) -> dict[str, object]:
        return {
            "duty": self.plan.duty,
            "class": self.plan.size,
            "superstructure": self.plan.structure,
            "superstructure_lost": self.structure_lost,
            "power": self.power,
            "engines": {drive.key: drive.left for drive in self.drives},
            "reactors": len(self.plan.reactors) - self.reactors_lost,
            "bays": list(self.bays()),
            "systems_out": [part.key for part in self.parts if not part.works],
            "projectors_spent": list(self.spent),
            "casualty_percent": self.casualty_percent,
            "marines": self.marines,
            "troops": self.troops,
            "fuel_days": self.fuel_days if self.plan.is_craft else None,
        }

    def readings(self) -> dict[str, object]:
        return {
            "Superstructure": self.structure_left,
            "Power": self.power,
            "Systems out": ", ".join(each.label for each in self.parts if not each.works) or "none",
            "Projectors spent": len(self.spent),
            "Bays lost": len(self.bays_lost),
            "Marines": self.marines + self.troops,
            "Days of fuel": self.fuel_days,
        }

    def soundness(self) -> tuple[int, int]:
        return self.structure_left, self.plan.structure

    def manning(self) -> tuple[int, int]:
        return self.plan.crew - self.crew_lost, self.plan.crew

    def needs_repair(self) -> bool:
        losses = (self.structure_lost, self.marines_lost, self.troops_lost)
        return any((*losses, *self.engines_lost.values(), self.harm))

    def shots_missing(self) -> int:
        return len(self.spent)

    def can_jump(self) -> bool:
        return not self.plan.is_craft and any(drive.is_warp for drive in self.driving)

    def bays(self) -> tuple[int, ...]:
        return tuple(n for n in range(1, len(self.plan.bays) + 1) if n not in self.bays_lost)

    def cockpits(self) -> int:
        return self.plan.company if self.plan.is_craft else 0


def sheet_of(unit: Unit) -> ControlSheet:
    if not isinstance(unit.sheet, ControlSheet):
        raise Invalid(f"{unit.name} has no Starbane control sheet.")
    return unit.sheet


def within(number: int, most: int) -> int:
    return min(max(number, 0), most)
