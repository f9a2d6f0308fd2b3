"""Launching, landing and rearming."""

from math import ceil
from typing import Annotated, Self

from engine.campaign.combat.battles import bring_in, fighting
from engine.campaign.combat.wrecks import in_its_bay
from engine.campaign.personnel.pilots import ready_to_fly
from engine.campaign.plotted.directives import Directive, Verb
from engine.campaign.plotted.readings import Reading
from engine.campaign.units import carried_by
from engine.core.commands import is_plotted
from engine.core.events import UnitEvent
from engine.core.fields import Given, pick
from engine.core.refusals import Invalid
from engine.core.rules import Objection, rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.fighters.sorties import (
    MISSION,
    Sortie,
    group_at_table,
    groups_placed,
    groups_where,
    is_group,
)
from engine.full_thrust.house.karma import roll_one
from engine.full_thrust.pickers import TableCommand, ship_at_table, ships_fighting, ships_where
from engine.full_thrust.ruler import Moved, gap, helm_at, helm_of, ships_placed
from engine.full_thrust.ships.sheets import ShipSheet, sheet_of
from engine.full_thrust.turn.logbooks import Logbook, battle_of, turn_of
from engine.full_thrust.turn.restraints import RESTRAINTS, Act, check_free
from engine.full_thrust.turn.sequence import Step, by_turns, during
from engine.full_thrust.turn.verbs import each_ordered, obeying, ordered, word
from engine.geometry.plane import MU
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.units import Unit

CARRIERS = rule(
    "ft.fighter.launch",
    "Launch and recovery",
    """A ship holds its course and speed in a turn when it launches or recovers fighters. A carrier
    launches two groups a turn and any other ship one. A group makes only half its move in the turn
    of its launch.

    A group that lands rolls a die. On 1 it is grounded for the battle. On 6 it can go out next
    turn, and otherwise in the turn after, with its endurance and torpedoes back.""",
    unconfirmed="""A ship recovers one group a turn. As an option it launches from every working bay
    at once, and recovers half as many.""",
    house="A carrier is a ship with three bays or more. A group lands from within 3 MU.",
)
EVERY_BAY = CARRIERS.switch("every-bay", False, "Every working bay can launch in the same turn")

CARRIER_BAYS = 3
LANDING_REACH = 3 * MU
LAUNCH = Verb("LAUNCH", "Launch", CARRIERS, "LAUNCH", standing=True)
LAND = Verb("LAND", "Land", CARRIERS, "LAND", standing=True)


class FlightDeck(Logbook, tag="ft.flight-deck/1"):
    turn: int = 0
    launched: int = 0
    landed: int = 0

    @classmethod
    def this_turn(cls, state: State, id: Id) -> Self:
        deck, turn = cls.of(state, id), turn_of(state, id)
        return deck if deck.turn == turn else deck.but(turn=turn, launched=0, landed=0)


class Launched(UnitEvent, tag="ft.fighter.launched/1"):
    carrier: Id

    def evolve(self, state: State) -> None:
        deck = FlightDeck.this_turn(state, self.carrier)
        state.put(deck.but(launched=deck.launched + 1))
        state.mark(self.unit, stowed=False)
        Sortie.note(state, self.unit, launched_on=deck.turn, spent=0, torpedoes_gone=False)

    def says(self) -> str:
        return f"{link(self.carrier)} launches {link(self.unit)}."


class Landed(UnitEvent, tag="ft.fighter.landed/1"):
    carrier: Id
    ready_on: int | None

    def evolve(self, state: State) -> None:
        deck = FlightDeck.this_turn(state, self.carrier)
        state.put(deck.but(landed=deck.landed + 1))
        state.mark(self.unit, stowed=True)
        Sortie.note(state, self.unit, ready_on=self.ready_on, screening=None)

    def says(self) -> str:
        then = f"can go out again in turn {self.ready_on}" if self.ready_on else "is grounded"
        return f"{link(self.unit)} lands on {link(self.carrier)}, and {then}."


@RESTRAINTS.add
def _flying_stations(state: State, unit: Unit, act: Act) -> Objection | None:
    if act is Act.THRUST and (deck := FlightDeck.this_turn(state, unit.id)).launched + deck.landed:
        return CARRIERS, f"{unit.name} is working its bays, and must hold its course and speed."
    return None


def _carrier_of(table: Table, group: Unit) -> Unit:
    if not group.carrier:
        raise Invalid(f"{group.name} has no carrier.")
    carrier, _ = fighting(table.state, group.carrier)
    sheet = sheet_of(carrier)
    check_free(table, carrier, Act.LAUNCH)
    if sheet.turn.order and sheet.turn.order.thrust:
        table.forbid(CARRIERS, f"{carrier.name} has to hold its course and speed to work its bays.")
    if group.bay is not None and group.bay not in sheet.bays():
        table.forbid(CARRIERS, f"The bay of {group.name} is out.")
    return carrier


