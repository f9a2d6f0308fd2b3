"""What a hit does: the durability check, and the end of a unit."""

from engine.campaign.combat.wrecks import destroy
from engine.core.events import UnitEvent, Weight
from engine.core.questions import Die
from engine.core.rules import Rule, rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.model.units import Unit
from engine.sf3d.boats import launch
from engine.sf3d.sheets import Durability, mark_turn, sheet_of
from engine.sf3d.stowage import cargo_of

DAMAGE = rule(
    "sf3d.damage",
    "Durability",
    """A unit that is hit makes a check that depends only on its durability, the letter after its
    defence. The pilot of a unit that is destroyed rolls a fate like any other pilot. If that leaves
    the unit worth repairing, its side salvages it by holding the field, and a week in the yard puts
    it back in service.""",
    house="""On one die, durability A is destroyed on a 6, B on 5 or more and C on 4 or more. A unit
    that survives is stunned: it can neither thrust nor fire in the next turn. What a boat carries
    is thrown clear when the boat is destroyed.""",
)
DESTROYED_ON = {
    letter: DAMAGE.figure(
        f"destroyed-{letter.lower()}", face, f"Durability {letter} is destroyed on", least=1, most=6
    )
    for letter, face in ((Durability.A, 6), (Durability.B, 5), (Durability.C, 4))
}
CARGO_SURVIVES = DAMAGE.switch("cargo-survives", True, "Cargo is thrown clear of a destroyed boat")


class Stunned(UnitEvent, tag="sf3d.stunned/1"):
    def evolve(self, state: State) -> None:
        mark_turn(state, self.unit, stunned_next=True)

    def says(self) -> str:
        return f"{link(self.unit)} holds together, and is stunned for the next turn."


class Wrecked(UnitEvent, tag="sf3d.wrecked/1"):
    def evolve(self, state: State) -> None:
        state.mark(self.unit, wrecked=True)

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        return f"The sheet of {link(self.unit)} is crossed through."


def check_durability(table: Table, unit: Unit) -> list[Unit]:
    """Says what was destroyed."""
    state, durability = table.state, sheet_of(unit).plan.durability
    needs = DESTROYED_ON[durability].of(state)
    die = Die(table.fresh_key(f"durability:{unit.id}"), unit.id, needs=needs)
    prompt = f"{unit.name} has durability {durability}, and is destroyed on {needs} or more."
    if table.roll(DAMAGE, "Durability", [die], prompt=prompt)[0] < needs:
        table.emit(DAMAGE, Stunned(unit.id))
        return []
    lost = [*([] if CARGO_SURVIVES.of(state) else cargo_of(state, unit)), unit]
    for each in lost:
        wreck(table, DAMAGE, each)
        destroy(table, DAMAGE, each)
    return lost


def wreck(table: Table, rule: Rule, unit: Unit) -> None:
    table.emit(rule, Wrecked(unit.id))
    if cargo := cargo_of(table.state, unit):
        launch(table, unit, cargo, from_wreck=True)
