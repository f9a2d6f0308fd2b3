"""What if: a copy of a campaign that goes its own way."""

from typing import Annotated

from msgspec import Meta

from engine.campaign.founding import SECRECY, Described, SecrecySet
from engine.campaign.seats import SEATS, SeatEnded, SeatOpened
from engine.core.commands import Command
from engine.core.events import PublicEvent
from engine.core.fields import Name
from engine.core.rules import rule
from engine.core.table import Table
from engine.model.ids import Kind
from engine.model.seats import Role, Seat

FORKS = rule(
    "log.fork",
    "What if",
    """Anyone with an account can copy a campaign, as it was known at any entry, into a private
    sandbox that they referee. It shares nothing with the original from then on, and has dice
    secrets of its own. You can fork only as far as you are able to read every entry whole.""",
)


class Forked(PublicEvent, tag="campaign.forked/1"):
    origin: str
    at: int

    def says(self) -> str:
        return f"This is a sandbox. It parts from {self.origin} after entry {self.at}."


class Fork(Command, tag="campaign.fork/1"):
    """Copy the campaign up to this entry into a private sandbox, with you as its referee."""

    title = "What if"
    role = None
    revisable = False

    name: Annotated[Name, Meta(title="Name of the sandbox")]
    referee: Annotated[Name, Meta(title="Your name in its log")] = "Referee"

    def decide(self, table: Table) -> None:
        state, before = table.state, table.state.campaign
        table.emit(FORKS, Forked(before.name, int(table.play_id) - 1))
        for seat in list(state.seats.values()):
            if not seat.ended:
                table.emit(SEATS, SeatEnded(seat.id))
        table.emit(SEATS, SeatOpened(Seat(table.new_id(Kind.SEAT), self.referee, Role.REFEREE)))
        table.emit(FORKS, Described(self.name, before.about))
        table.emit(SECRECY, SecrecySet(False, before.closed_books, before.hidden_movement))
