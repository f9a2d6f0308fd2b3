"""The lists of ships and systems that Full Thrust commands offer."""

from collections.abc import Callable, Iterable
from typing import Annotated

from engine.campaign.pickers import on_table, units_fighting
from engine.core.fields import Given, Picker, pick
from engine.core.questions import Option
from engine.core.state import State
from engine.full_thrust.sheets import ShipSheet, System
from engine.model.ids import Id, Kind
from engine.model.units import Unit, UnitKind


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


def targets(state: State, given: Given) -> list[Unit]:
    ship = state.units.get(given.get("ship", ""))
    if not ship or not ship.battle:
        return []
    others = on_table(state, state.battles[ship.battle])
    ships = [unit for unit in others if unit is not ship and unit.kind is not UnitKind.SQUADRON]
    return sorted(ships, key=lambda unit: unit.faction == ship.faction)


ships_fighting = ships_where(lambda sheet: True)
ShipId = Annotated[Id, pick("Ship", Kind.UNIT, ships_fighting)]
TargetId = Annotated[Id, pick("Target", Kind.UNIT, targets)]
