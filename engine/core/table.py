"""The table that a rule runs at. It takes the rule's events and answers its questions.

A question with no answer on record suspends the command. When the answer comes, the rule runs
again from the top, so a rule is a plain function that never has to remember where it was.
"""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import groupby

from engine.core.commands import Command
from engine.core.dice import MOST_DICE, Cups
from engine.core.entries import Play
from engine.core.events import Event, Weight
from engine.core.questions import Answer, Asking, Die, Draw, Option, Question, Reply
from engine.core.refusals import Illegal, Invalid, Refusal
from engine.core.rules import Objection, Rule, rule
from engine.core.sentences import count, link, series, signed
from engine.core.state import State
from engine.model.battles import Battle
from engine.model.ids import Id, Kind, make_id
from engine.model.seats import Audience, Seat, narrowest, sees

QUESTIONS = rule(
    "log.question",
    "Questions and dice",
    """When a rule needs a die, a distance or a choice, it asks. Type what the table rolled, or let
    the server roll. Until it is answered, a question holds up its own battle, or the calendar if it
    arose outside one. A referee can cancel it; any dice already rolled stay in the log.""",
)
OVERRULING = rule(
    "log.overrule",
    "Overruling",
    """A move against the rules is refused, and the refusal names the rule. A referee can let it
    stand by giving a reason, which is logged beside it.""",
)


CLOCK = "clock"


class Rolled(Event, tag="dice.rolled/1"):
    purpose: str
    dice: tuple[Die, ...]
    faces: tuple[int, ...]
    sides: int = 6

    def witnesses(self, state: State) -> Audience:
        return state.confidants(self.dice[0].about)

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        first = self.dice[0]
        shared = all(die.modifiers == first.modifiers for die in self.dice)
        notes = [f"{signed(each.amount)} {each.reason}" for each in first.modifiers if shared]
        faces = " ".join(map(str, self.faces)) + (f" ({', '.join(notes)})" if notes else "")
        return f"{self.purpose} for {link(first.about)}: rolled {faces}."


class Overruled(Event, tag="referee.overruled/1"):
    objection: str
    reason: str

    def says(self) -> str:
        return f"The referee overrules “{self.objection}” Reason: {self.reason}"


class Abandoned(Event, tag="question.cancelled/1"):
    title: str
    reason: str

    def says(self) -> str:
        return f"“{self.title}” is cancelled, and changes nothing. Reason: {self.reason}"


