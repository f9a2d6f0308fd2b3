"""Disputing an entry, and the referee's ruling on it."""

from typing import Annotated

from msgspec import Meta

from engine.core.commands import Command
from engine.core.entries import Address
from engine.core.events import Event
from engine.core.fields import carried, prose
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.model.ids import Id, Kind
from engine.model.notes import Note
from engine.model.seats import Audience, Role

DISPUTES = rule(
    "log.dispute",
    "Disputes and rulings",
    """A player can dispute any entry, and a referee can attach a ruling to one. Both are entries
    themselves, and cannot be taken back. A ruling settles the disputes before it, but changes no
    figure: that takes a correction. With closed books, a dispute and its ruling are seen only by
    the factions that raised it.""",
)

Target = Annotated[Address, carried("The entry's address")]
Remarks = Annotated[str, Meta(min_length=1)]


class Noted(Event, tag="log.noted/1"):
    note: Note

    def evolve(self, state: State) -> None:
        state.notes[self.note.id] = self.note

    def witnesses(self, state: State) -> Audience:
        return self.note.audience

    def says(self) -> str:
        verb = "rules on" if self.note.is_ruling else "disputes"
        return f"{link(self.note.seat)} {verb} entry {self.note.entry}: “{self.note.text}”"


def open_disputes(state: State) -> list[Note]:
    waiting: list[Note] = []
    for note in state.notes.values():
        if note.is_ruling:
            waiting = [each for each in waiting if each.entry != note.entry]
        else:
            waiting.append(note)
    return waiting


def _note(table: Table, entry: str, text: str, parties: list[Id], *, is_ruling: bool) -> None:
    if int(entry.partition(".")[0]) >= int(table.play_id):
        raise Invalid(f"There is no entry {entry} yet.", field="entry")
    audience = tuple(dict.fromkeys(parties)) if table.state.campaign.closed_books else None
    note = Note(
        table.new_id(Kind.NOTE),
        f"note on entry {entry}",
        entry,
        table.sender,
        text,
        is_ruling,
        audience,
    )
    table.emit(DISPUTES, Noted(note))


class Dispute(Command, tag="log.dispute/1"):
    """Say that you think an entry is wrong. The referee is shown it until they rule."""

    title = "Dispute an entry"
    role = Role.PLAYER
    revisable = False
    for_any_faction = True

    entry: Target
    text: Annotated[Remarks, prose("What is wrong", most=1000)]

    def decide(self, table: Table) -> None:
        faction = table.state.seat(table.sender).faction
        _note(table, self.entry, self.text, [faction] if faction else [], is_ruling=False)


class GiveRuling(Command, tag="log.ruling/1"):
    """Attach your ruling to an entry. To change what it did, correct it as well."""

    title = "Rule on an entry"
    revisable = False

    entry: Target
    text: Annotated[Remarks, prose("Your ruling", most=1000)]

    def decide(self, table: Table) -> None:
        raised = (note for note in table.state.notes.values() if note.entry == self.entry)
        parties = [faction for note in raised for faction in note.audience or ()]
        _note(table, self.entry, self.text, parties, is_ruling=True)
