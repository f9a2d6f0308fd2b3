"""Works out all that follows from changing the past.

Every later play is decided again with its logged answers, on both the old and the revised state.
Where the two agree it stays as recorded, so an unrelated fix to a rule never slips into history.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from engine.core.commands import Command
from engine.core.entries import Change, Place, Play, sort_key
from engine.core.history import History
from engine.core.refusals import Refusal
from engine.core.rules import Rule
from engine.core.state import State
from engine.core.table import decide
from engine.model.seats import Seat


@dataclass(frozen=True)
class Conflict:
    """A later play that cannot stand as it is."""

    play: Play
    problem: str


@dataclass
class Plan:
    state: State
    """The campaign today, once revised."""
    changes: list[Change] = field(default_factory=list)
    knock_ons: list[Play] = field(default_factory=list)
    """Later plays that come out differently, as they were."""
    conflicts: list[Conflict] = field(default_factory=list)


class Correction(Command):
    """A command that revises history instead of adding to it."""

    cites: ClassVar[Rule]

    def plan(self, history: History, state: State, seat: Seat) -> Plan:
        raise NotImplementedError

    def says(self) -> str:
        raise NotImplementedError


def revise(history: History, edits: Mapping[Place, Play | None]) -> Plan:
    """Plans putting each play of `edits` at its place; None strikes."""
    first = min(place[0] for place in edits)
    old = history.state(first - 1)
    plan = Plan(old.fork())
    for place, play in history.slots(first, history.known):
        if place in edits:
            wanted = _put(edits[place], plan)
        elif play:
            wanted = _carry(play, old, plan)
        else:
            continue
        if play:
            old.apply(play)
        if wanted:
            plan.state.apply(wanted)
        if wanted != play:
            plan.changes.append(Change(place, wanted))
    restored = {play.id for play in edits.values() if play}
    _cancel_stale_questions(history, old, plan, restored)
    plan.changes.sort(key=lambda change: sort_key(change.place))
    return plan


def _attempt(state: State, play: Play) -> Play | str:
    """What the play comes to on this state, or why it is refused."""
    try:
        return decide(state, play)
    except Refusal as refusal:
        return refusal.message


def _is_decided(play: Play) -> bool:
    return play.question is None and not play.abandoned


def _put(play: Play | None, plan: Plan) -> Play | None:
    if play is None or not _is_decided(play):
        return play
    return _accept(play, _attempt(plan.state, play), plan)


def _carry(play: Play, old: State, plan: Plan) -> Play | None:
    if not _is_decided(play):
        return play
    outcome = _attempt(plan.state, play)
    if outcome == _attempt(old, play):
        return play
    plan.knock_ons.append(play)
    return _accept(play, outcome, plan)


def _accept(play: Play, outcome: Play | str, plan: Plan) -> Play | None:
    if isinstance(outcome, str):
        plan.conflicts.append(Conflict(play, outcome))
    elif outcome.question:
        plan.conflicts.append(Conflict(play, f"It now has to ask: {outcome.question.prompt}"))
    else:
        return outcome
    return None


def _cancel_stale_questions(history: History, old: State, plan: Plan, spared: set[str]) -> None:
    """Strikes the steps of a command that lost its ending, or whose open question has changed."""
    for id, play in list(plan.state.waiting.items()):
        still_open = id in old.waiting
        if id in spared or (still_open and _attempt(old, play) == _attempt(plan.state, play)):
            continue
        if still_open:
            plan.knock_ons.append(play)
        del plan.state.waiting[id]
        changed = {change.place for change in plan.changes}
        plan.changes += [Change(place) for place, _ in history.group(id) if place not in changed]
