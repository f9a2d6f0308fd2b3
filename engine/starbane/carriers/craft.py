"""Attack craft between battles: where they are kept, and their two days of fuel."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from engine.campaign.calendar import DATES_DUE, DAY_BEGINS
from engine.campaign.map.whereabouts import in_one_place, in_transit
from engine.campaign.supply.fuel import Stranded, UnderWayAgain
from engine.campaign.units import Based, carried_by, check_not_fighting, in_hand, units_at_home
from engine.core.commands import Command
from engine.core.events import UnitEvent
from engine.core.fields import Given, pick
from engine.core.refusals import Invalid
from engine.core.rules import Objection, rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.model.ids import Id, Kind
from engine.model.seats import Role
from engine.model.units import Unit, UnitStatus
from engine.starbane.design.plans import Duty
from engine.starbane.hull.sheets import CRAFT_FUEL_DAYS, ControlSheet, sheet_of, within
from engine.starbane.ships import Ship

CRAFT = rule(
    "starbane.craft",
    "Attack craft",
    """An attack craft is of class I to III, can land, and is designed as one. It has a crew of one
    for each class, who are named people, and a quarter more superstructure: 1, 2, 5 and 6 become 2,
    3, 6 and 8. It carries 2 SCU at most, and no robots, disrupter, secondary sensors, Q shields,
    mine adapter or distortion field. A class I craft can take the place of a large shuttle.

    It has fuel for two days, and only a flight bay can refuel it. After two days of the calendar
    outside one it is stranded. A freighter can carry it as cargo, but not launch it.""",
    house="""A hit on its superstructure makes one of its crew roll a grade of injury, unless they
    are the last one fit. As cargo it takes 1 SCU for each 50 tonnes, and uses no fuel.""",
)
RECOVER = rule(
    "starbane.bay.recover",
    "Recovering craft",
    """A bay recovers up to four craft in a phase, but none in a phase when it launches, nor while
    the carrier's deflectors are up. A craft has to end its move in the carrier's hex, heading
    opposite to any way that it could launch, and cannot launch and land in one turn. It is
    refuelled.

    Inside, its crew can make repairs as usual. In place of its own repair, the carrier can give up
    to four craft one more try each. A craft's own carrier can replace its lost crew, from the
    carrier's own.""",
    house="""When a battle is closed, craft that are still out land in any friendly bay with room,
    even if its ship has left the table. A week later the bay has made good all their damage, but
    not their spent projectors.""",
)
TONNES_AN_SCU = 50


class DayFlown(UnitEvent, tag="starbane.day-flown/1"):
    left: int

    def evolve(self, state: State) -> None:
        flown = sheet_of(state.units[self.unit]).days_flown
        state.mark(self.unit, days_flown=within(flown + 1, CRAFT_FUEL_DAYS))

    def says(self) -> str:
        return f"{link(self.unit)} has {count(self.left, 'day')} of fuel left."


class Refuelled(UnitEvent, tag="starbane.refuelled/1"):
    def evolve(self, state: State) -> None:
        state.mark(self.unit, days_flown=0)

    def says(self) -> str:
        return f"{link(self.unit)} is refuelled."


def is_craft(unit: Unit) -> bool:
    return isinstance(unit.sheet, ControlSheet) and unit.sheet.plan.is_craft


def refuel(table: Table, craft: Ship) -> None:
    if craft.sheet.days_flown:
        table.emit(RECOVER, Refuelled(craft.id))
    if craft.unit.status is UnitStatus.STRANDED:
        table.emit(CRAFT, UnderWayAgain(craft.id))


def _loose(state: State) -> list[Ship]:
    units = (each for each in state.units.values() if each.status is UnitStatus.ACTIVE)
    return [
        Ship(each.id, state)
        for each in units
        if is_craft(each) and not (each.carrier or each.battle)
    ]


@DATES_DUE.add
def _days_in_flight(state: State) -> list[int]:
    return [state.campaign.day + 1] if _loose(state) else []


@DAY_BEGINS.add
def _burn_a_day(table: Table) -> None:
    for craft in _loose(table.state):
        if left := craft.sheet.fuel_days:
            table.emit(CRAFT, DayFlown(craft.id, left - 1))
        if left <= 1:
            table.emit(CRAFT, Stranded(craft.id))


def kept_in(carrier: Ship, bay: int | None) -> list[Ship]:
    """The craft that belong in a bay, or with None in the hold."""
    own = (each for each in carried_by(carrier.state, carrier.id) if each.bay == bay)
    return [Ship(each.id, carrier.state) for each in own if each.in_hand and is_craft(each)]


