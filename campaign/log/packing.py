"""A state as the bytes of a snapshot.

Most of a long war's state is its dead and its old battles, which never change. So each table is
packed in slices, and a process packs or unpacks a slice only the first time that it meets it.
"""

import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from campaign.warmth import Warm
from engine.core.state import TABLES, Campaign, State

VERSION = b"slices/1"
SLICE = 64
CORRUPT = (zlib.error, msgspec.DecodeError)


class _Packed(msgspec.Struct, array_like=True):
    campaign: bytes
    slices: list[bytes]


class _Slice(NamedTuple):
    table: str
    things: dict[str, object]
    packed: bytes


# By their bytes, and by the identity of their things.
warm_slices = Warm[_Slice](60_000, lambda each: len(each.things))


def pack(state: State) -> bytes:
    slices = [_packed(table, things) for table in TABLES for things in _sliced(state, table)]
    return msgspec.msgpack.encode(_Packed(_squeeze(state.campaign), slices))


def unpack(packed: bytes) -> State:
    """Raises one of `CORRUPT`."""
    whole = msgspec.msgpack.decode(packed, type=_Packed)
    state = State(msgspec.json.decode(zlib.decompress(whole.campaign), type=Campaign))
    for each in map(_unpacked, whole.slices):
        getattr(state, each.table).update(each.things)
    return state


def _sliced(state: State, table: str) -> Iterator[dict[str, object]]:
    things = iter(getattr(state, table).items())
    while some := dict(islice(things, SLICE)):
        yield some


def _packed(table: str, things: dict[str, object]) -> bytes:
    # A kept slice holds on to its things, so no other object can take one's `id`.
    key = (table, *things, *map(id, things.values()))
    found = warm_slices.get(key) or _Slice(table, things, _squeeze({table: things}))
    warm_slices.keep(key, found)
    warm_slices.keep(found.packed, found)
    return found.packed


def _unpacked(packed: bytes) -> _Slice:
    if found := warm_slices.get(packed):
        return found
    part = msgspec.json.decode(zlib.decompress(packed), type=State)
    table = max(TABLES, key=lambda name: len(getattr(part, name)))
    warm_slices.keep(packed, found := _Slice(table, getattr(part, table), packed))
    return found


def _squeeze(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), 1)
