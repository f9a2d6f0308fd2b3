"""What can be done now. A command is on offer when its pickers have something to pick."""

from functools import cache

from engine.core.commands import Command, commands, is_plotted, may_act_on
from engine.core.fields import Picker, fields_of
from engine.core.state import State
from engine.model.ids import Id
from engine.model.seats import Seat


class Menu:
    def __init__(self, view: State, seat: Seat | None) -> None:
        self._view, self._seat = view, seat
        self._offers: dict[str, list[tuple[type[Command], set[Id]]]] = {}
        self._choices: dict[tuple[Picker, str, Id], bool] = {}

    def about(self, subject: Id) -> list[type[Command]]:
        seat = self._seat
        if seat is None or not may_act_on(subject, seat, self._view):
            return []
        plotted = is_plotted(self._view, getattr(self._view.find(subject), "battle", subject))
        return [
            kind
            for kind, subjects in self._on_offer(seat, subject[0])
            if subject in subjects
            and not (plotted and kind.at_table)
            and self._can_be_filled(kind, subject)
        ]

    def _on_offer(self, seat: Seat, letter: str) -> list[tuple[type[Command], set[Id]]]:
        """The commands about one kind of thing, each with the things that it can be about."""
        if letter not in self._offers:
            kinds = [kind for kind in _commands_about(letter) if kind.is_offered(self._view, seat)]
            # Many commands share a picker, which is then asked once.
            specs = {spec.picker: spec for kind in kinds for spec in fields_of(kind)[:1]}
            subjects = {picker: spec.values(self._view, {}) for picker, spec in specs.items()}
            found = ((kind, subjects[fields_of(kind)[0].picker]) for kind in kinds)
            self._offers[letter] = [(kind, ids) for kind, ids in found if ids]
        return self._offers[letter]

    def _can_be_filled(self, kind: type[Command], subject: Id) -> bool:
        field = fields_of(kind)[0].name
        for picker in _required_pickers(kind):
            if (key := (picker, field, subject)) not in self._choices:
                self._choices[key] = any(picker(self._view, {field: subject}))
            if not self._choices[key]:
                return False
        return True


@cache
def _required_pickers(kind: type[Command]) -> list[Picker]:
    return [spec.picker for spec in fields_of(kind)[1:] if spec.required and spec.picker]


@cache
def _commands_about(letter: str) -> list[type[Command]]:
    kinds = (kind for kind in commands().values() if kind.subject_kind() == letter)
    return sorted(kinds, key=lambda kind: kind.prominence)
