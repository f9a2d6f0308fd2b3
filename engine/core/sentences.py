"""Sentences that name things by id, so that a page can link them and show today's name.

A link sits between control characters, which no user's text may hold.
"""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator

from engine.model.ids import Id

_LINK = re.compile("\x02([^\x1f\x03]*)(?:\x1f([^\x03]*))?\x03")

Namer = Callable[[Id], str | None]


def link(id: Id) -> str:
    return f"\x02{id}\x03"


def pieces(sentence: str, name_of: Namer) -> Iterator[tuple[str, Id | None]]:
    """The sentence as runs of text, each with the id it stands for if that thing is known."""
    done = 0
    for found in _LINK.finditer(sentence):
        yield sentence[done : found.start()], None
        name = name_of(found[1])
        yield (name, found[1]) if name else (found[2] or "someone unknown", None)
        done = found.end()
    yield sentence[done:], None


def plain(sentence: str, name_of: Namer) -> str:
    return "".join(text for text, _ in pieces(sentence, name_of))


def with_names(sentence: str, name_of: Namer) -> str:
    """Pins a name to each link, to be shown if the thing is later struck from history."""
    return _LINK.sub(lambda found: f"\x02{found[1]}\x1f{name_of(found[1]) or ''}\x03", sentence)


def mentions(sentence: str) -> list[Id]:
    """The things that it names, in order, each once."""
    return list(dict.fromkeys(found[1] for found in _LINK.finditer(sentence)))


def names(sentence: str, id: Id) -> bool:
    """
    >>> names(link("u1"), "u1"), names(link("u12"), "u1"), names("u1", "u1")
    (True, False, False)
    """
    return f"\x02{id}\x1f" in sentence or link(id) in sentence


def count(number: int, one: str, many: str = "") -> str:
    """
    >>> count(1, "box", "boxes"), count(3, "day")
    ('1 box', '3 days')
    """
    return f"{number} {one if number == 1 else many or one + 's'}"


def series(items: Iterable[str]) -> str:
    """
    >>> series(["Ash", "Birch", "Cedar"])
    'Ash, Birch and Cedar'
    """
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def long_date(date: datetime.date) -> str:
    return f"{date.day} {date:%B} {date.year}"
