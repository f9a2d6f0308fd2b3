"""Whether a ship may fire: its arcs, its fire controls, and each weapon's one shot a turn."""

from collections.abc import Sequence
from itertools import pairwise

from engine.campaign.battles import fighting
from engine.core.events import PublicEvent, UnitEvent
from engine.core.questions import Die, Option
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.sheets import FIRE_CONTROL, Arc, System, mark, sheet_at, sheet_of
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


class Engaged(PublicEvent, tag="ft.engaged/1"):
    unit: Id
    target: Id
    arc: Arc | None = None

    def evolve(self, state: State) -> None:
        turn = sheet_at(state, self.unit).turn
        targets = tuple(dict.fromkeys((*turn.targets, self.target)))
        mark(
            state,
            self.unit,
            turn=turn.but(targets=targets, fired_aft=turn.fired_aft or self.arc is Arc.A),
        )

    def says(self) -> str:
        bearing = f" in its {ARC_NAMES[self.arc]} arc" if self.arc else ""
        return f"{link(self.unit)} engages {link(self.target)}{bearing}."


class Fired(UnitEvent, tag="ft.fired/1"):
    target: Id
    systems: tuple[int, ...]
    titles: tuple[str, ...]
    range_mu: str = ""

    def evolve(self, state: State) -> None:
        turn = sheet_at(state, self.unit).turn
        mark(state, self.unit, turn=turn.but(fired=turn.fired + self.systems))

    def says(self) -> str:
        distance = f", {self.range_mu} MU away" if self.range_mu else ""
        return f"{link(self.unit)} fires {series(self.titles)} at {link(self.target)}{distance}."


def opponents(state: State, ship_id: Id, target_id: Id) -> tuple[Unit, Unit]:
    (ship, battle), (target, its_battle) = fighting(state, ship_id), fighting(state, target_id)
    if ship is target:
        raise Invalid(f"{ship.name} cannot fire at itself.", field="target")
    if battle is not its_battle:
        raise Invalid(f"{target.name} is in another battle.", field="target")
    if target.kind is UnitKind.SQUADRON:
        raise Invalid(f"{target.name} is a squadron: record its fighters as hit.", field="target")
    return ship, target


def check_ready(table: Table, ship: Unit, target: Unit, weapons: Sequence[System]) -> None:
    sheet = sheet_of(ship)
    for weapon in weapons:
        if not sheet.works(weapon):
            table.forbid(ARCS, f"{weapon.title} of {ship.name} is out of action.")
        if weapon.number in sheet.turn.fired:
            table.forbid(ARCS, f"{weapon.title} of {ship.name} has already fired this turn.")
    controls = len(sheet.working(FIRE_CONTROL))
    if len({*sheet.turn.targets, target.id}) > controls:
        have = count(controls, "working fire control")
        table.forbid(ARCS, f"{ship.name} has {have}, and needs one for each target in a turn.")


def ask_bearing(table: Table, ship: Unit, target: Unit) -> str:
    prompt = f"In which arc of {ship.name} does {target.name} lie?"
    return table.choose(ARCS, "arc", ship.id, prompt, BEARINGS)


def settle_arc(table: Table, ship: Unit, bearing: str) -> Arc:
    first, _, second = bearing.partition("/")
    if not second:
        return Arc(first)
    prompt = f"The target is on a line: 1 to 3 puts it in {first}, and 4 to 6 in {second}."
    [face] = table.roll(ARCS, "Arc", [Die("line", ship.id, bearing)], prompt=prompt)
    return Arc(first if face <= 3 else second)


def check_bears(table: Table, ship: Unit, arc: Arc, weapons: Sequence[System]) -> None:
    for weapon in weapons:
        if arc not in weapon.arcs:
            table.forbid(ARCS, f"{weapon.title} does not bear on the {ARC_NAMES[arc]} arc.")
    order = sheet_of(ship).turn.order
    drive_idle = not (order and order.main_thrust)
    if (
        arc is Arc.A
        and ship.kind is UnitKind.SHIP
        and not (AFT_FIRE.of(table.state) and drive_idle)
    ):
        table.forbid(ARCS, f"{ship.name} cannot fire through its aft arc.")
