"""Written movement orders, the thrust they take and the fuel they burn."""

from typing import Annotated

from msgspec import Meta

from engine.campaign.battles import fighting, still_open
from engine.campaign.fuel import burn, counts_fuel
from engine.campaign.pickers import BattleId, on_table
from engine.core.commands import Command, Prominence
from engine.core.events import PublicEvent, UnitEvent, Weight
from engine.core.fields import ShortText, carried
from engine.core.refusals import Blocked, Invalid, Refusal
from engine.core.rules import rule
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.arcs import ARCS
from engine.full_thrust.notation import read_cinematic, read_vector, unquoted
from engine.full_thrust.pickers import ShipId
from engine.full_thrust.sheets import (
    DRIVE,
    Movement,
    ShipSheet,
    WrittenOrder,
    mark,
    sheet_at,
    sheet_of,
)
from engine.model.battles import Battle
from engine.model.ids import Id
from engine.model.seats import Role
from engine.model.units import Unit, UnitKind
from engine.model.values import Value

ORDERS = rule(
    "ft.orders",
    "Written orders",
    """An order is kept exactly as it was typed. A ship without one holds its course and speed, and
    writing another in the same turn replaces the first.

    A cinematic order such as 8P2+4: 12 gives the old speed, a turn to port or starboard in clock
    points, the change of speed and the new speed; any part can be left out. Turning and changing
    speed together may not exceed the drive's thrust, and turning may take only half of it, unless
    the drive is advanced. A thrust 1 ship may turn one point, but not two turns running.

    A vector order lists burns: MD for the main drive, TP or TS to rotate, and PP, PS or PR to push.
    The main drive has the ship's thrust, and the thrusters half as much again, for at most one
    rotation and one push. A rotation costs one point however far it goes.""",
    unconfirmed="Half of an odd thrust is rounded down.",
)
ROTATION_PER_POINT = ORDERS.switch(
    "rotation-per-point", False, "A vector rotation costs a thruster point for each clock point"
)


class Ordered(UnitEvent, tag="ft.ordered/1"):
    text: str
    thrust: int = 0
    main_thrust: int = 0
    turned: bool = False
    fuel: int = 0
    speed: int | None = None

    def evolve(self, state: State) -> None:
        sheet = sheet_at(state, self.unit)
        order = WrittenOrder(
            self.text, self.main_thrust, self.turned, self.fuel, _speed_before(sheet)
        )
        mark(state, self.unit, speed=self.speed, turn=sheet.turn.but(order=order))

    def says(self) -> str:
        speed = "" if self.speed is None else f", to speed {self.speed}"
        return f"{link(self.unit)} is ordered “{self.text}”: {self.thrust} thrust{speed}."


class HeldCourse(PublicEvent, tag="ft.held-course/1"):
    units: tuple[Id, ...]

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        verb = "holds" if len(self.units) == 1 else "hold"
        return f"With no order, {series(map(link, self.units))} {verb} course and speed."


class Order(Value):
    ship: ShipId
    text: Annotated[ShortText, Meta(min_length=1)]


class WriteOrders(Command, tag="ft.orders/1"):
    """Record this turn's written movement orders. Each point of thrust burns one fuel."""

    title = "Orders"
    prominence = Prominence.FIRST
    role = Role.PLAYER

    battle: BattleId
    orders: Annotated[tuple[Order, ...], Meta(min_length=1, max_length=500)]
    turn: Annotated[int | None, carried("The turn that they are for")] = None

    def owners(self, state: State) -> tuple[Id, ...]:
        factions = {state.unit(order.ship).faction for order in self.orders}
        return tuple(factions) if len(factions) == 1 else ()

    def decide(self, table: Table) -> None:
        battle = still_open(table.state, self.battle)
        if self.turn not in (None, battle.turn):
            raise Blocked(f"It is turn {battle.turn} now, and these were for turn {self.turn}.")
        for order in self.orders:
            try:
                ship, its_battle = fighting(table.state, order.ship)
                if its_battle.id != battle.id:
                    raise Invalid(f"{ship.name} is in another battle.")
                _give(table, ship, order.text)
            except Refusal as refusal:
                name = table.state.name_of(order.ship) or ""
                refusal.field = order.ship
                if name not in refusal.message:
                    refusal.message = f"{name}: {refusal.message}"
                raise


