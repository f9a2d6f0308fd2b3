"""The export: a log as JSON Lines, after one line that says how much of it to expect.

A backup holds every entry. One viewer's copy holds, for each entry that they may not read whole,
only its digest and their part of it. That is still enough to check the chain.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import msgspec

from engine.core.codec import Link, decode, digest
from engine.core.entries import Entry
from engine.core.refusals import Unreadable
from engine.core.verify import Checker, SealedLink
from engine.core.view import view_entry
from engine.model.seats import Sight

FORMAT = 1
NO_BACKUP = "This is one viewer's copy, for checking the chain. It is not a backup."
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class Header(msgspec.Struct, omit_defaults=True):
    product: Literal["decklog"]
    format: int
    slug: str
    entries: Annotated[int, msgspec.Meta(ge=1)]
    head: str
    view: Sight | None = None
    note: str | None = None


class _Line(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    seq: int
    salt: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{32}\Z")] | None = None
    digest: str | None = None
    hash: str
    entry: msgspec.Raw


def write(
    slug: str, entries: int, head: str, links: Iterable[Link], view: Sight | None = None
) -> Iterator[bytes]:
    header = Header("decklog", FORMAT, slug, entries, head, view, NO_BACKUP if view else None)
    yield msgspec.json.encode(header) + b"\n"
    for link in links:
        line = _Line(
            seq=link.seq, salt=link.salt, hash=link.hash, entry=msgspec.Raw(link.text.encode())
        )
        if view and (seen := view_entry(entry := decode(link.text), view)) != entry:
            line.salt, line.digest = None, digest(link.salt, link.text)
            line.entry = msgspec.Raw(msgspec.json.encode(seen))
        yield msgspec.json.encode(line) + b"\n"


class Export:
    """Reads an export, checking each line as it goes. It yields the entries that are whole."""

    def __init__(self, lines: Iterable[str], kept_hash: str = "") -> None:
        self._lines = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
        self.checker = Checker(kept_hash)
        self._number, first = next(self._lines, (1, ""))
        try:
            self.header = msgspec.json.decode(first, type=Header)
        except _UNREADABLE:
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

    def _links(self) -> Iterator[Link | SealedLink]:
        for number, text in self._lines:
            self._number, seq = number, self.checker.entries + 1
            try:
                line = msgspec.json.decode(text, type=_Line)
            except _UNREADABLE as error:
                raise Unreadable(f"Entry {seq} cannot be read: {error}.") from None
            if line.salt and not line.digest:
                yield Link(line.seq, line.salt, bytes(line.entry).decode(), line.hash)
            elif line.digest and self.header.view:
                yield SealedLink(line.seq, line.digest, line.hash)
            else:
                raise Unreadable(f"Entry {seq} is not whole: it has no salt of its own.")
