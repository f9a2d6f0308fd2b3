"""Telepaths against the Shadows."""

from typing import Annotated, Self

from engine.campaign.personnel.wounds import harm
from engine.campaign.plotted.directives import Directive, Part, Verb
from engine.campaign.plotted.readings import Reading
from engine.core.events import SeenEvent, UnitEvent, Weight
from engine.core.fields import Given, pick
from engine.core.questions import Die, Modifier
from engine.core.refusals import Illegal
from engine.core.rules import Objection, rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.babylon.options import check_on, ships_that
from engine.full_thrust.babylon.races import Race, race_of
from engine.full_thrust.contacts import aim_at, check_sensed
from engine.full_thrust.helm.helm_orders import ShipOrder
from engine.full_thrust.house.karma import roll
from engine.full_thrust.pickers import (
    ANY_TARGET,
    SHIP_SORTS,
    TableCommand,
    ship_at_table,
    things_seen,
)
from engine.full_thrust.ruler import helm_of, measure, ships_placed
from engine.full_thrust.ships.sheets import ShipSheet, sheet_of
from engine.full_thrust.turn.logbooks import Logbook, turn_of
from engine.full_thrust.turn.orders import give_move
from engine.full_thrust.turn.plotting import STAYS_PUT
from engine.full_thrust.turn.restraints import RESTRAINTS, Act, check_clear
from engine.full_thrust.turn.sequence import Step, during
from engine.full_thrust.turn.verbs import each_ordered, obeying, word
from engine.geometry.plane import MU
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.people import Grade, Person, Post
from engine.model.seats import Sight, sees
from engine.model.units import Unit, UnitKind

FREEZING = rule(
    "b5.telepath.freeze",
    "Telepaths",
    """Straight after the orders, each telepath can try to FREEZE one Shadow ship or group in line
    of sight. Roll a die, and add 1 for each of that telepath's earlier tries in this battle and 1
    for each full 10 MU. On 5 or less the target does nothing this turn, and does not even drift.
    Holding it takes a new roll each turn. Once it is free, it starts from
    a speed of 0.""",
)
TELEPATHS_ON = FREEZING.switch("on", False, "Telepaths")
STRAIN = rule(
    "b5.telepath.strain", "The strain", """A natural 6 on the roll to freeze kills the telepath."""
)

HOLDS_UP_TO = 5
FREEZE = Verb(
    "FREEZE", "Have a telepath freeze", FREEZING, "FREEZE (Spider)", Part.TARGET, standing=True
)


class Efforts(Logbook, tag="b5.efforts/1"):
    turns: dict[Id, tuple[int, ...]] = {}
    """In which each telepath aboard has tried."""


class Frozen(Logbook, tag="b5.frozen/1"):
    turn: int = 0

    def seen_by(self, sight: Sight, state: State) -> Self | None:
        return self if sees(sight, state.onlookers(self.unit)) else None

    def remarks(self, state: State) -> list[str]:
        return ["Frozen"] if self.turn == turn_of(state, self.unit) else []


class Reached(UnitEvent, tag="b5.reached/1"):
    telepath: Id
    target: Id
    holds: bool

    def evolve(self, state: State) -> None:
        turns = Efforts.of(state, self.unit).turns
        Efforts.note(
            state,
            self.unit,
            turns=turns
            | {self.telepath: (*turns.get(self.telepath, ()), turn_of(state, self.unit))},
        )

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        return (
            f"{link(self.telepath)} {'holds' if self.holds else 'cannot hold'} {link(self.target)}."
        )


class Froze(SeenEvent, tag="b5.froze/1"):
    def evolve(self, state: State) -> None:
        Frozen.note(state, self.unit, turn=turn_of(state, self.unit))
        if isinstance(sheet := state.units[self.unit].sheet, ShipSheet):
            state.mark(self.unit, speed=0, turn=sheet.turn.but(order=None))
        if helm := helm_of(state, self.unit):
            state.change(self.unit, position=helm.but(speed=0, start=None))

    def says(self) -> str:
        return f"{link(self.unit)} is frozen for this turn."


