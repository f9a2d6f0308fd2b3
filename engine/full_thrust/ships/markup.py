"""Copying a paper sheet: bringing a ship to a stated condition, with no dice."""

from typing import Annotated, Self

from msgspec import Meta

from engine.campaign.adjustments import ADJUSTMENT, Adjustment, shift
from engine.campaign.personnel.crew import match_headcount
from engine.campaign.pickers import units_in_hand
from engine.campaign.units import in_hand
from engine.core.commands import Prominence
from engine.core.fields import Given, pick
from engine.core.refusals import Invalid
from engine.core.rules import Rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.hull.armour import absorb
from engine.full_thrust.hull.damage import CrewFactorsLost, Points, lose_hull
from engine.full_thrust.hull.damage_control import mended
from engine.full_thrust.hull.thresholds import ShotsSpent, fail
from engine.full_thrust.ships.sheets import (
    LayerDamage,
    SheetEvent,
    ShipSheet,
    sheet_at,
    sheet_of,
)
from engine.model.ids import Id, Kind
from engine.model.units import Marks, Sheet, Unit


class HullRepaired(SheetEvent, tag="ft.hull-repaired/1"):
    boxes: int

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        hull_lost = max(sheet.hull_lost - self.boxes, 0)
        owed = tuple(each for each in sheet.checks if each.row <= sheet.plan.rows_gone(hull_lost))
        return sheet.but(hull_lost=hull_lost, checks=owed)

    def says(self) -> str:
        return f"{link(self.unit)} gets back {count(self.boxes, 'hull box', 'hull boxes')}."


class ArmourReplaced(SheetEvent, tag="ft.armour-replaced/1"):
    boxes: int

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        """From the inside out, the reverse of how it was lost."""
        to_place, layers = self.boxes, []
        for lost in reversed(sheet.armour_lost):
            left = []
            for boxes in (lost.standard, lost.burnt_out, lost.regenerative):
                placed = min(boxes, to_place)
                left.append(boxes - placed)
                to_place -= placed
            layers.append(LayerDamage(standard=left[0], burnt_out=left[1], regenerative=left[2]))
        return sheet.but(armour_lost=tuple(reversed(layers)))

    def says(self) -> str:
        return f"{link(self.unit)} gets back {count(self.boxes, 'armour box', 'armour boxes')}."


class CrewFactorsMadeUp(SheetEvent, tag="ft.crew-made-up/1"):
    factors: int

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.but(crew_lost=max(sheet.crew_lost - self.factors, 0))

    def says(self) -> str:
        return f"{link(self.unit)} gets back {count(self.factors, 'crew factor')}."


class ShipMarks(Marks, tag="ft.marks/1"):
    """Totals as they stand on the sheet, old damage included. What is left out stays as it is."""

    hull_lost: Points | None = None
    armour_lost: Points | None = None
    crew_lost: Annotated[
        Points | None, Meta(description="By default, stars go with their boxes.")
    ] = None
    failures: Annotated[dict[int, Points], Meta(description="By system number.")] = {}
    shots_left: Annotated[dict[int, Points], Meta(description="By system number.")] = {}

    def shifted(self, old: Sheet, new: Sheet) -> Self:
        assert isinstance(old, ShipSheet) and isinstance(new, ShipSheet)
        failures, shots_left = dict(self.failures), dict(self.shots_left)
        for was, now in zip(old.plan.systems, new.plan.systems, strict=False):
            if (number := now.number) in failures:
                more = new.failed(now) - old.failed(was)
                failures[number] = shift(failures[number], more, now.stages) or 0
            if number in shots_left:
                more = (new.shots_left(now) or 0) - (old.shots_left(was) or 0)
                shots_left[number] = shift(shots_left[number], more, now.shots or 0) or 0
        return self.but(
            hull_lost=shift(self.hull_lost, new.hull_lost - old.hull_lost, new.plan.hull),
            armour_lost=shift(self.armour_lost, old.armour_left - new.armour_left, new.armour),
            crew_lost=shift(self.crew_lost, new.crew_lost - old.crew_lost, new.manning()[1]),
            failures=failures,
            shots_left=shots_left,
        )


