"""Written orders: reading one, and giving it to a unit."""

from contextlib import suppress
from typing import Annotated

from msgspec import Meta

from engine.campaign.combat.battles import blaming, fighting
from engine.campaign.pickers import on_table
from engine.campaign.plotted.directives import Directive, Verb, clauses, read_directive, verb_of
from engine.campaign.plotted.orders import OrderText
from engine.campaign.plotted.readings import Reading
from engine.campaign.supply.fuel import EMPTY, burn
from engine.core.commands import Command, Prominence
from engine.core.events import PublicEvent, Weight
from engine.core.fields import carried
from engine.core.hooks import Hook
from engine.core.refusals import Blocked, Invalid
from engine.core.sentences import link, series
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.contacts import Contact, in_sight
from engine.full_thrust.helm.helm_orders import ORDERS, ShipOrder, read_move, speed_before
from engine.full_thrust.helm.movement import CINEMATIC
from engine.full_thrust.helm.notation import unquoted
from engine.full_thrust.pickers import ShipId
from engine.full_thrust.ships.sheets import (
    SheetEvent,
    ShipSheet,
    WrittenOrder,
    sheet_of,
)
from engine.full_thrust.turn.logbooks import turn_of
from engine.full_thrust.turn.sequence import (
    DEPLOYMENT,
    FIRING,
    Step,
    TableBattleId,
    at_table,
    during,
)
from engine.full_thrust.turn.verbs import (
    ARRIVING_WORDS,
    DIRECTED,
    LATE_WORDS,
    OTHER_TARGETS,
    WORDS,
    Directed,
    Directives,
    is_arriving,
    is_ship,
    word,
)
from engine.model.battles import Battle
from engine.model.ids import Id
from engine.model.seats import Role
from engine.model.units import Unit, UnitKind
from engine.model.values import Value

ROLL = Verb("ROLL", "Roll the ship", CINEMATIC, "ROLL")
CHECKS: Hook[[State, Unit, ShipOrder], None] = Hook()
"""For rules about an order as a whole."""
AS_FITTED: Hook[[State, Unit], Unit | None] = Hook()
"""A unit with any systems that are not on its sheet yet."""


@word(ROLL, is_ship, at_table=True)
def _roll(state: State, ship: Unit, order: Directive, reading: Reading) -> str:
    return "Roll, swapping port and starboard."


class Ordered(SheetEvent, tag="ft.ordered/1"):
    text: str
    thrust: int = 0
    main_thrust: int = 0
    turned: bool = False
    fuel: int = 0
    speed: int | None = None
    move: str = ""
    """The part of the text that is movement."""
    rolls: bool = False
    overruled: bool = False

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        order = WrittenOrder(
            self.text, self.move, self.thrust, self.main_thrust,
            self.turned, self.rolls, self.fuel, speed_before(sheet), self.overruled,
        )  # fmt: skip
        return sheet.but(speed=self.speed, turn=sheet.turn.but(order=order))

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


def _as_fitted(state: State, unit: Unit) -> Unit:
    return next(filter(None, AS_FITTED.ask(state, unit)), unit)


def names_known(state: State, battle: Battle, faction: Id) -> dict[Id, str]:
    return {thing.id: thing.name for thing in in_sight(state, battle, faction)}


def verbs_for(state: State, battle: Battle, unit: Unit) -> list[Verb]:
    unit = _as_fitted(state, unit)
    words = sorted(WORDS.values(), key=lambda each: each.verb.title)
    usable = (each for each in words if battle.plotted or each.at_table)
    return [
        each.verb
        for each in usable
        if each.suits(state, unit) and _is_timely(state, battle, unit, each.verb)
    ]


def _is_timely(state: State, battle: Battle, unit: Unit, verb: Verb) -> bool:
    if battle.plotted and battle.phase == FIRING:
        return verb.word in LATE_WORDS
    return (
        verb.standing
        or verb.word in ARRIVING_WORDS
        or not (is_arriving(state, unit) or battle.phase == DEPLOYMENT)
    )


def read_order(
    state: State, battle: Battle, unit: Unit, text: str, standing: bool = False
) -> ShipOrder:
    unit = _as_fitted(state, unit)
    order, verbs = ShipOrder(standing=standing), {name: each.verb for name, each in WORDS.items()}
    names, moves = names_known(state, battle, unit.faction), []
    for clause in clauses(unquoted(text, unit.name)):
        if verb := verb_of(clause, verbs):
            _check_suits(state, battle, unit, verb, standing=standing)
            order.directives.append(
                _read_clause(state, clause, verb, names | OTHER_TARGETS.get(verb.word, {}))
            )
        else:
            moves.append(clause)
    order.move, order.rolls = (
        " ".join(moves),
        any(each.verb == ROLL.word for each in order.directives),
    )
    if not (
        standing or unit.craft or is_arriving(state, unit) or (battle.plotted and battle.phase)
    ):
        read_move(state, unit, order)
        if order.fuel > (unit.fuel or 0) + _paid(unit):
            order.forbid(
                EMPTY,
                f"{unit.name} needs {order.fuel} fuel for that, and has "
                f"{(unit.fuel or 0) + _paid(unit)}.",
            )
    elif moves:
        usable = [
            verb.word for verb in verbs_for(state, battle, unit) if verb.standing or not standing
        ]
        can_use = f" It can use {series(usable)}." if usable else ""
        raise Invalid(f"“{moves[0]}” is not an order that {unit.name} can take here.{can_use}")
    order.explained = [
        WORDS[each.verb].explain(state, unit, each, order) for each in order.directives
    ]
    order.says += order.explained
    CHECKS.run(state, unit, order)
    return order


