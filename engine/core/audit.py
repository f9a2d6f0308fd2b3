"""Runs today's rules over the past, with the dice that were logged. It never writes."""

from collections.abc import Callable, Iterator
from enum import StrEnum

from engine.core.entries import Play
from engine.core.history import History
from engine.core.revisions import attempt
from engine.core.table import Overruled
from engine.model.values import Value


class Verdict(StrEnum):
    SAME = "same"
    DIFFERS = "differs"
    NEEDS_OTHER_DICE = "needs-other-dice"


class Finding(Value):
    play: Play
    verdict: Verdict
    today: Play | None = None
    """What the rules make of it now, unless they refuse it."""
    problem: str = ""

    @property
    def overrulings(self) -> list[Overruled]:
        return [event for event in self.play.events if isinstance(event, Overruled)]


def audit(
    history: History, first: int, last: int, wanted: Callable[[Play], bool]
) -> Iterator[Finding]:
    """A finding for each wanted play. Each is run on the state as it was recorded before it."""
    state = history.state(first - 1)
    for _, play in history.slots(first, last):
        if play is None:
            continue
        # A founding only copies the defaults of its day.
        if wanted(play) and play.command.role and not (play.question or play.abandoned):
            yield _judge(play, attempt(state, play))
        state.apply(play)


def _judge(play: Play, today: Play | str) -> Finding:
    if isinstance(today, str):
        return Finding(play, Verdict.DIFFERS, problem=today)
    if today.question:
        return Finding(play, Verdict.NEEDS_OTHER_DICE, problem=today.question.prompt)
    return Finding(play, Verdict.SAME if today.events == play.events else Verdict.DIFFERS, today)
