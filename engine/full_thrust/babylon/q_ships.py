"""Freighters with something to hide."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from engine.campaign.combat.aftermath import BATTLE_CLOSED
from engine.campaign.factions import check_may_raise_forces
from engine.campaign.plotted.directives import Directive, Verb
from engine.campaign.plotted.readings import Reading
from engine.campaign.units import (
    Based,
    check_not_fighting,
    form_squadron,
    in_service,
    units_at_home,
)
from engine.core.commands import Command, Prominence
from engine.core.events import Event, SeenEvent, UnitEvent, Weight
from engine.core.fields import Given, pick
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.babylon.blasts import LEM
from engine.full_thrust.babylon.options import check_on, ships_that
from engine.full_thrust.babylon.plasma_nets import NET
from engine.full_thrust.babylon.solutions import VERBS
from engine.full_thrust.fighters.carriers import launch_group
from engine.full_thrust.helm.helm_orders import ShipOrder
from engine.full_thrust.pickers import TableCommand, ship_at_table
from engine.full_thrust.ships.designs import FighterSpec, SystemSpec, numbered
from engine.full_thrust.ships.sheets import (
    HANGAR,
    Embarked,
    FighterSheet,
    ShipSheet,
    System,
    sheet_at,
    sheet_of,
)
from engine.full_thrust.turn.orders import AS_FITTED, CHECKS
from engine.full_thrust.turn.verbs import DIRECTED, LATE_WORDS, Directives, if_possible, word
from engine.full_thrust.weapons.fire import CALLED_FOR
from engine.full_thrust.weapons.fire_orders import FIRE, SNIPE, titles
from engine.full_thrust.weapons.launching import LAUNCH_AT
from engine.model.battles import Battle
from engine.model.components import Component, side_id
from engine.model.ids import Id, Kind
from engine.model.seats import Audience, Role
from engine.model.units import Unit, UnitKind, UnitStatus
from engine.model.values import Value

Q_SHIP = rule(
    "b5.q-ship",
    "Q-ships",
    """A Q-ship looks and moves like the merchant that it was built as. Its weapons and fighters are
    hidden from everyone else, on every page, until it uses them, or declares itself with the order
    UNMASK.""",
    house="""Hidden systems take no threshold checks, and hidden fighters get their pilots when they
    are revealed. Any order to fire or launch drops the disguise as the orders are opened. Until
    then it fights as the merchant would. Once known, it stays known. Fitting one out takes a sealed
    entry, even if nothing is hidden.""",
)
Q_SHIPS_ON = Q_SHIP.switch("on", False, "Q-ships")

UNMASK = Verb("UNMASK", "Drop the disguise", Q_SHIP, "UNMASK")
LATE_WORDS.add(UNMASK.word)
GIVEAWAYS = {verb.word for verb in (UNMASK, FIRE, SNIPE, LAUNCH_AT, LEM, NET, *VERBS.values())}


class Hold(Value):
    """What one ship is hiding."""

    systems: tuple[System, ...]
    embarked: tuple[Embarked, ...] = ()


class Disguises(Component, tag="b5.disguises/1"):
    """A faction has one of these whether it hides much or nothing."""

    sealed = True

    holds: dict[Id, Hold] = {}


def _disguises(state: State, faction: Id) -> Disguises:
    id = side_id(faction, faction, 4)
    found = state.components.get(id)
    return (
        found if isinstance(found, Disguises) else Disguises(id=id, name="Q-ships", faction=faction)
    )


def hold_of(state: State, ship: Unit) -> Hold | None:
    return next(
        (each.holds[ship.id] for each in state.every(Disguises) if ship.id in each.holds), None
    )


def _put(state: State, ship: Id, hold: Hold | None) -> None:
    for each in state.every(Disguises):
        state.put(each.but(holds={id: other for id, other in each.holds.items() if id != ship}))
    own = _disguises(state, state.units[ship].faction)
    state.put(own.but(holds=own.holds | ({ship: hold} if hold else {})))


class Disguised(Event, tag="b5.disguised/1"):
    unit: Id
    hold: Hold | None = None

    def evolve(self, state: State) -> None:
        _put(state, self.unit, self.hold)

    def witnesses(self, state: State) -> Audience:
        return state.owners(self.unit)

    def says(self) -> str:
        return f"{link(self.unit)} hides {titles(self.hold.systems) if self.hold else 'nothing'}."


class PortsOpened(UnitEvent, tag="b5.ports-opened/1"):
    systems: tuple[System, ...]

    def evolve(self, state: State) -> None:
        plan = sheet_at(state, self.unit).plan
        state.mark(self.unit, plan=plan.but(systems=plan.systems + self.systems))
        _put(state, self.unit, None)

    def says(self) -> str:
        return f"{link(self.unit)} runs out {titles(self.systems)}."


class Unmasked(SeenEvent, tag="b5.unmasked/1"):
    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return f"{link(self.unit)} is a Q-ship."


def _renumbered(ship: Unit, hold: Hold) -> Hold:
    """To follow on from the ship's own systems, which a refit may have changed."""
    shift = len(sheet_of(ship).plan.systems) + 1 - hold.systems[0].number
    return Hold(
        tuple(
            each.but(number=each.number + shift, magazine=each.magazine and each.magazine + shift)
            for each in hold.systems
        ),
        tuple(each.but(bay=each.bay and each.bay + shift) for each in hold.embarked),
    )