def _read_clause(state: State, clause: str, verb: Verb, names: dict[Id, str]) -> Directive:
    """A contact that has been identified answers to its ship's name too."""
    contacts = (each for each in map(state.find, names) if isinstance(each, Contact))
    with suppress(Invalid):
        return read_directive(clause, verb, names)
    return read_directive(
        clause, verb, names | {each.id: each.identity for each in contacts if each.sheet}
    )


def _check_suits(state: State, battle: Battle, unit: Unit, verb: Verb, *, standing: bool) -> None:
    if standing and not verb.standing:
        raise Invalid(f"{verb.word} cannot be a standing order.")
    if not (battle.plotted or WORDS[verb.word].at_table):
        raise Invalid(f"{verb.word} is for plotted battles. At a table, record it when it happens.")
    if not WORDS[verb.word].suits(state, unit):
        raise Invalid(
            f"{unit.name} is not fitted for {verb.word}, or that rule is not in play.",
            rule=verb.rule.id,
        )
    if not (standing or _is_timely(state, battle, unit, verb)):
        raise Invalid(f"{unit.name} cannot be given {verb.word} in this round.", rule=verb.rule.id)


def _paid(unit: Unit) -> int:
    order = unit.sheet.turn.order if isinstance(unit.sheet, ShipSheet) else None
    return order.fuel if order else 0


def give_move(table: Table, ship: Unit, text: str, order: ShipOrder) -> None:
    """It replaces any that the ship has, and the difference in fuel is paid or given back."""
    paid = _paid(ship)
    fuel = min(order.fuel, paid + (ship.fuel or 0))
    table.emit(
        ORDERS,
        Ordered(
            ship.id,
            text,
            order.thrust,
            order.main_thrust,
            order.turned,
            fuel,
            order.speed,
            order.move,
            order.rolls,
            bool(order.objections),
        ),
    )
    burn(table, ship.id, fuel - paid)


class Order(Value):
    ship: ShipId
    text: Annotated[OrderText, Meta(min_length=1)]


class WriteOrders(Command, tag="ft.orders/1"):
    """Record this turn's written orders. Each point of thrust burns one fuel."""

    title = "Orders"
    prominence = Prominence.FIRST
    role = Role.PLAYER

    battle: TableBattleId
    orders: Annotated[tuple[Order, ...], Meta(min_length=1, max_length=500)]
    turn: Annotated[int | None, carried("The turn that they are for")] = None

    def owners(self, state: State) -> tuple[Id, ...]:
        factions = {state.unit(order.ship).faction for order in self.orders}
        return tuple(factions) if len(factions) == 1 else ()

    def decide(self, table: Table) -> None:
        battle = at_table(table.state, self.battle)
        if self.turn not in (None, battle.turn):
            raise Blocked(f"It is turn {battle.turn} now, and these were for turn {self.turn}.")
        for each in self.orders:
            with blaming(table.state.unit(each.ship)):
                ship, its_battle = fighting(table.state, each.ship)
                if its_battle.id != battle.id:
                    raise Invalid(f"{ship.name} is in another battle.")
                sheet_of(ship)
                _give(table, ship, each.text, read_order(table.state, battle, ship, each.text))


def _give(table: Table, ship: Unit, text: str, order: ShipOrder) -> None:
    table.heed(order.objections)
    give_move(table, ship, text, order)
    if order.directives or Directives.of(table.state, ship.id).on(turn_of(table.state, ship.id)):
        table.emit(ORDERS, Directed(ship.id, tuple(order.directives), " ".join(order.explained)))
        DIRECTED.run(table, ship.id)


@during(Step.UPKEEP)
def _hold_course(table: Table, battle: Battle) -> None:
    """Notes the ships that had no order, unless nobody is entering orders at all."""
    state = table.state
    ships = [unit for unit in on_table(state, battle) if unit.kind is UnitKind.SHIP]
    idle = tuple(ship.id for ship in ships if not sheet_of(ship).turn.order)
    if 0 < len(idle) < len(ships) and not state.campaign.closed_books:
        table.emit(ORDERS, HeldCourse(idle))
