"""Ranges and bearings: measured in a plotted battle, and asked for at a real table."""

from collections.abc import Iterable

from engine.campaign.pickers import on_table
from engine.core.commands import is_plotted
from engine.core.events import SeenEvent, Weight
from engine.core.questions import Option
from engine.core.refusals import Invalid
from engine.core.rules import Rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.contacts import Contact, in_sight, name_for, side_of, sort_of
from engine.full_thrust.helm.positions import Helm
from engine.full_thrust.markers import Marker
from engine.full_thrust.ships.sheets import ShipSheet
from engine.full_thrust.turn.logbooks import battle_of
from engine.geometry.plane import Point
from engine.model.ids import Id
from engine.model.units import Unit, UnitStatus

YES_OR_NO = (Option("yes", "Yes"), Option("no", "No"))


def helm_of(state: State, id: Id) -> Helm | None:
    position = getattr(state.find(id), "position", None)
    return position if isinstance(position, Helm) else None


def helm_at(state: State, id: Id) -> Helm:
    if helm := helm_of(state, id):
        return helm
    raise Invalid("It is not on the table.")


def gap(state: State, one: Id, other: Id) -> int:
    return helm_at(state, one).at.distance_to(helm_at(state, other).at)


def measure(table: Table, rule: Rule, own: Id, other: Id, key: str = "range") -> int:
    state = table.state
    if is_plotted(state, table.battle):
        return gap(state, own, other)
    name = name_for(state, state.owners(own)[0], other)
    prompt = f"How far is it from {state.name_of(own)} to {name}, in MU?"
    return table.measure(rule, table.fresh_key(key), own, prompt)


def confirm(table: Table, rule: Rule, key: str, about: Id, prompt: str) -> bool:
    """For what only the real table can tell."""
    return table.choose(rule, table.fresh_key(key), about, prompt, YES_OR_NO) == "yes"


def placed(state: State, battle: Id) -> list[Unit]:
    """The units in service that have a place on a plotted table."""
    return [unit for unit in on_table(state, state.battles[battle]) if unit.position]


def ships_placed(state: State, battle: Id) -> list[Unit]:
    return [unit for unit in placed(state, battle) if not unit.craft]


def hulks(state: State, battle: Id) -> list[Unit]:
    found = state.battles[battle]
    units = (state.units[id] for id in found.units if id not in found.withdrawn)
    return [
        unit
        for unit in units
        if unit.status is UnitStatus.HULK and (unit.position or not found.plotted)
    ]


def within(state: State, units: Iterable[Unit], point: Point, reach: int) -> list[Unit]:
    """Nearest first."""
    ranges = [(helm_at(state, unit.id).at.distance_to(point), unit) for unit in units]
    return [
        unit for distance, unit in sorted(ranges, key=lambda pair: pair[0]) if distance <= reach
    ]


def enemies_seen(state: State, own: Unit, *sorts: str) -> list[Id]:
    """Those that a plotted unit could choose as a target, nearest first, as its side knows them."""
    here = helm_at(state, own.id).at
    found = [
        (helm.at.distance_to(here), thing.id)
        for thing in in_sight(state, battle_of(state, own.id), own.faction)
        if side_of(thing) not in (own.faction, None) and sort_of(thing) in sorts
        if _is_fighting(thing) and (helm := helm_of(state, thing.id))
    ]
    return [id for _, id in sorted(found, key=lambda pair: pair[0])]


def _is_fighting(thing: Unit | Marker | Contact) -> bool:
    if isinstance(thing, Contact):
        return bool(thing.band and not thing.fate)
    return isinstance(thing, Marker) or thing.in_service


class Moved(SeenEvent, tag="ft.moved/1"):
    position: Helm | None
    how: str = "moves to"

    def evolve(self, state: State) -> None:
        state.change(self.unit, position=self.position)
        if self.position and isinstance(state.units[self.unit].sheet, ShipSheet):
            state.mark(self.unit, speed=self.position.speed)

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        return f"{link(self.unit)} {self.how}{f' {self.position}' if self.position else ''}."
