"""Whether a ship may fire: its arcs, its fire controls, and each weapon's one shot a turn."""

from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from typing import Any

from engine.core.commands import is_plotted
from engine.core.questions import Die, Option
from engine.core.refusals import Invalid
from engine.core.rules import Rule, rule
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.contacts import name_for
from engine.full_thrust.helm.positions import Helm
from engine.full_thrust.hull.thresholds import ShotsSpent
from engine.full_thrust.ruler import helm_at
from engine.full_thrust.ships.sheets import (
    FIRE_CONTROL,
    Arc,
    SheetEvent,
    ShipSheet,
    System,
    sheet_at,
    sheet_of,
)
from engine.geometry.plane import CIRCLE, CLOCK_POINT, Point, angle_of
from engine.model.ids import Id
from engine.model.units import Unit, UnitKind

ARCS = rule(
    "ft.arcs",
    "Arcs and fire control",
    """Six arcs of 60 degrees run clockwise from the bow: fore, fore starboard, aft starboard, aft,
    aft port and fore port. A weapon fires only through its own arcs, once a turn, with all its dice
    at one target. A die decides a target that lies exactly on a line. No ship fires through its
    aft arc; as an option, it may in a turn when its main drive was idle.

    Each working fire control lets a ship engage one target in a turn.""",
    house="""On a line, 1 to 3 gives the arc that comes first going clockwise, and 4 to 6 the other.
    A station has no drive in the way, and fires all round.""",
)
AFT_FIRE = ARCS.switch("aft-fire", False, "A ship whose main drive was idle may fire aft")

ARC_WIDTH = 2 * CLOCK_POINT
ARC_NAMES = {
    Arc.F: "fore",
    Arc.FS: "fore starboard",
    Arc.AS: "aft starboard",
    Arc.A: "aft",
    Arc.AP: "aft port",
    Arc.FP: "fore port",
}
BEARINGS = (
    *(Option(arc.value, name.capitalize()) for arc, name in ARC_NAMES.items()),
    *(Option(f"{a}/{b}", f"On the {a}/{b} line", "line") for a, b in pairwise([*Arc, Arc.F])),
)


class Fired(SheetEvent, tag="ft.fired/1"):
    systems: tuple[int, ...]
    titles: tuple[str, ...]
    target: Id | None = None
    """As its own side knows it."""
    range_mu: str = ""
    arc: Arc | None = None
    engages: bool = False
    """Whether the target takes up a fire control."""
    tasked: int = 0
    at_fighters: bool = False
    covering: Id | None = None

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        turn = sheet.turn
        turn = turn.but(
            fired=turn.fired + self.systems,
            targets=_including(turn.targets, self.target) if self.engages else turn.targets,
            tasked=turn.tasked + self.tasked,
            at_fighters=turn.at_fighters or self.at_fighters,
            covering=_including(turn.covering, self.covering),
            fired_aft=turn.fired_aft or self.arc is Arc.A,
        )
        return sheet.but(turn=turn)

    def says(self) -> str:
        at = f" at {link(self.target)}" if self.target else ""
        distance = f", {self.range_mu} MU away" if self.range_mu else ""
        bearing = f" in its {ARC_NAMES[self.arc]} arc" if self.arc else ""
        cover = f", to cover {link(self.covering)}" if self.covering else ""
        return f"{link(self.unit)} fires {series(self.titles)}{at}{distance}{bearing}{cover}."


def _including(ids: tuple[Id, ...], id: Id | None) -> tuple[Id, ...]:
    return (*ids, id) if id and id not in ids else ids


def use_weapons(table: Table, rule: Rule, ship: Id, weapons: Sequence[System], **how: Any) -> None:
    """Marks them as fired, and spends their shots. `how` gives the other fields of `Fired`."""
    numbers, titles = zip(*((each.number, each.title) for each in weapons), strict=True)
    table.emit(rule, Fired(ship, numbers, titles, **how))
    for weapon in weapons:
        sheet = sheet_at(table.state, ship)
        if sheet.shots_left(store := store_of(sheet, weapon)):
            table.emit(rule, ShotsSpent(ship, store.number, store.title, 1))


def store_of(sheet: ShipSheet, weapon: System) -> System:
    return sheet.system(weapon.magazine) if weapon.magazine else weapon