def launch_group(table: Table, group: Unit) -> None:
    state = table.state
    if not (is_group(state, group) and in_its_bay(group) and ready_to_fly(state, group)):
        raise Invalid(f"{group.name} has no fighters waiting in a bay.")
    carrier = _carrier_of(table, group)
    battle, bays = battle_of(state, carrier.id), len(sheet_of(carrier).bays())
    helm = helm_at(state, carrier.id) if battle.plotted else None
    most = bays if EVERY_BAY.of(state) else 2 if bays >= CARRIER_BAYS else 1
    if FlightDeck.this_turn(state, carrier.id).launched >= most:
        table.forbid(CARRIERS, f"{carrier.name} launches only {count(most, 'group')} a turn.")
    ready_on = Sortie.of(state, group.id).ready_on
    if ready_on is None or ready_on > battle.turn:
        table.forbid(
            CARRIERS,
            f"{group.name} is {f'rearming until turn {ready_on}' if ready_on else 'grounded'}.",
        )
    if not group.battle:
        bring_in(table, battle, [group.id], with_squadrons=False)
    table.emit(CARRIERS, Launched(group.id, carrier.id))
    if helm:
        table.emit(CARRIERS, Moved(group.id, helm.but(start=None, track=()), "forms up at"))


def land_group(table: Table, group: Unit) -> None:
    state, carrier = table.state, _carrier_of(table, group)
    most = ceil(len(sheet_of(carrier).bays()) / 2) if EVERY_BAY.of(state) else 1
    if FlightDeck.this_turn(state, carrier.id).landed >= most:
        table.forbid(CARRIERS, f"{carrier.name} recovers only {count(most, 'group')} a turn.")
    prompt = f"{group.name} rearms: 1 grounds it, and 6 has it ready next turn."
    face = roll_one(table, CARRIERS, "Rearming", group.id, prompt)
    ready_on = None if face == 1 else turn_of(state, group.id) + (1 if face == 6 else 2)
    table.emit(CARRIERS, Landed(group.id, carrier.id, ready_on))
    if group.position:
        table.emit(CARRIERS, Moved(group.id, None, "is back aboard"))


def _has_carrier(state: State, unit: Unit) -> bool:
    return is_group(state, unit) and bool(unit.carrier)


@word(LAUNCH, lambda state, unit: _has_carrier(state, unit) and in_its_bay(unit))
def _launch(state: State, group: Unit, order: Directive, reading: Reading) -> str:
    return f"Launch, if {state.name_of(group.carrier or '')} holds its course and speed."


@word(LAND, _has_carrier, kind=MISSION)
def _land(state: State, group: Unit, order: Directive, reading: Reading) -> str:
    return f"Fly home, and land if {state.name_of(group.carrier or '')} holds its course and speed."


@during(Step.SCRAMBLE)
def _scramble(table: Table, battle: Battle) -> None:
    state = table.state
    for carrier in by_turns(state, battle, ships_placed(state, battle.id), winner_first=False):
        for group in carried_by(state, carrier.id):
            if in_its_bay(group) and ordered(state, group.id, LAUNCH):
                with obeying(table, group.id, LAUNCH):
                    launch_group(table, group)


@during(Step.LANDINGS)
def _recover(table: Table, battle: Battle) -> None:
    state = table.state
    for group, _ in each_ordered(table, groups_placed(state, battle.id), LAND):
        if (
            group.position
            and helm_of(state, group.carrier or "")
            and gap(state, group.id, group.carrier or "") <= LANDING_REACH
        ):
            with obeying(table, group.id, LAND):
                land_group(table, group)


def groups_waiting(state: State, given: Given) -> list[Unit]:
    carriers = [ship for ship in ships_fighting(state, given) if not is_plotted(state, ship.battle)]
    aboard = (group for carrier in carriers for group in carried_by(state, carrier.id))
    return [group for group in aboard if in_its_bay(group) and ready_to_fly(state, group)]


def its_groups_waiting(state: State, given: Given) -> list[Unit]:
    return [group for group in groups_waiting(state, given) if group.carrier == given.get("ship")]


class LaunchFighters(TableCommand, tag="ft.fighter.launch/1"):
    """Launch a group from its bay. It makes half a move this turn."""

    title = "Launch fighters"

    ship: Annotated[Id, pick("Carrier", Kind.UNIT, ships_where(ShipSheet.bays))]
    squadron: Annotated[Id, pick("Group", Kind.UNIT, its_groups_waiting)]

    def decide(self, table: Table) -> None:
        ship, group = ship_at_table(table.state, self.ship), table.state.unit(self.squadron)
        if group.carrier != ship.id:
            raise Invalid(f"{group.name} is not based on {ship.name}.", field="squadron")
        launch_group(table, group)


class LandFighters(TableCommand, tag="ft.fighter.land/1"):
    """Land a group that has reached its carrier, and roll for its rearming."""

    title = "Land"

    squadron: Annotated[Id, pick("Group", Kind.UNIT, groups_where(_has_carrier))]

    def decide(self, table: Table) -> None:
        land_group(table, group_at_table(table.state, self.squadron))
