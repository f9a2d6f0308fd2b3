"""How a command's fields are described, once, for validation, forms, menus and the API."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec import inspect as shapes

from engine.core.questions import Option
from engine.core.state import State, Thing
from engine.model.ids import Id

Given = Mapping[str, Any]
"""The fields of a command that are already filled in."""
Picker = Callable[[State, Given], Iterable[Thing | Option]]
"""A menu needs only to know that there is something to pick, so a costly one should be lazy."""

Name = Annotated[str, Meta(min_length=1, max_length=80)]
ShortText = Annotated[str, Meta(max_length=80)]
Reason = Annotated[str, Meta(title="Reason", min_length=1, max_length=500)]


def pick(title: str, kind: str | None, picker: Picker, help: str | None = None) -> Meta:
    """A field chosen from a list. Its values are ids if `kind` gives their `Kind`, or several."""
    return Meta(title=title, description=help, extra={"kind": kind, "picker": picker})


def carried(title: str) -> Meta:
    """A field that a form carries along unseen, to say what its sender was looking at."""
    return Meta(title=title, extra={"carried": True})


def prose(title: str, help: str | None = None, *, most: int) -> Meta:
    """Text of several lines."""
    return Meta(title=title, description=help, max_length=most, extra={"prose": True})


@dataclass(frozen=True)
class FieldSpec:
    name: str
    title: str
    help: str
    shape: shapes.Type
    """The type of one value: wrappers for "optional" and "several" are taken off."""
    many: bool
    required: bool
    default: Any
    kind: str | None = None
    picker: Picker | None = None
    carried: bool = False
    prose: bool = False

    def options(self, state: State, given: Given) -> list[Option]:
        found = self.picker(state, given) if self.picker else ()
        return [item if isinstance(item, Option) else _option(state, item) for item in found]

    def values(self, state: State, given: Given) -> set[str]:
        """Those of its options, without the cost of labelling them."""
        found = self.picker(state, given) if self.picker else ()
        return {item.value if isinstance(item, Option) else item.id for item in found}


@cache
def fields_of(struct: type[msgspec.Struct]) -> tuple[FieldSpec, ...]:
    shape = shapes.type_info(struct)
    assert isinstance(shape, shapes.StructType)
    return tuple(_describe(field) for field in shape.fields)


def references(value: msgspec.Struct) -> Iterator[tuple[FieldSpec, Id]]:
    """Every id that a command names, at any depth."""
    for spec in fields_of(type(value)):
        held = getattr(value, spec.name)
        for item in held if isinstance(held, tuple) else (held,):
            if isinstance(item, msgspec.Struct):
                yield from references(item)
            elif spec.kind and item is not None:
                yield spec, item


def _describe(field: shapes.Field) -> FieldSpec:
    shape, many = field.type, False
    schema: dict[str, Any] = {}
    extra: dict[str, Any] = {}
    while True:
        match shape:
            case shapes.Metadata():
                schema = (shape.extra_json_schema or {}) | schema
                extra = (shape.extra or {}) | extra
                shape = shape.type
            case shapes.UnionType(types=(only, shapes.NoneType())):
                shape = only
            case shapes.VarTupleType():
                shape, many = shape.item_type, True
            case _:
                break
    return FieldSpec(
        name=field.name,
        title=schema.get("title", field.name.replace("_", " ").capitalize()),
        help=schema.get("description", ""),
        shape=shape,
        many=many,
        required=field.required,
        default=None if field.default is msgspec.NODEFAULT else field.default,
        **extra,
    )


def _option(state: State, thing: Thing) -> Option:
    faction = getattr(thing, "faction", None)
    detail = getattr(thing, "type", "")
    label = f"{thing.name} ({detail})" if detail and detail != thing.name else thing.name
    return Option(thing.id, label, (faction and state.name_of(faction)) or "")
