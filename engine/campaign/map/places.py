"""Drawing the map: places, routes, who holds what, and where units start."""

from collections.abc import Iterable
from math import isqrt
from typing import Annotated, Any

from msgspec import Meta

from engine.campaign.map.whereabouts import MAP_ON, TRANSIT
from engine.campaign.pickers import PlaceId, factions, places
from engine.campaign.supply.economy import (
    ECONOMY,
    MOST,
    ResourceId,
    check_economy,
    currency,
    sum_in,
)
from engine.campaign.units import (
    carried_by,
    check_not_carried,
    check_not_fighting,
    in_hand,
    units_at_home,
)
from engine.core.commands import Command
from engine.core.events import Event, PublicEvent, Weight
from engine.core.fields import Given, Name, pick
from engine.core.refusals import Invalid
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.model.ids import Id, Kind
from engine.model.places import Location, Route
from engine.model.seats import Audience
from engine.model.units import Unit

Coordinate = Annotated[int, Meta(ge=0, le=100)]
Holder = Annotated[Id | None, pick("Held by", Kind.FACTION, factions)]
Days = Annotated[int, Meta(title="Days to travel", ge=1, le=366)]
Fuel = Annotated[int, Meta(title="Fuel for each ship", ge=0, le=9999)]
Income = Annotated[int, Meta(title="Income each turn", ge=0, le=MOST)]


class Charted(PublicEvent, tag="place.charted/1"):
    place: Id
    name: str
    x: int
    y: int

    def evolve(self, state: State) -> None:
        known = state.places.get(self.place) or Location(self.place, "", 0, 0)
        state.places[self.place] = known.but(name=self.name, x=self.x, y=self.y)

    def says(self) -> str:
        return f"{link(self.place)} is marked on the map."


class PlaceTaken(PublicEvent, tag="place.taken/1"):
    place: Id
    holder: Id | None

    def evolve(self, state: State) -> None:
        state.change(self.place, holder=self.holder)

    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return f"{link(self.holder) if self.holder else 'Nobody'} now holds {link(self.place)}."


class IncomeSet(PublicEvent, tag="place.income-set/1"):
    place: Id
    resource: Id
    amount: int

    def evolve(self, state: State) -> None:
        income = state.places[self.place].income | {self.resource: self.amount}
        state.change(self.place, income={id: amount for id, amount in income.items() if amount})

    def says(self) -> str:
        return f"{link(self.place)} yields {sum_in(self.amount, link(self.resource))} a turn."


class RouteCharted(PublicEvent, tag="route.charted/1"):
    route: Route

    def evolve(self, state: State) -> None:
        state.routes[self.route.id] = self.route

    def says(self) -> str:
        route = self.route
        cost = f"{count(route.days, 'day')} and {route.fuel} fuel"
        return (
            f"A {'gate' if route.gate else 'route'} joins {series(map(link, route.ends))}: {cost}."
        )


class RouteClosed(PublicEvent, tag="route.closed/1"):
    route: Id
    ends: tuple[Id, ...]

    def evolve(self, state: State) -> None:
        del state.routes[self.route]

    def says(self) -> str:
        return f"The route between {series(map(link, self.ends))} is closed."


class Deployed(Event, tag="unit.deployed/1"):
    units: tuple[Id, ...]
    place: Id

    def evolve(self, state: State) -> None:
        units, day = state.units, state.campaign.day
        for id in self.units:
            units[id] = units[id].but(place=self.place, force=None, dock=None, idle_since_day=day)

    def witnesses(self, state: State) -> Audience:
        return state.trackers(self.units[0])

    def says(self) -> str:
        verb = "is" if len(self.units) == 1 else "are"
        return f"{series(map(link, self.units))} {verb} at {link(self.place)}."


def check_map(state: State) -> None:
    if not MAP_ON.of(state):
        raise Invalid("The map is switched off in this campaign's settings.")


def with_squadrons(state: State, units: Iterable[Unit]) -> tuple[Id, ...]:
    carried = (each for unit in units for each in (unit, *carried_by(state, unit.id)))
    return tuple(dict.fromkeys(each.id for each in carried))


def hand_over(table: Table, place: Id, holder: Id | None) -> None:
    if table.state.place(place).holder != holder:
        table.emit(TRANSIT, PlaceTaken(place, holder))


def _chart_route(table: Table, ends: tuple[Id, Id], days: int, fuel: int, *, gate: bool) -> None:
    state = table.state
    if ends[0] == ends[1]:
        raise Invalid("A route needs two different places.", field="to")
    same = (route.id for route in state.routes.values() if set(route.ends) == set(ends))
    id = next(same, None) or table.new_id(Kind.ROUTE)
    name = " to ".join(state.place(end).name for end in ends)
    table.emit(TRANSIT, RouteCharted(Route(id, name, ends, days, fuel, gate)))


def _open_space(state: State) -> tuple[int, int]:
    """The spot on a coarse grid that is farthest from every place."""

    def room(spot: tuple[int, int]) -> int:
        gaps = ((each.x - spot[0]) ** 2 + (each.y - spot[1]) ** 2 for each in state.places.values())
        return isqrt(min(gaps))

    grid = [(x, y) for x in range(10, 100, 10) for y in range(10, 100, 10)]
    return max(grid, key=room) if state.places else (50, 50)