class _Suspended(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Table:
    def __init__(
        self,
        state: State,
        draft: Play,
        reply: Reply,
        seat: Seat | None,
        cups: Cups | None,
        now: str,
    ) -> None:
        self.state = state.fork()
        """A working copy, which already holds the effect of every event emitted."""
        self.battle = draft.command.scene(state)
        self.sender, self.play_id = draft.seat, draft.id
        self._before = state
        self._draft = draft.but(overrule=reply.overrule or draft.overrule)
        self._reply, self._replier, self._cups, self._now = reply, seat, cups, now
        # A choice that interrupts the server's dice does not hand the rest over to the table.
        was_rolling = (
            draft.question and not draft.question.dice and any(each.draw for each in draft.answers)
        )
        self._server_rolls = reply.roll or bool(
            cups and (draft.command.server_rolls or was_rolling)
        )
        self._may_type = not draft.command.server_rolls or bool(seat and seat.is_referee)
        self._is_lenient = False
        self._audience = _audience_of(draft.command, state)
        self._typed = list(reply.dice)
        self._answers = list(draft.answers)
        self._known = {key: value for each in draft.answers for key, value in each.values.items()}
        self._sides_thrown = _sides_of_dice(draft)
        self._asked: set[str] = set()
        self._events: list[Event] = []
        self._maker = draft.id
        self._made: Counter[tuple[str, Kind]] = Counter()
        self._repeats: Counter[str] = Counter()
        self._has_thrown = False

    def emit(self, rule: Rule, event: Event) -> None:
        event.evolve(self.state)
        self._events.append(event.but(rule=rule.id, audience=event.witnesses(self.state)))

    def new_id(self, kind: Kind, side: Id | None = None) -> Id:
        """Things made for a `side` are counted apart, so that their ids tell nothing of others'."""
        maker = f"{self._maker}-0-{side[1:]}" if side else self._maker
        self._made[maker, kind] += 1
        return make_id(kind, maker, self._made[maker, kind])

    def fresh_key(self, key: str) -> str:
        """For a question that one command may ask more than once: the repeats are numbered."""
        self._repeats[key] += 1
        return key if self._repeats[key] == 1 else f"{key}~{self._repeats[key]}"

    def clock(self) -> datetime.datetime | None:
        """The time at which the command was first decided. It is on record like any answer."""
        if CLOCK not in self._known and self._now:
            self._record({CLOCK: self._now}, None)
        time = self._known.get(CLOCK)
        return datetime.datetime.fromisoformat(str(time)) if time else None

    @contextmanager
    def making_for(self, order: Id) -> Iterator[None]:
        """Numbers new things after their order, so that no id depends on another side's orders."""
        self._maker = f"{order[1:]}-0"
        yield
        self._maker = self._draft.id

    @contextmanager
    def overruling(self, is_overruled: bool) -> Iterator[None]:
        """For carrying out an order that the referee allowed when it was written."""
        was, self._is_lenient = self._is_lenient, is_overruled
        try:
            yield
        finally:
            self._is_lenient = was

    def forbid(self, rule: Rule, objection: str) -> None:
        """Refuses a move against the rules. It returns only if the referee has overruled."""
        if self._is_lenient:
            return
        if not self._draft.overrule:
            raise Illegal(objection, rule=rule.id)
        self._events.append(
            Overruled(objection, self._draft.overrule, rule=rule.id, audience=self._audience)
        )

    def heed(self, objections: Iterable[Objection]) -> None:
        for broken, objection in objections:
            self.forbid(broken, objection)

    def roll(
        self, rule: Rule, purpose: str, dice: Sequence[Die], *, prompt: str = "", sides: int = 6
    ) -> list[int]:
        """The raw faces of a wave of dice, in order."""
        if len(dice) > MOST_DICE:
            raise Invalid(f"That would take {len(dice)} dice at once; the most is {MOST_DICE}.")
        dice = [self._of_its_own_size(die, sides) for die in dice]
        for die in dice:
            self._note_asked(die.key)
        if wanted := tuple(die for die in dice if die.key not in self._known):
            about = tuple(dict.fromkeys(die.about for die in wanted))
            question = Question(rule.id, Asking.DICE, prompt or f"{purpose}.", about)
            self._get_dice(question.but(dice=wanted, sides=sides))
        for _, group in groupby(dice, key=lambda die: die.about):
            own = tuple(group)
            self.emit(rule, Rolled(purpose, own, tuple(self._face(die) for die in own), sides))
        return [self._face(die) for die in dice]

    def measure(self, rule: Rule, key: str, about: Id, prompt: str) -> int:
        """A distance on the real table, in thousandths of an MU."""
        question = Question(rule.id, Asking.DISTANCE, prompt, (about,), key=key)
        return int(self._get(question, lambda typed: read_distance(typed, key)))

    def choose(
        self, rule: Rule, key: str, about: Id, prompt: str, options: Sequence[Option]
    ) -> str:
        """A choice, made by the owner of the thing it is about. The usual option comes first.

        If it is about a faction itself, not even the command's sender can answer for it.
        """
        values = [option.value for option in options]

        def read(typed: str) -> str:
            if typed not in values:
                raise Invalid(f"“{typed}” is not one of {series(values)}.", field=key)
            return typed

        question = Question(rule.id, Asking.CHOICE, prompt, (about,), key=key)
        return read(str(self._get(question.but(options=tuple(options)), read)))

    def run(self) -> Play:
        """Decides the command. The play that comes back is finished, or holds a question."""
        try:
            try:
                self._draft.command.decide(self)
                if not self._events:
                    raise Invalid("That would change nothing.")
                play = self._play(self._events)
            except _Suspended as suspended:
                play = self._suspend(suspended.question)
            if not self._has_thrown:
                self._check_nothing_is_left_over(play.question)
        except Refusal as refusal:
            if not self._has_thrown:
                raise
            # A refusal writes nothing, so the sender would have learned about dice to come.
            return abandon(self._without_effect(), refusal.message)
        return play

    def _suspend(self, question: Question) -> Play:
        question = question.but(audience=self._who_sees(question))
        return self._without_effect().but(question=question)

    def _who_sees(self, question: Question) -> Audience:
        if question.asking is Asking.CHOICE and question.about[0] in self.state.factions:
            return question.about
        return narrowest(*(self.state.confidants(id) for id in question.about))

    def _replier_sees(self, question: Question) -> bool:
        return bool(self._replier and sees(self._replier.sight, self._who_sees(question)))

    def _play(self, events: Sequence[Event]) -> Play:
        battle = self.state.engagement(self.battle)
        if isinstance(battle, Battle) and battle.plotted:
            # A round belongs to the turn that it plays, not to the one that it leads to.
            battle = self._before.battles.get(battle.id, battle)
        return self._draft.but(
            day=self.state.campaign.day,
            battle=battle.id if battle else None,
            turn=battle.turn if battle else None,
            answers=tuple(self._answers),
            events=tuple(events),
            question=None,
            audience=self._audience,
        )

    def _without_effect(self) -> Play:
        """The play with nothing but its dice, dated by the state it started from."""
        self.state, self.battle = self._before, self._draft.command.scene(self._before)
        return self._play([event for event in self._events if isinstance(event, Rolled)])

    def _of_its_own_size(self, die: Die, sides: int) -> Die:
        """A correction can change how many things a die picks from. It is then another die."""
        other = f"{die.key}/d{sides}"
        fits = die.key not in self._known or (
            self._sides_thrown.get(die.key, sides) == sides and self._face(die) <= sides
        )
        return die if fits and other not in self._known else die.but(key=other)

    def _face(self, die: Die) -> int:
        return int(self._known[die.key])

    def _note_asked(self, key: str) -> None:
        assert key not in self._asked, f"two questions share the key {key}"
        self._asked.add(key)

    def _record(
        self, values: dict[str, int | str], audience: Audience, draw: Draw | None = None
    ) -> None:
        assert self._replier
        self._answers.append(Answer(self._replier.id, values, draw, audience))
        self._known.update(values)

    def _get(self, question: Question, read: Callable[[str], int | str]) -> int | str:
        self._note_asked(question.key)
        if question.key not in self._known:
            usual = question.options[0].value if self._reply.defaults and question.options else None
            typed = self._reply.answers.get(question.key, usual)
            if typed is None or not self._replier_sees(question):
                raise _Suspended(question)
            value = read(typed)
            self._record({question.key: value}, self._who_sees(question))
        return self._known[question.key]

    def _get_dice(self, question: Question) -> None:
        typed: list[int] = []
        if self._typed and self._replier_sees(question) and self._may_type:
            typed, self._typed = (
                self._typed[: len(question.dice)],
                self._typed[len(question.dice) :],
            )
            typed = [10 if (face, question.sides) == (0, 10) else face for face in typed]
            _check_faces(typed, question)
        elif self._typed or not self._server_rolls:
            raise _Suspended(question)
        faces = iter(typed)
        for audience, group in groupby(question.dice, lambda die: self.state.confidants(die.about)):
            keys, draw = [die.key for die in group], None
            if not typed:
                assert self._cups
                thrown, draw = self._cups(self.battle, audience).throw(len(keys), question.sides)
                faces, self._has_thrown = iter(thrown), True
            self._record({key: next(faces) for key in keys}, audience, draw)

    def _check_nothing_is_left_over(self, question: Question | None) -> None:
        finished = question is None or not self._replier_sees(question)
        if self._typed:
            typed = len(self._reply.dice)
            used = typed - len(self._typed)
            needs = f"needs {count(used, 'die', 'dice')}" if used else "needs no dice"
            when = "" if finished else " before its next question"
            raise Invalid(f"This {needs}{when}, but you gave {typed}.", field="dice")
        if finished and (unasked := sorted(self._reply.answers.keys() - self._asked)):
            raise Invalid(f"Nothing asked for “{unasked[0]}”.", field="answers")


def decide(
    state: State,
    draft: Play,
    reply: Reply | None = None,
    seat: Seat | None = None,
    cups: Cups | None = None,
    now: str = "",
) -> Play:
    """Runs a play's command on a state, with the answers it holds and any new ones from `seat`."""
    return Table(state, draft, reply or Reply(), seat, cups, now).run()


def abandon(play: Play, reason: str) -> Play:
    """Ends a play with no effect. Its dice stay on record."""
    notice = Abandoned(play.command.title, reason, rule=QUESTIONS.id, audience=play.audience)
    return play.but(events=(*play.events, notice), question=None, abandoned=True)


def _audience_of(command: Command, state: State) -> Audience:
    """It depends on no secret, so that sealing a command gives none away."""
    if not (state.campaign.closed_books or command.sealed):
        return None
    owners = command.owners(state)
    return owners if len(owners) == 1 else ()


def _sides_of_dice(play: Play) -> dict[str, int]:
    rolls = (event for event in play.events if isinstance(event, Rolled))
    drawn = {key: each.draw.sides for each in play.answers if each.draw for key in each.values}
    return {die.key: roll.sides for roll in rolls for die in roll.dice} | drawn


def _check_faces(faces: Sequence[int], question: Question) -> None:
    for shown in faces:
        if not 1 <= shown <= question.sides:
            raise Invalid(f"A d{question.sides} cannot show {shown}.", field="dice")
    if len(faces) < len(question.dice):
        needed = count(len(question.dice), "die", "dice")
        raise Invalid(
            f"{question.prompt} That takes {needed}, but you gave {len(faces)} for it.",
            field="dice",
        )


def in_mu(distance: int) -> str:
    """
    >>> in_mu(14_500), in_mu(20_000)
    ('14.5', '20')
    """
    return f"{(Decimal(distance) / 1000).normalize():f}"


def read_distance(typed: str, key: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}([.,][0-9]{1,12})?", typed):
        raise Invalid(f"“{typed}” is not a distance: give it in MU, such as 14.5.", field=key)
    return round(Decimal(typed.replace(",", ".")) * 1000)
