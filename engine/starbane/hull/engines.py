"""Where power comes from: warp and impulse engines, and reactors."""

from engine.core.events import UnitEvent
from engine.core.rules import Rule, rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.starbane.hull.sheets import Drive, sheet_of, within
from engine.starbane.ships import Ship
from engine.starbane.turn.actions import d10

WARP = rule(
    "starbane.engine.warp",
    "Warp engines",
    """A ship has one, two or four warp engines, never three. When a side of a quad mount is hit, a
    die picks the engine: 1 to 5 the lower, 6 to 10 the upper. Once an engine is dead, the one
    across from it still gives power, but none for movement, and the ship moves as a tandem.""",
    house="A location roll of 4 hits the port side, 5 the starboard and 6 the impulse engine.",
)
IMPULSE = rule(
    "starbane.engine.impulse",
    "Impulse engines",
    """A ship that never leaves its system, such as a monitor, has two impulse engines of one type
    and no warp engine. They give it both power and movement, and their IER stands as its WER. On
    the campaign map it needs a tow or a gate.""",
)
REACTOR = rule(
    "starbane.reactor",
    "Power reactors",
    """A military vessel can carry two reactors of one type, and a civilian one none. Their power
    cannot go to movement.

    Divide the superstructure by one more than the number of reactors, and round up. A reactor is
    destroyed at each multiple of that in damage: with 29 points and two reactors, at 10 and 20. No
    repair brings it back.""",
)
LOWER_UP_TO = 5


class EngineHit(UnitEvent, tag="starbane.engine-hit/1"):
    engine: str
    label: str
    points: int
    """Negative for a repair."""

    def evolve(self, state: State) -> None:
        sheet = sheet_of(state.units[self.unit])
        lost = {
            drive.key: within(
                drive.lost + self.points * (drive.key == self.engine), drive.engine.power
            )
            for drive in sheet.drives
        }
        state.mark(self.unit, engines_lost={key: each for key, each in lost.items() if each})

    def says(self) -> str:
        verb = "loses" if self.points > 0 else "gets back"
        return f"The {self.label} of {link(self.unit)} {verb} {abs(self.points)} power."


class EngineIdled(UnitEvent, tag="starbane.engine-idled/1"):
    label: str

    def says(self) -> str:
        return f"{link(self.unit)} takes its {self.label} out of drive: it gives only power now."


class ReactorsLost(UnitEvent, tag="starbane.reactors-lost/1"):
    number: int
    """Negative only when a referee puts a mistake right."""

    def evolve(self, state: State) -> None:
        sheet = sheet_of(state.units[self.unit])
        lost = within(sheet.reactors_lost + self.number, len(sheet.plan.reactors))
        state.mark(self.unit, reactors_lost=lost)

    def says(self) -> str:
        if self.number < 0:
            return f"{link(self.unit)} is given back {count(-self.number, 'reactor')}."
        return f"{link(self.unit)} loses {count(self.number, 'reactor')} for good."


def engine_struck(table: Table, ship: Ship, side: str) -> Drive | None:
    """`side` is port, starboard or impulse. A ship that lacks one kind is hit in the other."""
    drives = ship.sheet.drives
    pool = [each for each in drives if each.is_warp != (side == "impulse")] or drives
    pool = [each for each in pool if side in each.key] or pool
    if len(pool) == 2 and pool[0].key.endswith("upper"):
        prompt = f"Which {side} engine of {ship.name}? 1 to 5 is the lower, 6 to 10 the upper."
        return pool[d10(table, WARP, "Upper or lower", ship.id, prompt) <= LOWER_UP_TO]
    return max(pool, key=lambda drive: drive.left, default=None)


def damage_engine(
    table: Table, ship: Ship, drive: Drive, points: int, cited: Rule | None = None
) -> None:
    idle = {each.key for each in ship.sheet.idled}
    hit = EngineHit(ship.id, drive.key, drive.label, min(points, drive.left))
    table.emit(cited or (WARP if drive.is_warp else IMPULSE), hit)
    for each in ship.sheet.idled:
        if each.key not in idle:
            table.emit(WARP, EngineIdled(ship.id, each.label))


def check_reactors(table: Table, ship: Ship) -> None:
    due = sum(ship.sheet.structure_lost >= at for at in ship.plan.reactor_losses)
    if due > ship.sheet.reactors_lost:
        table.emit(REACTOR, ReactorsLost(ship.id, due - ship.sheet.reactors_lost))
