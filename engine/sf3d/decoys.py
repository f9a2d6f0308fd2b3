"""Clouds of decoys, and the cover that they give."""

from collections.abc import Collection

from engine.campaign.pickers import on_table
from engine.core.events import SeenEvent, Weight
from engine.core.questions import Modifier, Option
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.model.battles import Battle
from engine.model.ids import Id
from engine.model.units import Unit
from engine.sf3d.stowage import berth_of, berths, note
from engine.sf3d.vectors import flight_of

DECOYS = rule(
    "sf3d.decoy",
    "Decoys",
    """An opened pod of decoys becomes a cloud, which keeps the pod's velocity and cannot be
    destroyed. It shields the units that are released in the same turn, from the same boat or from
    boats in one hex with one velocity. Fire at them is at −3 for as long as they drift with it and
    use no thrusters, weapons or equipment.

    Any other unit that ends its move in the cloud's hex, of either side, is fired on at −1. So is a
    shielded unit that has given itself away, while it stays in the hex.""",
    house="""Only the direction and speed of travel have to match, not the facing. The two penalties
    do not add up, nor do two clouds. The −3 is never regained. Decoys are used up, and are replaced
    like ammunition.""",
)
SHIELDED = Modifier("drifting among decoys", -3)
IN_CLOUD = Modifier("in a decoy cloud", -1)


class CloudReleased(SeenEvent, tag="sf3d.cloud-released/1"):
    turn: int

    def evolve(self, state: State) -> None:
        note(state, self.unit, freed_on=self.turn, is_cloud=True)
        state.mark(self.unit, decoys_spent=True)

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        return f"{link(self.unit)} bursts into a cloud of decoys."


class Shielded(SeenEvent, tag="sf3d.shielded/1"):
    cloud: Id

    def evolve(self, state: State) -> None:
        note(state, self.unit, shielded_by=self.cloud)

    def says(self) -> str:
        return f"{link(self.unit)} hides among the decoys of {link(self.cloud)}."


class CoverBroken(SeenEvent, tag="sf3d.cover-broken/1"):
    def evolve(self, state: State) -> None:
        note(state, self.unit, shielded_by=None)

    def says(self) -> str:
        return f"{link(self.unit)} no longer passes for a decoy."


def is_cloud(state: State, unit: Unit) -> bool:
    berth = berth_of(state, unit)
    return bool(berth and berth.is_cloud)


def clouds(state: State, battle: Battle) -> list[Unit]:
    return [unit for unit in on_table(state, battle) if is_cloud(state, unit)]


def is_shielded(state: State, unit: Unit) -> bool:
    berth = berth_of(state, unit)
    if not (unit.battle and berth and berth.shielded_by):
        return False
    return berth.shielded_by not in state.battles[unit.battle].withdrawn


def shares_hex_with_cloud(state: State, battle: Battle, unit: Unit) -> bool:
    return any(flight_of(cloud).at == flight_of(unit).at for cloud in clouds(state, battle))


def cover(state: State, unit: Unit, *, in_cloud: bool) -> tuple[Modifier, ...]:
    return (SHIELDED,) if is_shielded(state, unit) else (IN_CLOUD,) * in_cloud


def break_cover(table: Table, unit: Unit) -> None:
    if is_shielded(table.state, unit):
        table.emit(DECOYS, CoverBroken(unit.id))


def shield(table: Table, id: Id, newly_freed: Collection[Id]) -> None:
    """Pairs the units and the decoys of this turn, whichever of them was entered first."""
    state, battle = table.state, table.state.battles[id]
    ids = [id for id, berth in berths(state, id).items() if berth.freed_on == battle.turn]
    freed = [unit for unit in on_table(state, battle) if unit.id in ids]
    for cloud in (each for each in freed if is_cloud(state, each)):
        for unit in (each for each in freed if not is_cloud(state, each)):
            is_new = unit.id in newly_freed or cloud.id in newly_freed
            if is_new and not is_shielded(state, unit) and _go_together(table, battle, unit, cloud):
                table.emit(DECOYS, Shielded(unit.id, cloud.id))


def _go_together(table: Table, battle: Battle, unit: Unit, cloud: Unit) -> bool:
    one, other = (berths(table.state, battle.id)[each.id] for each in (unit, cloud))
    same_boat, same_turn = one.boat == other.boat, one.launched_on == other.launched_on
    if unit.faction != cloud.faction or not (same_boat or same_turn):
        return False
    if battle.plotted:
        return flight_of(unit).drifts_with(flight_of(cloud))
    if same_boat and same_turn:
        return True
    prompt = f"Is {unit.name} in the same hex as {cloud.name}, with the same velocity?"
    options = [Option("no", "No"), Option("yes", "Yes")]
    return table.choose(DECOYS, f"with:{unit.id}:{cloud.id}", unit.id, prompt, options) == "yes"