def why_unready(sheet: ShipSheet, weapon: System) -> str:
    if not sheet.works(weapon):
        return "is out of action"
    if weapon.number in sheet.turn.fired:
        return "has already fired this turn"
    store = store_of(sheet, weapon)
    return "is empty" if sheet.shots_left(store) == 0 or not sheet.works(store) else ""


def ready(sheet: ShipSheet, kinds: Container[str]) -> list[System]:
    return [
        each for each in sheet.plan.systems if each.kind in kinds and not why_unready(sheet, each)
    ]


def named(ship: Unit, numbers: Iterable[int], kinds: Container[str], what: str) -> list[System]:
    systems = [sheet_of(ship).system(number, "batteries") for number in sorted(set(numbers))]
    for system in systems:
        if system.kind not in kinds:
            raise Invalid(f"{system.title} is not {what}.", field="batteries")
    return systems


def check_ready(table: Table, ship: Unit, weapons: Iterable[System], rule: Rule = ARCS) -> None:
    for weapon in weapons:
        if why := why_unready(sheet_of(ship), weapon):
            table.forbid(
                rule if why == "is empty" else ARCS, f"{weapon.title} of {ship.name} {why}."
            )


def check_controls(table: Table, ship: Unit, targets: Iterable[Id] = (), tasked: int = 0) -> None:
    sheet = sheet_of(ship)
    controls = len(sheet.working(FIRE_CONTROL))
    needed = len({*sheet.turn.targets, *targets}) + sheet.turn.tasked + tasked
    if needed > controls:
        have = count(controls, "working fire control")
        table.forbid(ARCS, f"{ship.name} has {have}, and needs one for each target in a turn.")


def bearing_of(sheet: ShipSheet, helm: Helm, point: Point) -> str:
    """An arc, or the two that a line lies between."""
    angle = helm.at.bearing_to(point) - angle_of(helm.facing)
    angle = (-angle if sheet.is_rolled else angle) + (0 if sheet.plan.beta_arcs else CLOCK_POINT)
    number, past_line = divmod(angle % CIRCLE, ARC_WIDTH)
    arcs = list(Arc)
    return arcs[number] if past_line else f"{arcs[number - 1]}/{arcs[number]}"


def arc_toward(
    table: Table, ship: Id, other: Id, *, asking: Id | None = None, key: str = "arc"
) -> Arc:
    """The arc of `ship` in which something lies. At a table, the side of `asking` is asked."""
    state, own = table.state, asking or ship
    if is_plotted(state, table.battle):
        bearing = bearing_of(sheet_at(state, ship), helm_at(state, ship), helm_at(state, other).at)
        return settle_arc(table, ship, bearing)
    first, second = (name_for(state, state.units[own].faction, id) for id in (ship, other))
    prompt = f"In which arc of {first} does {second} lie?"
    return settle_arc(table, own, table.choose(ARCS, table.fresh_key(key), own, prompt, BEARINGS))


def settle_arc(table: Table, ship: Id, bearing: str) -> Arc:
    first, _, second = bearing.partition("/")
    if not second:
        return Arc(first)
    prompt = f"The target is on a line: 1 to 3 puts it in {first}, and 4 to 6 in {second}."
    die = Die(table.fresh_key(f"line:{ship}"), ship, bearing)
    [face] = table.roll(ARCS, "Arc", [die], prompt=prompt)
    return Arc(first if face <= 3 else second)


def bears(weapon: System, arc: Arc) -> bool:
    """One that has no arcs is in a turret."""
    return arc in weapon.arcs or not weapon.arcs


def is_blind(state: State, ship: Unit, arc: Arc) -> bool:
    order = sheet_of(ship).turn.order
    may_fire_aft = AFT_FIRE.of(state) and not (order and order.main_thrust)
    return arc is Arc.A and ship.kind is UnitKind.SHIP and not may_fire_aft


def check_bears(table: Table, ship: Unit, arc: Arc, weapons: Iterable[System]) -> None:
    for weapon in weapons:
        if not bears(weapon, arc):
            table.forbid(ARCS, f"{weapon.title} does not bear on the {ARC_NAMES[arc]} arc.")
    if is_blind(table.state, ship, arc):
        table.forbid(ARCS, f"{ship.name} cannot fire through its aft arc.")
