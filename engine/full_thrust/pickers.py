"""The lists of ships, systems and targets that Full Thrust commands offer."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated

from engine.campaign.combat.battles import fighting
from engine.campaign.pickers import units_fighting
from engine.core.commands import Command
from engine.core.fields import Given, Picker, pick
from engine.core.questions import Option
from engine.core.state import State
from engine.full_thrust.contacts import Contact, in_sight, side_of, sort_of
from engine.full_thrust.markers import Marker
from engine.full_thrust.ships.sheets import ShipSheet, System, sheet_of
from engine.full_thrust.turn.sequence import at_table
from engine.model.ids import Id, Kind
from engine.model.seats import Role
from engine.model.units import Unit, UnitKind

ANY_TARGET = Kind.UNIT + Kind.COMPONENT
SHIP_SORTS = (UnitKind.SHIP, UnitKind.STATION, "")
"""A blip at a real table is of no known sort until it is sensed."""


class TableCommand(Command):
    """Records a moment of play at a real table, and asks for its dice and ranges."""

    role = Role.PLAYER
    rolls = True
    at_table = True


def unit_at_table(state: State, id: Id) -> Unit:
    unit, battle = fighting(state, id)
    at_table(state, battle.id)
    return unit


def ship_at_table(state: State, id: Id) -> Unit:
    sheet_of(ship := unit_at_table(state, id))
    return ship


def ships_where(test: Callable[[ShipSheet], object]) -> Callable[[State, Given], list[Unit]]:
    def picker(state: State, given: Given) -> list[Unit]:
        fighting = units_fighting(state, given)
        return [unit for unit in fighting if isinstance(unit.sheet, ShipSheet) and test(unit.sheet)]

    return picker


def systems_from(choose: Callable[[ShipSheet], Iterable[System]]) -> Picker:
    def picker(state: State, given: Given) -> list[Option]:
        ship = state.units.get(given.get("ship", ""))
        if not ship or not isinstance(ship.sheet, ShipSheet):
            return []
        return [Option(str(each.number), describe(each)) for each in choose(ship.sheet)]

    return picker


def describe(system: System) -> str:
    arcs = "all round" if len(system.arcs) == 6 else " ".join(system.arcs)
    return f"#{system.number} {system.label}" + (f" ({arcs})" if arcs else "")


def things_seen(*sorts: str, friends: bool | None = None) -> Picker:
    """What the side of a command's subject knows to be there, enemies first."""

    def picker(state: State, given: Given) -> Iterator[Option]:
        own = state.find(given.get("ship") or given.get("squadron") or given.get("marker", ""))
        if not isinstance(own, Unit | Marker) or not own.battle or not own.faction:
            return
        for friendly in (False, True) if friends is None else (friends,):
            for thing in in_sight(state, state.battles[own.battle], own.faction):
                side = side_of(thing)
                if (
                    (side == own.faction) == friendly
                    and sort_of(thing) in sorts
                    and thing is not own
                ):
                    yield Option(thing.id, _label(thing), state.name_of(side or "") or "")

    return picker


def _label(thing: Unit | Marker | Contact) -> str:
    detail = thing.description if isinstance(thing, Contact) else getattr(thing, "type", "")
    return f"{thing.name} ({detail})" if detail and detail != thing.name else thing.name


targets = things_seen(*SHIP_SORTS)
ships_fighting = ships_where(lambda sheet: True)
ShipId = Annotated[Id, pick("Ship", Kind.UNIT, ships_fighting)]
TargetId = Annotated[Id, pick("Target", ANY_TARGET, targets)]
