"""The base of everything that is written to the log or held in the state."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar, dataclass_transform

import msgspec


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Value(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Defaults are left out of stored text, so a released default can never change.

    Nothing immutable can be part of a cycle, so the garbage collector need not look at these.
    """

    if TYPE_CHECKING:

        def but(self, **changes: Any) -> Self: ...

    else:
        but = msgspec.Struct.__replace__  # A replay calls it for most events, so it is left in C.


class Stored(Value, tag_field="type"):
    """One of several alternatives, told apart by an explicit tag such as `fuel.burned/1`."""

    @classmethod
    @cache
    def type_name(cls) -> str:
        """The tag without its version."""
        return str(cls.__struct_config__.tag).partition("/")[0]


S = TypeVar("S", bound=Stored)


def tagged(base: type[S]) -> Iterator[type[S]]:
    """Every subclass of `base` that has a tag of its own."""
    for subclass in base.__subclasses__():
        if subclass.__struct_config__.tag != subclass.__name__:
            yield subclass
        yield from tagged(subclass)