def against_holding(carrier: Ship, bay: int, craft: Sequence[Ship]) -> Iterator[Objection]:
    """`craft` is all that would be in the bay."""
    if not 1 <= bay <= len(carrier.plan.bays):
        raise Invalid(f"{carrier.name} has no flight bay {bay}.", field="bay")
    if bay in carrier.sheet.bays_lost:
        yield RECOVER, f"Bay {bay} of {carrier.name} is out."
    if carrier.plan.duty is Duty.CARRIER:
        room, tonnes = carrier.plan.bays[bay - 1].tonnes, sum(each.plan.tonnes for each in craft)
        if tonnes > room:
            yield RECOVER, f"Bay {bay} of {carrier.name} holds {room:,} tonnes, not {tonnes:,}."
    elif any(each.plan.size > 1 for each in craft):
        yield CRAFT, f"{carrier.name} is no carrier, and can take only class I craft."
    elif len(craft) > (berths := carrier.plan.shuttles.large_berths):
        yield CRAFT, f"{carrier.name} has berths for {count(berths, 'large shuttle')} or craft."


def bay_with_room(carrier: Ship, craft: Ship) -> int | None:
    def fits(bay: int) -> bool:
        return not any(against_holding(carrier, bay, list({*kept_in(carrier, bay), craft})))

    return next(filter(fits, carrier.sheet.bays()), None)


def _craft_at_home(state: State, given: Given) -> list[Unit]:
    return [unit for unit in units_at_home(state, given) if is_craft(unit)]


def _hosts(state: State, given: Given) -> list[Unit]:
    return [
        unit
        for unit in units_at_home(state, given)
        if unit.faction in state.owners(given.get("unit", "")) and not is_craft(unit)
        if isinstance(unit.sheet, ControlSheet) and (unit.sheet.bays() or unit.sheet.plan.cargo_scu)
    ]


class Stow(Command, tag="starbane.stow/1"):
    """Put an attack craft in a flight bay, which refuels it, or in a hold, or unload it."""

    title = "Stow or unload"
    role = Role.PLAYER

    unit: Annotated[Id, pick("Craft", Kind.UNIT, _craft_at_home)]
    carrier: Annotated[Id | None, pick("Aboard", Kind.UNIT, _hosts, "None unloads it.")] = None
    bay: Annotated[
        Annotated[int, Meta(ge=1, le=99)] | None,
        Meta(description="By default, the first with room."),
    ] = None
    as_cargo: bool = False

    def decide(self, table: Table) -> None:
        state = table.state
        check_not_fighting(unit := in_hand(state, self.unit))
        if not is_craft(unit):
            raise Invalid(f"{unit.name} is not an attack craft.", rule=CRAFT.id)
        if not self.carrier:
            if in_transit(state, unit):
                table.forbid(CRAFT, f"{unit.name} cannot be unloaded in transit.")
            if unit.carrier:
                table.emit(CRAFT, Based(unit.id, None))
            return
        check_not_fighting(host := in_hand(state, self.carrier))
        if host.faction != unit.faction or is_craft(host):
            raise Invalid(f"{host.name} is not a friendly ship or station.", field="carrier")
        on_the_map = unit.place or in_transit(state, unit)
        if on_the_map and not in_one_place(state, unit, host):
            table.forbid(CRAFT, f"{unit.name} and {host.name} are not in one place.")
        craft, carrier = Ship(unit.id, state), Ship(host.id, state)
        if self.as_cargo:
            self._load(table, craft, carrier)
            return
        if not carrier.plan.bays:
            raise Invalid(f"{host.name} has no flight bay.", field="as_cargo", rule=CRAFT.id)
        bay = self.bay or bay_with_room(carrier, craft) or 1
        table.heed(against_holding(carrier, bay, list({*kept_in(carrier, bay), craft})))
        table.emit(CRAFT, Based(craft.id, carrier.id, bay))
        refuel(table, craft)

    def _load(self, table: Table, craft: Ship, carrier: Ship) -> None:
        tonnes = sum(each.plan.tonnes for each in {*kept_in(carrier, None), craft})
        if (scu := -(-tonnes // TONNES_AN_SCU)) > (room := carrier.plan.cargo_scu):
            table.forbid(CRAFT, f"That takes {scu} SCU, and {carrier.name} has {room}.")
        table.emit(CRAFT, Based(craft.id, carrier.id))
