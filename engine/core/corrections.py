"""A referee's corrections, at any depth: strike, amend, insert, and reverse any of those."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from engine.core.commands import Command
from engine.core.entries import Address, Play
from engine.core.fields import Reason, carried
from engine.core.history import Slot
from engine.core.questions import Answer
from engine.core.refusals import Blocked, Invalid
from engine.core.revisions import Correction, Edit, Edits, Reviser, Revising
from engine.core.rules import rule
from engine.core.table import Rolled
from engine.model import any_of

REVISIONS = rule(
    "log.revision",
    "Corrections",
    """A referee can strike an entry, amend it, or insert one before it, however long ago it was.
    The correction is a new entry with a reason. The original stays in the log, struck through.

    Everything after it is worked out again with the dice it had, and each die stays with its own
    system or pilot. An entry that is no longer possible, that needs a new die, or that states a
    total from paper goes to the referee, who drops it, keeps it as played, rolls for it or moves
    its totals. All of that is previewed and then committed whole, and it can be reversed.""",
)

Target = Annotated[Address, carried("The entry's address")]


class Correcting(Revising, kw_only=True):
    cites = REVISIONS

    reason: Reason


class Strike(Correcting, tag="log.strike/1"):
    """Strike an entry from history, as if it had never been made."""

    title = "Strike an entry"

    entry: Target

    def edits(self, reviser: Reviser) -> Edits:
        return {place: Edit() for place, _ in _steps(reviser, self.entry)}

    def says(self) -> str:
        return f"Entry {self.entry} is struck. Reason: {self.reason}"


class Amend(Correcting, tag="log.amend/1"):
    """Put a command in an entry's place. Its dice are kept for whatever they were rolled for."""

    title = "Amend an entry"
    rolls = True

    entry: Target
    command: any_of.Command
    retype: Annotated[
        bool, Meta(title="Its table dice were miscopied", description="Server dice always stay.")
    ] = False

    def edits(self, reviser: Reviser) -> Edits:
        place, play = _steps(reviser, self.entry)[-1]
        assert play
        if play.question or play.abandoned:
            raise Invalid(f"Entry {self.entry} was never finished. Strike it, and enter it again.")
        _check_can_stand_in_history(self.command)
        answers = tuple(each for each in play.answers if self._stays(each, play, reviser))
        return {place: Edit(play.but(command=self.command, answers=answers))}

    def _stays(self, answer: Answer, play: Play, reviser: Reviser) -> bool:
        rolls = (event for event in play.events if isinstance(event, Rolled))
        is_dice = any(die.key in answer.values for event in rolls for die in event.dice)
        if is_dice or answer.draw:
            return bool(answer.draw) or not self.retype
        return not answer.values.keys() & reviser.reply.answers.keys()

    def says(self) -> str:
        return f"Entry {self.entry} is amended. Reason: {self.reason}"


class Insert(Correcting, tag="log.insert/1"):
    """Enter something that was forgotten, at the point where it happened."""

    title = "Insert an entry"
    rolls = True

    before: Target
    command: any_of.Command

    def edits(self, reviser: Reviser) -> Edits:
        _check_can_stand_in_history(self.command)
        place, play = reviser.history.slot(self.before)
        if place == (1,):
            raise Invalid("Nothing can come before the founding of the campaign.")
        first_step = reviser.history.slot(play.id).place if play else place
        return reviser.insertion(first_step, self.command)

    def says(self) -> str:
        return (
            f"“{self.command.title}” is inserted before entry {self.before}. Reason: {self.reason}"
        )


class Reverse(Correcting, tag="log.reverse/1"):
    """Put back everything that a correction changed."""

    title = "Reverse a correction"

    revision: Annotated[int, Meta(ge=1), carried("The number of the correction's entry")]

    def edits(self, reviser: Reviser) -> Edits:
        revision = reviser.history.entry(self.revision).revision
        if not revision:
            raise Invalid(f"Entry {self.revision} is not a correction.")
        first, last = revision.first_seq, revision.changes[-1].place[0]
        standing = dict(reviser.history.slots(first, last))
        if any(standing.get(change.place) != change.play for change in revision.changes):
            raise Blocked(f"What entry {self.revision} changed has been changed again since.")
        return reviser.reversal(self.revision)

    def says(self) -> str:
        return f"The correction in entry {self.revision} is reversed. Reason: {self.reason}"


def _steps(reviser: Reviser, address: str) -> list[Slot]:
    play = reviser.history.slot(address).play
    if play is None:
        raise Blocked(f"Entry {address} is already struck.")
    if not play.command.revisable:
        raise Invalid(f"“{play.command.title}” cannot be revised. Enter a new change instead.")
    return reviser.history.group(play.id)


def _check_can_stand_in_history(command: Command) -> None:
    if isinstance(command, Correction) or not (command.role and command.revisable):
        raise Invalid(f"“{command.title}” cannot be put into the past.", field="command")