def is_frozen(state: State, unit: Unit) -> bool:
    return Frozen.of(state, unit.id).turn == turn_of(state, unit.id)


STAYS_PUT.add(is_frozen)


@RESTRAINTS.add
def _held_fast(state: State, unit: Unit, act: Act) -> Objection | None:
    return (FREEZING, f"{unit.name} is frozen.") if is_frozen(state, unit) else None


def telepaths_of(state: State, ship: Unit) -> list[Person]:
    aboard = state.aboard(ship.id) if TELEPATHS_ON.of(state) else []
    return [person for person in aboard if person.post is Post.TELEPATH and person.fit]


def _rested(state: State, ship: Unit) -> list[Person]:
    tried = Efforts.of(state, ship.id).turns
    return [
        each
        for each in telepaths_of(state, ship)
        if turn_of(state, ship.id) not in tried.get(each.id, ())
    ]


def freeze(table: Table, ship: Unit, aimed_at: Id, who: Id | None = None) -> None:
    state, target = table.state, aim_at(table.state, ship, aimed_at)
    telepath = next((each for each in _rested(state, ship) if who in (None, each.id)), None)
    if not telepath:
        raise Illegal(
            f"{ship.name} has no such fit telepath who has yet to try this turn.", rule=FREEZING.id
        )
    check_sensed(state, aimed_at)
    if race_of(target) is not Race.SHADOW:
        table.forbid(FREEZING, f"{state.name_of(aimed_at)} is no Shadow vessel.")
    distance = measure(table, FREEZING, ship.id, target.id)
    check_clear(table, ship.id, target.id)
    tries = len(Efforts.of(state, ship.id).turns.get(telepath.id, ()))
    shifts = (Modifier("for earlier tries", tries), Modifier("for range", distance // (10 * MU)))
    die = Die(
        f"freeze:{telepath.id}",
        telepath.id,
        modifiers=tuple(each for each in shifts if each.amount),
    )
    burden = sum(each.amount for each in shifts)
    prompt = f"{telepath.name} holds it on {HOLDS_UP_TO - burden} or less, and dies on a 6."
    [face] = roll(table, FREEZING, "The effort", ship.id, [die], prompt=prompt, low=True)
    table.emit(
        FREEZING, Reached(ship.id, telepath.id, aimed_at, holds := face + burden <= HOLDS_UP_TO)
    )
    if face == 6:
        harm(table, STRAIN, telepath.id, Grade.KILLED)
    if holds:
        if not target.craft and sheet_of(target).turn.order:
            give_move(table, target, "frozen", ShipOrder(speed=0))
        table.emit(FREEZING, Froze(target.id))


@word(FREEZE, telepaths_of)
def _order(state: State, ship: Unit, order: Directive, reading: Reading) -> str:
    return f"Have a telepath reach for {state.name_of(order.target or '')}."


@during(Step.OPENING)
def _freeze_as_ordered(table: Table, battle: Battle) -> None:
    for ship, order in each_ordered(table, ships_placed(table.state, battle.id), FREEZE):
        with obeying(table, ship.id, FREEZE):
            if not is_frozen(table.state, aim_at(table.state, ship, order.target or "")):
                freeze(table, ship, order.target or "")


def its_telepaths(state: State, given: Given) -> list[Person]:
    ship = state.units.get(given.get("ship", ""))
    return _rested(state, ship) if ship and ship.battle else []


class Freeze(TableCommand, tag="b5.telepath.freeze/1"):
    """Have a telepath try to freeze a Shadow vessel. A natural 6 kills them."""

    title = "Telepath"

    ship: Annotated[Id, pick("Ship", Kind.UNIT, ships_that(telepaths_of))]
    telepath: Annotated[Id, pick("Telepath", Kind.PERSON, its_telepaths)]
    target: Annotated[
        Id, pick("Target", ANY_TARGET, things_seen(*SHIP_SORTS, UnitKind.SQUADRON, friends=False))
    ]

    def decide(self, table: Table) -> None:
        check_on(table.state, TELEPATHS_ON)
        freeze(table, ship_at_table(table.state, self.ship), self.target, self.telepath)