@AS_FITTED.add
def _with_its_hold(state: State, ship: Unit) -> Unit | None:
    if not (hold := hold_of(state, ship)):
        return None
    sheet = sheet_of(ship)
    return ship.but(
        sheet=sheet.but(
            plan=sheet.plan.but(systems=sheet.plan.systems + _renumbered(ship, hold).systems)
        )
    )


def unmask(table: Table, id: Id) -> None:
    ship = table.state.units[id]
    if not (hold := hold_of(table.state, ship)):
        return
    hold = _renumbered(ship, hold)
    table.emit(Q_SHIP, Unmasked(id))
    table.emit(Q_SHIP, PortsOpened(id, hold.systems))
    for each in hold.embarked if ship.battle else ():
        group = form_squadron(table, ship.faction, each.fighters.wing(each.size), None)
        table.emit(Q_SHIP, Based(group, id, each.bay))
        if ship.position:
            with if_possible():
                launch_group(table, table.state.units[group])


@CALLED_FOR.add
def _run_out_the_guns(table: Table, ship: Unit, numbers: Sequence[int]) -> None:
    if not numbers or max(numbers) > len(sheet_of(ship).plan.systems):
        unmask(table, ship.id)


@word(UNMASK, hold_of)
def _order(state: State, ship: Unit, order: Directive, reading: Reading) -> str:
    return "Launch any fighters, and fight."


@CHECKS.add
def _warn(state: State, ship: Unit, order: ShipOrder) -> None:
    if hold_of(state, ship) and any(each.verb in GIVEAWAYS for each in order.directives):
        order.says.append("This drops its disguise.")


@DIRECTED.add
def _unmask_as_ordered(table: Table, id: Id) -> None:
    if any(each.verb in GIVEAWAYS for each in Directives.of(table.state, id).orders):
        unmask(table, id)


@BATTLE_CLOSED.add
def _search_the_prizes(table: Table, battle: Battle) -> None:
    for id in battle.units:
        if table.state.units[id].status is UnitStatus.CAPTURED:
            unmask(table, id)


def candidates(state: State, given: Given) -> list[Unit]:
    found = units_at_home(state, given) if Q_SHIPS_ON.of(state) else []
    return [
        unit for unit in found if unit.kind is UnitKind.SHIP and isinstance(unit.sheet, ShipSheet)
    ]


class FitQShip(Command, tag="b5.q-ship.fit/1"):
    """Hide weapons and fighters in a ship. The others see only that a sealed entry was made."""

    title = "Fit out as a Q-ship"
    prominence = Prominence.RARE
    role = Role.PLAYER
    sealed = True

    ship: Annotated[Id, pick("Ship", Kind.UNIT, candidates)]
    systems: Annotated[tuple[SystemSpec, ...], Meta(max_length=60)] = ()
    fighters: Annotated[
        tuple[FighterSpec, ...], Meta(max_length=6, description="Each comes with a bay.")
    ] = ()

    def decide(self, table: Table) -> None:
        check_on(table.state, Q_SHIPS_ON)
        check_may_raise_forces(table)
        ship = in_service(table.state, self.ship)
        check_not_fighting(ship)
        bays = [SystemSpec(HANGAR, "Hangar")] * len(self.fighters)
        systems = numbered(ship.name, [*self.systems, *bays], len(sheet_of(ship).plan.systems) + 1)
        numbers = (each.number for each in reversed(systems))
        embarked = tuple(
            Embarked(FighterSheet(each.model, each.mods), each.size, next(numbers))
            for each in self.fighters
        )
        table.emit(Q_SHIP, Disguised(ship.id, Hold(systems, embarked) if systems else None))


class Unmask(TableCommand, tag="b5.q-ship.unmask/1"):
    """Declare a Q-ship, and put its hidden systems on its sheet."""

    title = "Drop the disguise"
    prominence = Prominence.FIRST
    rolls = False

    ship: Annotated[Id, pick("Ship", Kind.UNIT, ships_that(hold_of))]

    def decide(self, table: Table) -> None:
        ship = ship_at_table(table.state, self.ship)
        if not hold_of(table.state, ship):
            raise Invalid(f"{ship.name} is hiding nothing.", rule=Q_SHIP.id)
        unmask(table, ship.id)