def copy_marks(table: Table, rule: Rule, ship: Unit, marks: Marks) -> None:
    assert isinstance(marks, ShipMarks)
    sheet = sheet_of(ship)
    _check_fits(ship, sheet, marks)
    if marks.armour_lost is not None:
        more = marks.armour_lost - (sheet.armour - sheet.armour_left)
        if more > 0:
            absorb(table, ship.id, more, 0)
        elif more < 0:
            table.emit(rule, ArmourReplaced(ship.id, -more))
    if marks.hull_lost is not None:
        more = marks.hull_lost - sheet.hull_lost
        if more > 0:
            lose_hull(table, ship.id, more)
        elif more < 0:
            table.emit(rule, HullRepaired(ship.id, -more))
    if marks.crew_lost is not None:
        set_crew_factors(table, rule, ship.id, len(sheet.plan.crew_marks) - marks.crew_lost)
    for number, left in sorted(marks.shots_left.items()):
        system = sheet.system(number)
        if spent := (sheet.shots_left(system) or 0) - left:
            table.emit(rule, ShotsSpent(ship.id, number, system.title, spent))
    for number, failures in sorted(marks.failures.items()):
        system = sheet.system(number)
        for _ in range(failures - sheet.failed(system)):
            fail(table, rule, ship.id, system)
        for _ in range(sheet.failed(system) - failures):
            table.emit(rule, mended(table.state, ship.id, system))


def wreck(table: Table, rule: Rule, ship: Unit) -> None:
    copy_marks(table, rule, ship, ShipMarks(hull_lost=sheet_of(ship).plan.hull))


def set_crew_factors(table: Table, rule: Rule, ship: Id, factors: int) -> None:
    if more := factors - sheet_at(table.state, ship).crew_factors:
        table.emit(rule, (CrewFactorsMadeUp if more > 0 else CrewFactorsLost)(ship, abs(more)))


def _check_fits(ship: Unit, sheet: ShipSheet, marks: ShipMarks) -> None:
    limits = [
        (marks.hull_lost, sheet.plan.hull, "hull boxes", "hull_lost"),
        (marks.armour_lost, sheet.armour, "armour boxes", "armour_lost"),
        (marks.crew_lost, len(sheet.plan.crew_marks), "crew factors", "crew_lost"),
    ]
    for number, failures in marks.failures.items():
        system = sheet.system(number)
        limits.append((failures, system.stages, f"stages to lose in {system.title}", "failures"))
    for number, left in marks.shots_left.items():
        system = sheet.system(number)
        limits.append((left, system.shots or 0, f"shots in {system.title}", f"shots_{number}"))
    for stated, most, what, field in limits:
        if stated is not None and stated > most:
            raise Invalid(f"{ship.name} has {most} {what}, not {stated}.", field=field)


def ships(state: State, given: Given) -> list[Unit]:
    return [unit for unit in units_in_hand(state, given) if isinstance(unit.sheet, ShipSheet)]


class AdjustSheet(Adjustment, tag="ft.adjust/1"):
    """Set a ship's damage outright, as when it joins already damaged. No checks are made."""

    title = "Adjust the sheet"
    prominence = Prominence.RARE

    ship: Annotated[Id, pick("Ship", Kind.UNIT, ships)]
    marks: ShipMarks

    def shifted(self, old: State, new: State) -> Self:
        return self.but(
            marks=self.marks.shifted(sheet_at(old, self.ship), sheet_at(new, self.ship))
        )

    def decide(self, table: Table) -> None:
        ship = in_hand(table.state, self.ship)
        if ship.in_service and self.marks.hull_lost == sheet_of(ship).plan.hull:
            raise Invalid(
                f"That would leave {ship.name} no hull. Take it out of service instead.",
                field="hull_lost",
            )
        self.explain(table, ship.id)
        copy_marks(table, ADJUSTMENT, ship, self.marks)
        if not ship.battle:
            match_headcount(table, ADJUSTMENT, ship.id)
