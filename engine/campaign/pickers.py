"""The lists that commands offer for their fields."""

from collections.abc import Iterable
from typing import Annotated

from engine.core.fields import Given, pick
from engine.core.state import State
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.people import Person, Standing
from engine.model.places import Location
from engine.model.seats import Faction
from engine.model.units import IN_SERVICE, Unit


def factions(state: State, given: Given) -> Iterable[Faction]:
    return state.factions.values()


def units_in_service(state: State, given: Given) -> list[Unit]:
    return [unit for unit in state.units.values() if unit.in_service]


def units_in_hand(state: State, given: Given) -> list[Unit]:
    return [unit for unit in state.units.values() if unit.in_hand]


def places(state: State, given: Given) -> Iterable[Location]:
    return state.places.values()


def open_battles(state: State, given: Given) -> list[Battle]:
    return [battle for battle in state.battles.values() if not battle.closed]


def units_fighting(state: State, given: Given) -> list[Unit]:
    return [unit for battle in open_battles(state, given) for unit in on_table(state, battle)]


def people_present(state: State, given: Given) -> list[Person]:
    return state.people_who_are(Standing.PRESENT)


def on_table(state: State, battle: Battle) -> list[Unit]:
    units = map(state.units.__getitem__, battle.units)
    return [unit for unit in units if unit.status in IN_SERVICE and unit.id not in battle.withdrawn]


def names_on_table(state: State, battle: Battle, faction: Id) -> dict[Id, str]:
    """What orders can name, in a family whose sides all see the same units."""
    return {unit.id: unit.name for unit in on_table(state, battle)}


FactionId = Annotated[Id, pick("Faction", Kind.FACTION, factions)]
UnitId = Annotated[Id, pick("Unit", Kind.UNIT, units_in_hand)]
BattleId = Annotated[Id, pick("Battle", Kind.BATTLE, open_battles)]
PersonId = Annotated[Id, pick("Person", Kind.PERSON, people_present)]
PlaceId = Annotated[Id, pick("Place", Kind.PLACE, places)]
