"""What outlasts a battle: paper sheets, units left adrift, repairs and reloads."""

from typing import Annotated, Self

from msgspec import Meta

from engine.campaign.adjustments import ADJUSTMENT, Adjustment, shift
from engine.campaign.combat.reports import REPORTS
from engine.campaign.families import Purse
from engine.campaign.pickers import units_in_hand
from engine.campaign.supply import depots, yards
from engine.campaign.supply.fuel import Stranded, is_dry
from engine.campaign.units import in_hand
from engine.core.commands import Prominence
from engine.core.events import UnitEvent
from engine.core.fields import Given, pick
from engine.core.refusals import Invalid
from engine.core.rules import Rule, rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.units import Marks, Sheet, Unit
from engine.sf3d.fire import ShotsSpent
from engine.sf3d.sheets import Sort, UnitSheet, sheet_of
from engine.sf3d.stowage import berth_of, is_aboard

ADRIFT = rule(
    "sf3d.adrift",
    "Waiting for rescue",
    """A unit with an empty tank floats on, with its pilot inside, until the battle is closed. It is
    towed home if its side holds the field. Otherwise it is stranded until it is given fuel,
    salvaged or captured.""",
    house="""One that has left the map with an empty tank is stranded, whoever holds the field.
    One that a boat with fuel is carrying is never stranded.""",
)


class DecoysCounted(UnitEvent, tag="sf3d.decoys-counted/1"):
    spent: bool

    def evolve(self, state: State) -> None:
        state.mark(self.unit, decoys_spent=self.spent)

    def says(self) -> str:
        return f"{link(self.unit)} is {'empty' if self.spent else 'packed with decoys'}."


class Rebuilt(UnitEvent, tag="sf3d.rebuilt/1"):
    def evolve(self, state: State) -> None:
        state.mark(self.unit, wrecked=False)

    def says(self) -> str:
        return f"{link(self.unit)} is rebuilt."


class UnitMarks(Marks, tag="sf3d.marks/1"):
    """As they stand on the sheet. What is left out stays as it is."""

    shots_left: Annotated[
        dict[int, Annotated[int, Meta(ge=0, le=999)]], Meta(description="By weapon number.")
    ] = {}
    decoys_spent: bool | None = None

    def shifted(self, old: Sheet, new: Sheet) -> Self:
        assert isinstance(old, UnitSheet) and isinstance(new, UnitSheet)
        left = dict(self.shots_left)
        for (number, _, was), (_, gun, now) in zip(old.guns, new.guns, strict=False):
            if number in left:
                left[number] = shift(left[number], (now or 0) - (was or 0), gun.shots) or 0
        return self.but(shots_left=left)


def copy_marks(table: Table, rule: Rule, unit: Unit, marks: Marks) -> None:
    if not isinstance(marks, UnitMarks):
        raise Invalid(f"Those marks are not from an SF3D sheet, as {unit.name} has.", field="marks")
    sheet = sheet_of(unit)
    for number, left in sorted(marks.shots_left.items()):
        gun = sheet.gun(number)
        if left > gun.shots:
            why = f"The {gun.name} of {unit.name} holds {gun.shots} shots, not {left}."
            raise Invalid(why, field=f"shots_{number}")
        had = gun.shots - sheet.shots_spent.get(number, 0)
        if left > had and rule is REPORTS:
            came = f"{unit.name} came with {count(had, 'shot')} for its {gun.name}"
            table.forbid(REPORTS, f"{came}, and cannot have {left} left.")
        if left != had:
            table.emit(rule, ShotsSpent(unit.id, number, gun.name, had - left))
    if marks.decoys_spent not in (None, sheet.decoys_spent):
        if sheet.plan.sort is not Sort.DECOY_POD:
            raise Invalid(f"{unit.name} is not a pod of decoys.", field="decoys_spent")
        if sheet.decoys_spent and rule is REPORTS:
            table.forbid(REPORTS, f"{unit.name} came empty, and cannot have decoys left.")
        table.emit(rule, DecoysCounted(unit.id, not sheet.decoys_spent))


def strand_drifters(table: Table, battle: Battle) -> None:
    """Whoever holds the field tows what is on it. These have drifted out of anybody's reach."""
    for unit in map(table.state.unit, battle.withdrawn):
        if unit.in_service and is_dry(table.state, unit) and not has_a_lift(table.state, unit):
            table.emit(ADRIFT, Stranded(unit.id))


def has_a_lift(state: State, unit: Unit) -> bool:
    berth = berth_of(state, unit)
    if not berth or not is_aboard(state, unit):
        return False
    boat = state.units[berth.boat]
    return boat.in_service and boat.faction == unit.faction and not is_dry(state, boat)


def repair(table: Table, unit: Unit, faces: list[int], pay_for: Purse) -> None:
    if sheet_of(unit).wrecked and pay_for(1, yards.SYSTEM_PRICE.of(table.state)):
        table.emit(yards.REPAIR, Rebuilt(unit.id))


def rearm(table: Table, unit: Unit, shots: int) -> None:
    sheet = sheet_of(unit)
    if sheet.decoys_spent:
        table.emit(depots.REARM, DecoysCounted(unit.id, spent=False))
    for number, spent in sorted(sheet.shots_spent.items()):
        if loaded := min(spent, shots):
            table.emit(depots.REARM, ShotsSpent(unit.id, number, sheet.gun(number).name, -loaded))
            shots -= loaded


def units_with_stores(state: State, given: Given) -> list[Unit]:
    units = units_in_hand(state, given)
    return [unit for unit in units if isinstance(unit.sheet, UnitSheet) and unit.sheet.has_stores]


class AdjustSheet(Adjustment, tag="sf3d.adjust/1"):
    """Set outright the shots that a unit has left, or whether its decoys are used up."""

    title = "Adjust the sheet"
    prominence = Prominence.RARE

    unit: Annotated[Id, pick("Unit", Kind.UNIT, units_with_stores)]
    marks: UnitMarks

    def shifted(self, old: State, new: State) -> Self:
        before, after = (sheet_of(state.unit(self.unit)) for state in (old, new))
        return self.but(marks=self.marks.shifted(before, after))

    def decide(self, table: Table) -> None:
        unit = in_hand(table.state, self.unit)
        self.explain(table, unit.id)
        copy_marks(table, ADJUSTMENT, unit, self.marks)
