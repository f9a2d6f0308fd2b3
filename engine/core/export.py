"""The export: a log as JSON Lines, after one line that says how much of it to expect."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import msgspec

from engine.core.codec import Link
from engine.core.entries import Entry
from engine.core.refusals import Unreadable
from engine.core.verify import Checker

FORMAT = 1


class Header(msgspec.Struct):
    product: Literal["decklog"]
    format: int
    slug: str
    entries: Annotated[int, msgspec.Meta(ge=1)]
    head: str


class _Line(msgspec.Struct, forbid_unknown_fields=True):
    seq: int
    salt: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    hash: str
    entry: msgspec.Raw


def write(slug: str, entries: int, head: str, links: Iterable[Link]) -> Iterator[bytes]:
    yield msgspec.json.encode(Header("decklog", FORMAT, slug, entries, head)) + b"\n"
    for link in links:
        line = _Line(link.seq, link.salt, link.hash, msgspec.Raw(link.text.encode()))
        yield msgspec.json.encode(line) + b"\n"


class Export:
    """Reads an export, checking each line as it goes."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
        self.checker = Checker()
        self._number, first = next(self._lines, (1, ""))
        try:
            self.header = msgspec.json.decode(first, type=Header)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise Unreadable("Line 1 is not the header of a Decklog export.") from None
        if self.header.format != FORMAT:
            raise Unreadable(
                f"Line 1 says format {self.header.format}, and this Decklog reads format {FORMAT}."
            )

    def __iter__(self) -> Iterator[tuple[Link, Entry]]:
        try:
            yield from self.checker.follow(self._links())
        except Unreadable as problem:
            raise Unreadable(f"Line {self._number}: {problem}") from None
        found, promised = self.checker.entries, self.header.entries
        if found < promised:
            raise Unreadable(
                f"Entry {found + 1} is missing: the file stops at line {self._number}, "
                f"with {found} of its {promised} entries."
            )
        if (found, self.checker.head) != (promised, self.header.head):
            raise Unreadable(
                f"Line 1 promises {promised} entries ending in hash {self.header.head}, "
                f"but there are {found}, ending in {self.checker.head}."
            )

    def _links(self) -> Iterator[Link]:
        for self._number, text in self._lines:  # noqa: B020
            try:
                line = msgspec.json.decode(text, type=_Line)
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                seq = self.checker.entries + 1
                raise Unreadable(f"Entry {seq} cannot be read: {error}.") from None
            yield Link(line.seq, line.salt, bytes(line.entry).decode(), line.hash)
