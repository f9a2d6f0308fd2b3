"""Entries as stored text, chained by hashes."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import msgspec

from engine.core.entries import Entry
from engine.core.refusals import Unreadable

GENESIS = "0" * 64

UPCASTERS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {}
"""By retired tag, a function that gives the next version's shape. It never alters an outcome."""


class Link(NamedTuple):
    """An entry as it is stored."""

    seq: int
    salt: str
    text: str
    hash: str


def digest(salt: str, text: str) -> str:
    """Stands for an entry in the chain. The salt keeps a sealed entry from being guessed."""
    return hashlib.sha256((salt + text).encode()).hexdigest()


def chain(previous: str, inner_digest: str) -> str:
    return hashlib.sha256((previous + inner_digest).encode()).hexdigest()


def unbroken(links: Iterable[tuple[int, str, str, str]], previous: str) -> Iterator[str]:
    """Passes on the text of each link, for as long as it follows from the one before."""
    for seq, salt, text, hash in links:
        previous = chain(previous, digest(salt, text))
        if previous != hash:
            raise Unreadable(f"Entry {seq} has been changed: it does not match its hash.")
        yield text


def forge(entry: Entry, previous: str, salt: str) -> Link:
    text = msgspec.json.encode(entry).decode()
    return Link(entry.seq, salt, text, chain(previous, digest(salt, text)))


def decode(text: str) -> Entry:
    try:
        try:
            return _decoder().decode(text)
        except msgspec.ValidationError:
            return msgspec.convert(_upcast(msgspec.json.decode(text)), Entry, str_keys=True)
    except msgspec.DecodeError as error:
        raise Unreadable(f"it is not an entry that this version knows ({error})") from None


@cache
def _decoder() -> msgspec.json.Decoder[Entry]:
    return msgspec.json.Decoder(Entry)


def _upcast(value: Any) -> Any:
    if isinstance(value, list):
        return [_upcast(item) for item in value]
    if not isinstance(value, dict):
        return value
    while isinstance(tag := value.get("type"), str) and tag in UPCASTERS:
        value = UPCASTERS[tag](value)
    return {key: _upcast(item) for key, item in value.items()}
