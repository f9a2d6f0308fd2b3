"""Threshold checks: the systems that fail when a row of the hull is gone."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from engine.campaign.combat.wrecks import wreck_bay
from engine.core.commands import Command, is_plotted
from engine.core.events import Weight
from engine.core.fields import Given, carried, pick
from engine.core.hooks import Hook
from engine.core.questions import Die, Modifier, Option
from engine.core.refusals import Blocked, Invalid
from engine.core.rules import Rule, rule
from engine.core.sentences import count, link
from engine.core.state import State, Thing
from engine.core.table import Table
from engine.full_thrust.house.karma import roll
from engine.full_thrust.pickers import systems_from
from engine.full_thrust.ships.sheets import (
    CORE_SYSTEMS,
    HANGAR,
    MAGAZINE,
    Check,
    SheetEvent,
    ShipSheet,
    System,
    recounted,
    sheet_at,
    sheet_of,
)
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.seats import Role
from engine.model.units import Unit

THRESHOLD = rule(
    "ft.threshold",
    "Threshold checks",
    """When a row of the hull is finished, every system still working rolls a die. It fails on 6
    after the first row, on 5 or more after the second, and on 4 or more after the third. If one
    attack finishes several rows there is one check, at the last row's number, with 1 added to the
    dice for each extra row.

    A drive fails in two stages: the first halves its thrust and the second ends it, though a thrust
    1 drive goes at once. A magazine takes its loads with it, and a bay any fighters still inside.

    A check that is owed holds nothing up. Any left over are made when the battle is closed.""",
    house="""A fourth row checks on 3 or more, and a fifth on 2 or more. Pilots caught in a bay roll
    their fates as if they had been hit.""",
    unconfirmed="A halved thrust is rounded down.",
)
FAILS_ON = {1: 6, 2: 5, 3: 4, 4: 3, 5: 2}
CORE_SHELTER = Modifier("for a core system", -1)

ALSO_CHECKED: Hook[[State], Iterable[System]] = Hook()
FAILED: Hook[[Table, Id, System], None] = Hook()
"""A system has been knocked out in battle."""
FAILS_OTHERWISE: Hook[[Table, Id, System], bool] = Hook()
"""Says if it has dealt with a system that would be knocked out."""
CHECKED: Hook[[Table, Unit, Check], None] = Hook()


class CheckOwed(SheetEvent, tag="ft.check-owed/1"):
    check: Check

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.but(checks=(*sheet.checks, self.check))

    def says(self) -> str:
        return (
            f"Row {self.check.row} of {link(self.unit)} is gone: "
            f"its systems must check, and fail on {self.check.lost_on}+."
        )


class CheckMade(SheetEvent, tag="ft.check-made/1"):
    row: int
    failures: int

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.but(checks=tuple(check for check in sheet.checks if check.row != self.row))

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        result = count(self.failures, "system fails", "systems fail") if self.failures else ""
        return f"{link(self.unit)} checks for row {self.row}: {result or 'everything holds'}."


class SystemFailed(SheetEvent, tag="ft.system-failed/1"):
    system: int
    title: str
    halved: bool = False

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.with_failures(self.system, 1)

    def says(self) -> str:
        return f"{link(self.unit)} loses {'half of ' if self.halved else ''}{self.title}."


class ShotsSpent(SheetEvent, tag="ft.shots-spent/1"):
    system: int
    title: str
    shots: int

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        most = sheet.plan.systems[self.system - 1].shots or 0
        return sheet.but(shots_spent=recounted(sheet.shots_spent, self.system, self.shots, most))

    def weight(self) -> Weight:
        return Weight.DETAIL if self.shots == 1 else Weight.PLAIN

    def says(self) -> str:
        change = "fewer" if self.shots > 0 else "more"
        return f"{link(self.unit)} has {count(abs(self.shots), 'shot')} {change} in {self.title}."


def fail(table: Table, rule: Rule, ship: Id, system: System) -> None:
    sheet = sheet_at(table.state, ship)
    halved = sheet.failed(system) + 1 < system.stages
    table.emit(rule, SystemFailed(ship, system.number, system.title, halved))
    if system.kind == MAGAZINE and (loads := sheet.shots_left(system)):
        table.emit(rule, ShotsSpent(ship, system.number, system.title, loads))
    if system.kind == HANGAR:
        wreck_bay(table, rule, table.state.unit(ship), system.number)


def knock_out(table: Table, rule: Rule, ship: Id, system: System) -> None:
    """Unlike a failure copied from paper, it has consequences to roll for."""
    if not any(FAILS_OTHERWISE.ask(table, ship, system)):
        fail(table, rule, ship, system)
        FAILED.run(table, ship, system)


def at_risk(state: State, sheet: ShipSheet) -> list[System]:
    """The systems that a check rolls for, in order."""
    also = (system for systems in ALSO_CHECKED.ask(state) for system in systems)
    return [*sheet.working(), *filter(sheet.works, also)]


def call_for_check(table: Table, ship: Id, rows_gone_before: int, rows_gone: int) -> None:
    if rows_gone > rows_gone_before and at_risk(table.state, sheet_at(table.state, ship)):
        extra_rows = rows_gone - rows_gone_before - 1
        table.emit(THRESHOLD, CheckOwed(ship, Check(rows_gone, FAILS_ON[rows_gone], extra_rows)))


def settle_all(table: Table, battle: Battle) -> None:
    """One failure can bring on more damage, and so more checks."""
    units = table.state.units
    while ship := next((units[id] for id in battle.units if _owes(units[id])), None):
        check = sheet_of(ship).checks[0]
        _settle(table, ship.id, check, roll_check(table, THRESHOLD, ship, check))


def roll_check(table: Table, rule: Rule, ship: Unit, check: Check) -> list[System]:
    """The systems that fail."""
    systems = at_risk(table.state, sheet_at(table.state, ship.id))
    extra = (Modifier("for extra rows", check.bonus),) if check.bonus else ()
    dice = {
        each: Die(
            f"check:{ship.id}:{each.number}:{check.row}",
            ship.id,
            each.title,
            check.needs,
            (*extra, CORE_SHELTER) if each.number in CORE_SYSTEMS else extra,
        )
        for each in systems
    }
    in_doubt = [each for each in systems if not _fails(dice[each], 1)]
    cause = f"Row {check.row} of {ship.name} is gone" if check.row else f"{ship.name} must check"
    prompt = f"{cause}: each system fails on {check.lost_on}+."
    faces = roll(
        table,
        rule,
        "Threshold check",
        ship.id,
        [dice[each] for each in in_doubt],
        prompt=prompt,
        low=True,
    )
    rolled = dict(zip(in_doubt, faces, strict=True))
    return [each for each in systems if _fails(dice[each], rolled.get(each, 1))]


def _fails(die: Die, face: int) -> bool:
    return face + sum(each.amount for each in die.modifiers) >= (die.needs or 0)


def _settle(table: Table, ship: Id, check: Check, failed: list[System]) -> None:
    table.emit(THRESHOLD, CheckMade(ship, check.row, len(failed)))
    for system in failed:
        if table.state.units[ship].in_service:
            knock_out(table, THRESHOLD, ship, system)
    for consequence in CHECKED.functions:
        if table.state.units[ship].in_service:
            consequence(table, table.state.units[ship], check)


def _owes(unit: Unit) -> bool:
    return unit.in_service and isinstance(unit.sheet, ShipSheet) and bool(unit.sheet.checks)


def checked_systems(state: State, given: Given) -> Iterable[Thing | Option]:
    return systems_from(partial(at_risk, state))(state, given)


def owing_checks(state: State, given: Given) -> list[Unit]:
    """A ship that has left the table still owes its checks."""
    return list(filter(_owes, state.units.values()))


class MakeCheck(Command, tag="ft.threshold/1"):
    """Make a check that is owed: give a die for each system in order, or say which ones failed."""

    title = "Threshold check"
    role = Role.PLAYER
    rolls = True

    ship: Annotated[Id, pick("Ship", Kind.UNIT, owing_checks)]
    failed: Annotated[
        tuple[int, ...] | None,
        pick("Failed", None, checked_systems, "Instead of dice. Empty if all held."),
    ] = None
    row: Annotated[int | None, carried("The row that the check is for")] = None

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        checks = sheet_at(state, given["ship"]).checks
        return {"row": checks[0].row} if checks else {}

    def decide(self, table: Table) -> None:
        ship = table.state.unit(self.ship)
        sheet = sheet_of(ship)
        if not sheet.checks or not ship.in_service:
            raise Blocked(f"{ship.name} owes no threshold check.")
        check = sheet.checks[0]
        if self.row not in (None, check.row):
            raise Blocked(f"The check that {ship.name} owes is for row {check.row}.")
        if (
            self.failed is not None
            and is_plotted(table.state, ship.battle)
            and not table.state.seat(table.sender).is_referee
        ):
            raise Invalid("In a plotted battle a check is made with dice.", field="failed")
        failed = (
            roll_check(table, THRESHOLD, ship, check)
            if self.failed is None
            else _named(sheet, self.failed)
        )
        _settle(table, ship.id, check, failed)


def _named(sheet: ShipSheet, numbers: Iterable[int]) -> list[System]:
    systems = [sheet.system(number, "failed") for number in sorted(set(numbers))]
    for system in systems:
        if not sheet.works(system):
            raise Invalid(f"{system.title} is already out.", field="failed")
    return systems
