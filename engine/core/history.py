"""The history in force: the log with its revisions laid over it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from engine.core.entries import Entry, Place, Play, address_of, sort_key
from engine.core.refusals import Invalid
from engine.core.state import State

SEARCH_STEP = 200


class Shelf(Protocol):
    """Wherever a campaign's entries are kept."""

    def entries(self, first: int, last: int) -> Iterable[Entry]: ...

    def revisions(self, first: int, last: int, reaching: int) -> Iterable[Entry]:
        """The revisions among entries `first` to `last` that touch `reaching` or earlier."""

    def snapshot(self, last: int, known: int) -> tuple[int, State]:
        """A state no later than `last` that is right as known at `known`, and its seq."""


@dataclass
class ListShelf:
    """A log held in memory."""

    log: Sequence[Entry]

    def entries(self, first: int, last: int) -> Iterable[Entry]:
        return self.log[max(first, 1) - 1 : last]

    def revisions(self, first: int, last: int, reaching: int) -> Iterable[Entry]:
        found = self.entries(first, last)
        return [each for each in found if each.revision and each.revision.first_seq <= reaching]

    def snapshot(self, last: int, known: int) -> tuple[int, State]:
        return 0, State()


class Slot(NamedTuple):
    place: Place
    play: Play | None
    """None where it has been struck."""


@dataclass(frozen=True)
class History:
    """The campaign's past as it was known when entry `known` had been written."""

    shelf: Shelf
    known: int

    def slots(self, first: int, last: int) -> Iterator[Slot]:
        """The plays at entries `first` to `last`, with those inserted before each, in order."""
        laid_over: dict[int, dict[Place, Play | None]] = defaultdict(dict)
        for entry in self.shelf.revisions(first, self.known, last):
            assert entry.revision
            for change in entry.revision.changes:
                laid_over[change.place[0]][change.place] = change.play
        for entry in self.shelf.entries(first, last):
            if entry.seq in laid_over:
                plays = {(entry.seq,): entry.play} | laid_over[entry.seq]
                yield from (Slot(place, plays[place]) for place in sorted(plays, key=sort_key))
            elif entry.play:
                yield Slot((entry.seq,), entry.play)

    def state(self, last: int | None = None) -> State:
        """The state after entry `last`, or after all that is known."""
        last = self.known if last is None else last
        seq, state = self.shelf.snapshot(last, self.known)
        for _, play in self.slots(seq + 1, last):
            if play:
                state.apply(play)
        return state

    def state_before(self, place: Place) -> State:
        state = self.state(place[0] - 1)
        for earlier, play in self.slots(place[0], place[0]):
            if play and sort_key(earlier) < sort_key(place):
                state.apply(play)
        return state

    def entry(self, seq: int) -> Entry:
        if not 1 <= seq <= self.known:
            raise Invalid(f"There is no entry {seq}: the log runs from 1 to {self.known}.")
        return next(iter(self.shelf.entries(seq, seq)))

    def slot(self, address: str) -> Slot:
        seq, _, index = address.partition(".")
        anchor = int(seq)
        revision = self.entry(anchor).revision
        if index and revision:
            inserted = (each.place for each in revision.changes)
            anchor = next((place[0] for place in inserted if address_of(place) == address), anchor)
        for slot in self.slots(anchor, anchor):
            if address_of(slot.place) == address:
                return slot
        raise Invalid(f"Entry {address} is not a play that can be changed.")

    def first_after(self, day: int) -> Place | None:
        """The place of the play that took the calendar past a day."""
        found = None
        for last in range(self.known, 0, -SEARCH_STEP):
            for place, play in reversed(list(self.slots(max(last - SEARCH_STEP + 1, 1), last))):
                if play and play.day <= day:
                    return found
                found = place if play else found
        return found

    def group(self, play_id: str) -> list[Slot]:
        """Every step of a command that may have had to ask questions."""
        steps = []
        for slot in self.slots(self.slot(play_id).place[0], self.known):
            if slot.play and slot.play.id == play_id:
                steps.append(slot)
                if slot.play.question is None:
                    break
        return steps