def hold_course(table: Table, battle: Battle) -> None:
    """Notes the ships that had no order, unless nobody is entering orders at all."""
    state = table.state
    ships = [unit for unit in on_table(state, battle) if unit.kind is UnitKind.SHIP]
    idle = tuple(ship.id for ship in ships if not sheet_of(ship).turn.order)
    if 0 < len(idle) < len(ships) and not state.campaign.closed_books:
        table.emit(ORDERS, HeldCourse(idle))


def _give(table: Table, ship: Unit, text: str) -> None:
    sheet = sheet_of(ship)
    read = _vector if sheet.plan.movement is Movement.VECTOR else _cinematic
    ordered = read(table, ship, text)
    if ordered.main_thrust and sheet.turn.fired_aft:
        table.forbid(ARCS, f"{ship.name} has fired aft this turn, so its main drive must be idle.")
    paid = sheet.turn.order.fuel if sheet.turn.order else 0
    fuel = min(ordered.thrust, paid + (ship.fuel or 0)) if counts_fuel(table.state, ship) else 0
    table.emit(ORDERS, ordered.but(fuel=fuel))
    burn(table, ship.id, ordered.thrust - paid)


def _speed_before(sheet: ShipSheet) -> int | None:
    return sheet.turn.order.speed_before if sheet.turn.order else sheet.speed


def _cinematic(table: Table, ship: Unit, text: str) -> Ordered:
    sheet, order = sheet_of(ship), read_cinematic(unquoted(text, ship.name))
    before = _speed_before(sheet)
    if order.speed_before is not None:
        if before not in (None, order.speed_before):
            table.forbid(ORDERS, f"{ship.name} is at speed {before}, not {order.speed_before}.")
        before = order.speed_before
    elif before is None and order.speed_after is not None:
        before = order.speed_after - order.change
    after = None if before is None else before + order.change
    if order.speed_after not in (None, after):
        raise Invalid(f"“{text}” ends at speed {after}, not {order.speed_after}.")
    if before is not None and after is not None and min(before, after) < 0:
        raise Invalid(f"“{text}” would take {ship.name} below speed 0.")

    thrust = abs(order.change) + order.turning
    if thrust > sheet.thrust:
        table.forbid(ORDERS, f"“{text}” takes {thrust} thrust, and {ship.name} has {sheet.thrust}.")
    elif order.turning > (limit := _turn_limit(sheet)):
        table.forbid(ORDERS, f"{ship.name} can turn at most {count(limit, 'point')} this turn.")
    return Ordered(ship.id, text, thrust, thrust, bool(order.turning), speed=after)


def _turn_limit(sheet: ShipSheet) -> int:
    if any("advanced" in drive.traits for drive in sheet.working(DRIVE)):
        return sheet.thrust
    if sheet.thrust == 1:
        return 0 if sheet.turn.turned_last_turn else 1
    return sheet.thrust // 2


def _vector(table: Table, ship: Unit, text: str) -> Ordered:
    sheet, burns = sheet_of(ship), read_vector(unquoted(text, ship.name))
    main = sum(each.amount for each in burns if each.code == "MD")
    rotations = [each.amount for each in burns if each.code.startswith("T") and each.amount]
    pushes = [each.amount for each in burns if each.code.startswith("P") and each.amount]
    rotating = sum(rotations) if ROTATION_PER_POINT.of(table.state) else len(rotations)
    thrusters = rotating + sum(pushes)
    if main > sheet.thrust:
        table.forbid(ORDERS, f"“{text}” burns {main} thrust, and {ship.name} has {sheet.thrust}.")
    if len(rotations) > 1 or len(pushes) > 1:
        table.forbid(ORDERS, f"{ship.name} may make one rotation and one push in a turn.")
    if thrusters > (limit := sheet.thrust // 2):
        needs = count(thrusters, "thruster point")
        table.forbid(ORDERS, f"“{text}” takes {needs}, and {ship.name} has {limit}.")
    return Ordered(ship.id, text, main + thrusters, main, bool(rotations))
