"""The sides of a campaign."""

from typing import Any

from engine.campaign.pickers import FactionId
from engine.core.commands import Command, Prominence
from engine.core.events import PublicEvent
from engine.core.fields import Given, Name
from engine.core.refusals import Forbidden, Invalid
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.model.ids import Id, Kind
from engine.model.seats import Colour, Faction, Role, Seat
from engine.model.supply import Books

FORCES = rule(
    "campaign.forces",
    "Factions and their forces",
    """Every design, unit and person belongs to a faction. A design enters the log when it is
    adopted, and each unit built to it gets a sheet of its own. A carrier comes with its squadrons,
    and each squadron with named pilots.

    Players can raise their own forces until the first battle opens or the calendar moves. After
    that, a referee adds them.""",
)


class FactionFormed(PublicEvent, tag="faction.formed/1"):
    faction: Faction

    def evolve(self, state: State) -> None:
        state.factions[self.faction.id] = self.faction
        state.books[self.faction.id] = Books()

    def says(self) -> str:
        return f"{link(self.faction.id)} joins the campaign."


class FactionChanged(PublicEvent, tag="faction.changed/1"):
    faction: Id
    name: str
    colour: Colour

    def evolve(self, state: State) -> None:
        state.change(self.faction, name=self.name, colour=self.colour)

    def says(self) -> str:
        return f"{link(self.faction)} now flies {self.colour}, under the name {self.name}."


class AddFaction(Command, tag="faction.add/1"):
    """Add a side. It can be run by a player, or by the referee alone."""

    title = "Add a faction"

    name: Name
    colour: Colour | None = None

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        return {"colour": _next_colour(state)}

    def decide(self, table: Table) -> None:
        _check_name_is_free(table.state, self.name, None)
        colour = self.colour or _next_colour(table.state)
        table.emit(FORCES, FactionFormed(Faction(table.new_id(Kind.FACTION), self.name, colour)))


class ChangeFaction(Command, tag="faction.change/1"):
    """Change a faction's name or colour."""

    title = "Rename"
    prominence = Prominence.RARE
    role = Role.PLAYER

    faction: FactionId
    name: Name
    colour: Colour

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        faction = state.faction(given["faction"])
        return {"name": faction.name, "colour": faction.colour}

    def decide(self, table: Table) -> None:
        table.state.faction(self.faction)
        _check_name_is_free(table.state, self.name, self.faction)
        table.emit(FORCES, FactionChanged(self.faction, self.name, self.colour))


def faction_named(state: State, name: str) -> Faction | None:
    wanted = name.strip().casefold()
    return next((each for each in state.factions.values() if each.name.casefold() == wanted), None)


class SettingUp(Command):
    """A command that players have only until the campaign is under way."""

    role = Role.PLAYER

    @classmethod
    def is_offered(cls, view: State, seat: Seat) -> bool:
        return seat.is_referee or not (view.battles or view.campaign.day)


def check_may_raise_forces(table: Table) -> None:
    if not SettingUp.is_offered(table.state, table.state.seat(table.sender)):
        raise Forbidden("The campaign is under way, so that is now for a referee to enter.")


def _next_colour(state: State) -> Colour:
    taken = [faction.colour for faction in state.factions.values()]
    return min(Colour, key=taken.count)


def _check_name_is_free(state: State, name: str, keeper: Id | None) -> None:
    if (other := faction_named(state, name)) and other.id != keeper:
        raise Invalid(f"There is already a faction called {other.name}.", field="name")
