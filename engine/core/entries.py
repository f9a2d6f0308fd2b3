"""The log's format. docs/log-format.md describes it for readers of an export."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from engine.core.questions import Answer, Question
from engine.model import any_of
from engine.model.ids import Id
from engine.model.seats import Audience
from engine.model.values import Value

ADDRESS_PATTERN = r"[1-9][0-9]{0,8}(\.[1-9][0-9]{0,3})?"
Address = Annotated[str, Meta(pattern=f"^{ADDRESS_PATTERN}$")]
Place = tuple[int, ...]
"""A position in history. `(12,)` is entry 12's own. `(12, 40, 1)` comes just before it, and was
made by the first insertion of revision 40; its address is `40.1`."""


def address_of(place: Place) -> str:
    return str(place[0]) if len(place) == 1 else f"{place[-2]}.{place[-1]}"


def sort_key(place: Place) -> str:
    """Orders places as text, in any collation: a digit always sorts before a letter."""
    return "".join(f"{number:09}" for number in place) + "z"


def first_key(seq: int) -> str:
    """Sorts before every place at this entry, inserted ones too, and after all earlier places."""
    return sort_key((seq,)).removesuffix("z")


class Play(Value):
    """One command, with all that was answered for it and all that came of it.

    A command that had to ask takes several entries. Their plays share an `id`, the address of the
    first. Each repeats the command and the answers so far, so the last one stands on its own.
    """

    id: str
    seat: Id
    command: any_of.Command
    day: int = 0
    battle: Id | None = None
    turn: int | None = None
    acting_for: Id | None = None
    overrule: str = ""
    answers: tuple[Answer, ...] = ()
    events: tuple[any_of.Event, ...] = ()
    question: Question | None = None
    abandoned: bool = False
    audience: Audience = None
    """Who may read the command. Each answer and event has an audience of its own."""


class Change(Value):
    """Puts a play at a place, or with None strikes what is there."""

    place: Place
    play: Play | None = None


class Revision(Value):
    command: any_of.Command
    changes: tuple[Change, ...]
    audience: Audience = None
    """Who may read the command."""

    @property
    def first_seq(self) -> int:
        """History before this entry is untouched."""
        return min(change.place[0] for change in self.changes)


class Commitment(Value):
    scope: str
    sha256: str


class Entry(Value):
    """A play or a revision; or, with neither, only the commitments to new dice secrets."""

    seq: int
    at: str
    seat: Id
    play: Play | None = None
    revision: Revision | None = None
    commits: tuple[Commitment, ...] = ()
    reveals: tuple[str, ...] = ()

    def plays(self) -> Iterator[Play]:
        if self.play:
            yield self.play
        if self.revision:
            yield from (change.play for change in self.revision.changes if change.play)
