"""Seats: the referees, players and spectators that the log names."""

from typing import Annotated, Any

from msgspec import Meta

from engine.campaign.pickers import factions
from engine.core.commands import Command
from engine.core.events import PublicEvent
from engine.core.fields import Given, Name, pick
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.model.ids import Id, Kind
from engine.model.seats import Role, Seat

SEATS = rule(
    "campaign.seats",
    "Seats",
    """The log names people by seat. A referee can enter anything, also on a faction's behalf, and
    the log says when they do. A player acts for one faction, and a spectator only reads. A faction
    needs no player. There is always at least one referee.

    A referee who also plays can give up the sight of other factions' secrets. Giving it up and
    taking it back are both logged.""",
)


def seats(state: State, given: Given) -> list[Seat]:
    return [seat for seat in state.seats.values() if not seat.ended]


SeatId = Annotated[Id, pick("Seat", Kind.SEAT, seats)]
Plays = Annotated[
    Id | None,
    pick("Faction", Kind.FACTION, factions, "A player needs one. A referee may play too."),
]


def _describe(role: Role, faction: Id | None) -> str:
    return f"a {role}" + (f" for {link(faction)}" if faction else "")


class SeatOpened(PublicEvent, tag="seat.opened/1"):
    seat: Seat

    def evolve(self, state: State) -> None:
        state.seats[self.seat.id] = self.seat

    def says(self) -> str:
        return f"{link(self.seat.id)} has a seat as {_describe(self.seat.role, self.seat.faction)}."


class SeatChanged(PublicEvent, tag="seat.changed/1"):
    seat: Id
    name: str
    role: Role
    faction: Id | None

    def evolve(self, state: State) -> None:
        state.change(self.seat, name=self.name, role=self.role, faction=self.faction)

    def says(self) -> str:
        return f"{link(self.seat)} is now {_describe(self.role, self.faction)}."


class SeatEnded(PublicEvent, tag="seat.ended/1"):
    seat: Id

    def evolve(self, state: State) -> None:
        state.change(self.seat, ended=True)

    def says(self) -> str:
        return f"{link(self.seat)} leaves the campaign."


class SightChanged(PublicEvent, tag="seat.sight-changed/1"):
    seat: Id
    blind: bool

    def evolve(self, state: State) -> None:
        state.change(self.seat, blind=self.blind)

    def says(self) -> str:
        return f"{link(self.seat)} {'gives up' if self.blind else 'takes back'} a referee's sight."


class OpenSeat(Command, tag="seat.open/1"):
    """Add a player, a spectator or another referee. You get a link to send them."""

    title = "Invite someone"
    revisable = False

    name: Annotated[Name, Meta(title="Their name")]
    as_role: Annotated[Role, Meta(title="Role")] = Role.PLAYER
    faction: Plays = None

    def decide(self, table: Table) -> None:
        _check_faction(table.state, self.as_role, self.faction)
        seat = Seat(table.new_id(Kind.SEAT), self.name, self.as_role, self.faction)
        table.emit(SEATS, SeatOpened(seat))


class ChangeSeat(Command, tag="seat.change/1"):
    """Rename a seat, change its role, or hand it another faction."""

    title = "Change"
    revisable = False

    seat: SeatId
    name: Name
    as_role: Annotated[Role, Meta(title="Role")]
    faction: Plays = None

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        seat = state.seat(given["seat"])
        return {"name": seat.name, "as_role": seat.role, "faction": seat.faction}

    def decide(self, table: Table) -> None:
        _check_still_here(table.state.seat(self.seat))
        _check_faction(table.state, self.as_role, self.faction)
        table.emit(SEATS, SeatChanged(self.seat, self.name, self.as_role, self.faction))
        _check_a_referee_remains(table.state)


class EndSeat(Command, tag="seat.end/1"):
    """End someone's access. Their entries stay, and so does their faction."""

    title = "End access"
    revisable = False

    seat: SeatId

    def decide(self, table: Table) -> None:
        _check_still_here(table.state.seat(self.seat))
        table.emit(SEATS, SeatEnded(self.seat))
        _check_a_referee_remains(table.state)


class HandOn(Command, tag="seat.hand-on/1"):
    """End someone's access, and seat someone new in their place. You get a link to send."""

    title = "Hand on"
    revisable = False

    seat: SeatId
    name: Annotated[Name, Meta(title="The newcomer's name")]

    def decide(self, table: Table) -> None:
        old = table.state.seat(self.seat)
        _check_still_here(old)
        if old.id == table.sender:
            raise Invalid("Invite another referee first. Once they have joined, end your own seat.")
        heir = Seat(table.new_id(Kind.SEAT), self.name, old.role, old.faction)
        table.emit(SEATS, SeatOpened(heir))
        table.emit(SEATS, SeatEnded(old.id))


class SetSight(Command, tag="seat.sight/1"):
    """If you referee and also play, see only what your own faction sees."""

    title = "Referee's sight"
    revisable = False

    blind: Annotated[bool, Meta(title="Hide other factions' secrets from me")] = False

    def decide(self, table: Table) -> None:
        if self.blind != table.state.seat(table.sender).blind:
            table.emit(SEATS, SightChanged(table.sender, self.blind))


def _check_faction(state: State, role: Role, faction: Id | None) -> None:
    if faction:
        state.faction(faction)
    if role is Role.PLAYER and not faction:
        raise Invalid("A player needs a faction.", field="faction")
    if role is Role.SPECTATOR and faction:
        raise Invalid("A spectator has no faction.", field="faction")


def _check_still_here(seat: Seat) -> None:
    if seat.ended:
        raise Invalid(f"{seat.name} has already left.")


def _check_a_referee_remains(state: State) -> None:
    if not any(seat.is_referee for seat in seats(state, {})):
        raise Invalid("A campaign needs a referee. Appoint another one first.")