def _check_name_is_free(state: State, name: str, keeper: Id | None = None) -> None:
    if any(place.name == name and place.id != keeper for place in state.places.values()):
        raise Invalid(f"There is already a place called {name}.", field="name")


class AddPlace(Command, tag="place.add/1"):
    """Mark a system, a planet or a point in space on the map."""

    title = "Add a place"

    name: Name
    x: Annotated[Coordinate | None, Meta(title="Across, 0 to 100")] = None
    y: Annotated[Coordinate | None, Meta(title="Down, 0 to 100")] = None
    holder: Holder = None
    income: Annotated[Income, Meta(description="In the campaign's first resource.")] = 0
    joins: Annotated[tuple[Id, ...], pick("Routes to", Kind.PLACE, places)] = ()
    days: Days = 7
    fuel: Fuel = 0

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        return dict(zip("xy", _open_space(state), strict=True))

    def decide(self, table: Table) -> None:
        state = table.state
        check_map(state)
        _check_name_is_free(state, self.name)
        id, (x, y) = table.new_id(Kind.PLACE), _open_space(state)
        x, y = x if self.x is None else self.x, y if self.y is None else self.y
        table.emit(TRANSIT, Charted(id, self.name, x, y))
        hand_over(table, id, self.holder and state.faction(self.holder).id)
        if self.income:
            if not (resource := currency(state)):
                raise Invalid("Add a resource before giving a place an income.", field="income")
            table.emit(ECONOMY, IncomeSet(id, resource, self.income))
        for other in dict.fromkeys(self.joins):
            _chart_route(table, (other, id), self.days, self.fuel, gate=False)


class ChangePlace(Command, tag="place.change/1"):
    """Rename a place, move it on the map, or say who holds it."""

    title = "Change"

    place: PlaceId
    name: Name
    x: Annotated[Coordinate, Meta(title="Across, 0 to 100")]
    y: Annotated[Coordinate, Meta(title="Down, 0 to 100")]
    holder: Holder = None

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        place = state.place(given["place"])
        return {"name": place.name, "x": place.x, "y": place.y, "holder": place.holder}

    def decide(self, table: Table) -> None:
        place = table.state.place(self.place)
        _check_name_is_free(table.state, self.name, place.id)
        if (self.name, self.x, self.y) != (place.name, place.x, place.y):
            table.emit(TRANSIT, Charted(place.id, self.name, self.x, self.y))
        hand_over(table, place.id, self.holder and table.state.faction(self.holder).id)


class SetIncome(Command, tag="place.income/1"):
    """Say what a place pays its holder at the end of each campaign turn."""

    title = "Set its income"

    place: PlaceId
    resource: ResourceId
    amount: Income

    def decide(self, table: Table) -> None:
        check_economy(table.state, self.resource)
        table.emit(ECONOMY, IncomeSet(table.state.place(self.place).id, self.resource, self.amount))


def other_places(state: State, given: Given) -> list[Location]:
    return [place for place in state.places.values() if place.id != given.get("place")]


class AddRoute(Command, tag="route.add/1"):
    """Join two places, both ways, or change the route that joins them."""

    title = "Add a route"

    place: PlaceId
    to: Annotated[Id, pick("To", Kind.PLACE, other_places)]
    days: Days = 7
    fuel: Fuel = 0
    gate: Annotated[bool, Meta(title="It has a gate, so no FTL drive is needed")] = False

    def decide(self, table: Table) -> None:
        check_map(table.state)
        _chart_route(table, (self.place, self.to), self.days, self.fuel, gate=self.gate)


def routes(state: State, given: Given) -> Iterable[Route]:
    return state.routes.values()


class CloseRoute(Command, tag="route.close/1"):
    """Take a route off the map. A force that is already on it still arrives."""

    title = "Close the route"

    route: Annotated[Id, pick("Route", Kind.ROUTE, routes)]

    def decide(self, table: Table) -> None:
        table.emit(TRANSIT, RouteClosed(self.route, table.state.route(self.route).ends))


def uncarried(state: State, given: Given) -> list[Unit]:
    return [unit for unit in units_at_home(state, given) if not unit.carrier]


class Deploy(Command, tag="unit.deploy/1"):
    """Put units at a place at once, as at the start of a campaign. It costs no time or fuel."""

    title = "Put units here"

    place: PlaceId
    units: Annotated[tuple[Id, ...], pick("Units", Kind.UNIT, uncarried), Meta(min_length=1)]

    def decide(self, table: Table) -> None:
        state = table.state
        check_map(state)
        units = [in_hand(state, id) for id in self.units]
        check_not_fighting(*units)
        check_not_carried(*(unit for unit in units if unit.carrier not in self.units))
        for faction in dict.fromkeys(unit.faction for unit in units):
            own = with_squadrons(state, (unit for unit in units if unit.faction == faction))
            table.emit(TRANSIT, Deployed(own, state.place(self.place).id))
