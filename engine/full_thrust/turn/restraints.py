"""Whatever keeps a unit from acting: a wrecked bridge, a warming FTL drive, a telepath."""

from enum import StrEnum

from engine.core.events import Weight
from engine.core.hooks import Hook
from engine.core.rules import Objection, Rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.ships.sheets import SheetEvent, ShipSheet, sheet_at
from engine.geometry.plane import Point
from engine.model.ids import Id
from engine.model.units import Unit


class Act(StrEnum):
    THRUST = "thrust"
    FIRE = "fire"
    DEFEND = "defend"
    COVER = "cover"
    LAUNCH = "launch"
    SCAN = "scan"
    REPAIR = "repair"


RESTRAINTS: Hook[[State, Unit, Act], Objection | None] = Hook()
OBSTRUCTIONS: Hook[[Table, Id, Id | Point], Objection | None] = Hook()
"""What lies in the way from a side's own unit or marker to something else, or to a place."""


def restraint(state: State, unit: Unit, act: Act) -> Objection | None:
    return next(filter(None, RESTRAINTS.ask(state, unit, act)), None)


def check_free(table: Table, unit: Unit, act: Act) -> None:
    if objection := restraint(table.state, unit, act):
        table.forbid(*objection)


def obstruction(table: Table, own: Id, other: Id | Point) -> Objection | None:
    return next(filter(None, OBSTRUCTIONS.ask(table, own, other)), None)


def check_clear(table: Table, own: Id, other: Id | Point) -> None:
    if objection := obstruction(table, own, other):
        table.forbid(*objection)


class Tried(SheetEvent, tag="ft.tried/1"):
    what: str

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.but(turn=sheet.turn.but(tried=(*sheet.turn.tried, self.what)))

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        return f"{link(self.unit)} tries to {self.what}."


def try_once(table: Table, rule: Rule, ship: Id, what: str) -> None:
    if what in sheet_at(table.state, ship).turn.tried:
        table.forbid(rule, f"{table.state.name_of(ship)} has tried to {what} already this turn.")
    table.emit(rule, Tried(ship, what))
