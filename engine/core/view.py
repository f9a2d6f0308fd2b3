"""The one exit for secrets. Pages, the API, pickers and refusals see only what passes here.

It is an allow-list: a table or a field that is not named below reaches nobody but its owner.
"""

from engine.core.commands import Sealed
from engine.core.entries import Entry, Play
from engine.core.questions import Asking, Question
from engine.core.state import State
from engine.core.table import QUESTIONS
from engine.model.battles import Battle
from engine.model.ids import Id
from engine.model.seats import ALL_SEEING, Sight, sees
from engine.model.units import Unit


def sights(state: State) -> list[Sight]:
    """Everyone who might see more than the public."""
    return [ALL_SEEING, *state.factions]


def view(state: State, sight: Sight) -> State:
    if sight == ALL_SEEING:
        return state

    def knows(id: Id) -> bool:
        return sees(sight, state.confidants(id))

    return State(
        campaign=state.campaign,
        seats=state.seats,
        factions=state.factions,
        designs={id: design for id, design in state.designs.items() if knows(id)},
        units={id: unit if knows(id) else _outline(unit) for id, unit in state.units.items()},
        people={id: person for id, person in state.people.items() if knows(id)},
        battles={
            id: Battle(
                id=id,
                name=battle.name,
                family=battle.family,
                day=battle.day,
                factions=battle.factions,
                units=battle.units,
                withdrawn=battle.withdrawn,
                turn=battle.turn,
                downed=tuple(craft for craft in battle.downed if knows(craft.pilot)),
                closed=battle.closed,
                holder=battle.holder,
            )
            for id, battle in state.battles.items()
        },
        waiting={id: view_play(play, sight) for id, play in state.waiting.items()},
    )


def _outline(unit: Unit) -> Unit:
    """What can be told of a unit from across the table."""
    return Unit(
        id=unit.id,
        name=unit.name,
        kind=unit.kind,
        faction=unit.faction,
        class_name=unit.class_name,
        status=unit.status,
        battle=unit.battle,
    )


def view_play(play: Play, sight: Sight) -> Play:
    question = play.question
    if question and not sees(sight, question.audience):
        question = Question(QUESTIONS.id, Asking.CHOICE, "Another side has to answer.", (), ())
    events = tuple(event for event in play.events if sees(sight, event.audience))
    if sees(sight, play.audience):
        return play.but(events=events, question=question)
    return Play(
        id=play.id,
        seat=play.seat,
        command=Sealed(),
        day=play.day,
        battle=play.battle,
        turn=play.turn,
        acting_for=play.acting_for,
        events=events,
        question=question,
        abandoned=play.abandoned,
        audience=(),
    )


def view_entry(entry: Entry, sight: Sight) -> Entry:
    revision = entry.revision
    if revision:
        changes = tuple(
            change.but(play=change.play and view_play(change.play, sight))
            for change in revision.changes
        )
        revision = revision.but(changes=changes)
    return entry.but(play=entry.play and view_play(entry.play, sight), revision=revision)
