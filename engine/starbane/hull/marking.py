"""The marks that any rule can make on a control sheet, and rub out again."""

from engine.core.events import UnitEvent, Weight
from engine.core.rules import Rule
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.model.ids import Id
from engine.starbane.hull.sheets import TRACK_BOXES, Harm, sheet_of, within
from engine.starbane.ships import Ship


class StructureHit(UnitEvent, tag="starbane.structure-hit/1"):
    points: int
    """Negative for a repair."""

    def evolve(self, state: State) -> None:
        sheet = sheet_of(state.units[self.unit])
        lost = within(sheet.structure_lost + self.points, sheet.plan.structure)
        state.mark(self.unit, structure_lost=lost)

    def weight(self) -> Weight:
        return Weight.LEAD

    def figure(self) -> int:
        return -self.points

    def says(self) -> str:
        verb = "loses" if self.points > 0 else "gets back"
        return f"{link(self.unit)} {verb} {abs(self.points)} superstructure."


class PartHit(UnitEvent, tag="starbane.part-hit/1"):
    part: str
    label: str
    boxes: int
    is_gone: bool = False

    def evolve(self, state: State) -> None:
        sheet = sheet_of(state.units[self.unit])
        boxes = within(sheet.harm.get(self.part, Harm()).boxes + self.boxes, TRACK_BOXES)
        state.mark(self.unit, harm=sheet.harm | {self.part: Harm(boxes, out=True)})

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        how = (
            "beyond repair" if self.is_gone else f"with {count(self.boxes, 'box', 'boxes')} marked"
        )
        return f"{link(self.unit)} loses its {self.label}, {how}."


class PartRepaired(UnitEvent, tag="starbane.part-repaired/1"):
    part: str
    label: str
    boxes: int | None = None
    """Those that stay marked, if not all of them do."""

    def evolve(self, state: State) -> None:
        harm = dict(sheet_of(state.units[self.unit]).harm)
        before = harm.pop(self.part, Harm()).boxes
        if boxes := before if self.boxes is None else self.boxes:
            harm[self.part] = Harm(boxes)
        state.mark(self.unit, harm=harm)

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        how = "as good as new" if self.boxes == 0 else "working again"
        return f"{link(self.unit)} has its {self.label} {how}."


class CrewLost(UnitEvent, tag="starbane.crew-lost/1"):
    number: int
    """Negative when they are made up."""

    def evolve(self, state: State) -> None:
        sheet = sheet_of(state.units[self.unit])
        state.mark(self.unit, crew_lost=within(sheet.crew_lost + self.number, sheet.plan.crew))

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        change = "fewer" if self.number > 0 else "more"
        return f"{link(self.unit)} has {abs(self.number)} {change} crew at their posts."


class MarinesLost(UnitEvent, tag="starbane.marines-lost/1"):
    """Negative when they come back, or are replaced."""

    marines: int = 0
    troops: int = 0

    def evolve(self, state: State) -> None:
        sheet = sheet_of(state.units[self.unit])
        marines = within(sheet.marines_lost + self.marines, sheet.plan.marines)
        troops = within(sheet.troops_lost + self.troops, sheet.plan.troops)
        state.mark(self.unit, marines_lost=marines, troops_lost=troops)

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        changes = (
            f"{abs(number)} {'fewer' if number > 0 else 'more'} {noun}"
            for number, noun in ((self.marines, "marines"), (self.troops, "troops"))
            if number
        )
        return f"{link(self.unit)} has {series(changes)} aboard."


def lose_crew(table: Table, cited: Rule, ship: Ship, number: int) -> None:
    if number := min(number, ship.sheet.manning()[0]):
        table.emit(cited, CrewLost(ship.id, number))


def lose_marines(table: Table, cited: Rule, id: Id, marines: int, troops: int) -> None:
    if marines or troops:
        table.emit(cited, MarinesLost(id, marines, troops))
