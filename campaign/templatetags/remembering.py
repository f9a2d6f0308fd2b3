"""`{% remembered unit %}` draws its part of a page again only when the unit has changed.

A hit changes one sheet of the dozens on a game-night screen. A part may also make links and look up
names. One that turns out to read more is drawn again each time, so a template cannot go stale by
using the tag. Put what reads more in `{% afresh %}`, and the rest is remembered around it.
"""

from collections import ChainMap
from functools import partial
from typing import Any, NamedTuple

from django import template
from django.template import Context, Node, NodeList
from django.template.base import Parser, Token
from django.utils.safestring import SafeString, mark_safe

from campaign.reading import Reader
from campaign.warmth import Warm
from engine.model.ids import Id

register = template.Library()
_IN_THE_KEY = ("campaign", "build", "moment", "sight")
_GAP = mark_safe("<!--afresh-->")
"""Users' text is escaped, so none of it can be taken for this."""


class _Gap(NamedTuple):
    node: Node
    variables: dict[str, Any]

    def fill(self, context: Context) -> str:
        with context.push(self.variables):
            return self.node.render(context)


class _Drawn(NamedTuple):
    values: list[object]
    names: dict[Id, str | None]
    pieces: list[str]
    gaps: list[_Gap]
    """One lies between each piece and the next."""


_drawn = Warm[_Drawn](4_000_000, lambda drawn: sum(map(len, drawn.pieces)))


@register.tag
def remembered(parser: Parser, token: Token) -> Node:
    """Takes the names of the variables that the part is drawn from. The first is or has an id."""
    part = parser.parse(("endremembered",))
    parser.delete_first_token()
    return _Remembered(token.split_contents()[1:], part)


@register.tag
def afresh(parser: Parser, token: Token) -> Node:
    part = parser.parse(("endafresh",))
    parser.delete_first_token()
    return _Afresh(part)


class _Remembered(Node):
    def __init__(self, names: list[str], nodelist: NodeList) -> None:
        self.names, self.nodelist = names, nodelist

    def render(self, context: Context) -> SafeString:
        _, _, (first, *others), gaps = self._recall(context)
        filled = [gap.fill(context) + piece for gap, piece in zip(gaps, others, strict=True)]
        return mark_safe("".join([first, *filled]))

    def _recall(self, context: Context) -> _Drawn:
        reader, values = context["reader"], [context[name] for name in self.names]
        id = getattr(values[0], "id", values[0])
        key = (self, reader.build, reader.moment, reader.sight, id)
        if (kept := _drawn.get(key)) and kept.values == values:
            name_of = reader.state.name_of
            if all(name_of(named) == name for named, name in kept.names.items()):
                return kept
        fence = _Fence(reader, dict(zip(self.names, values, strict=True)))
        context.dicts.append(fence)
        try:
            pieces = self.nodelist.render(context).split(_GAP)
        finally:
            context.dicts.pop()
        drawn = _Drawn(values, fence.names, pieces, fence.gaps)
        if not fence.crossed:
            _drawn.keep(key, drawn)
        return drawn


class _Afresh(Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: Context) -> SafeString:
        within: list[Any] = []
        for layer in reversed(context.dicts):
            within.append(layer)
            if isinstance(layer, _Fence):
                layer.gaps.append(_Gap(self, _as_they_stand(ChainMap(*within))))
                return _GAP
        return self.nodelist.render(context)


def _as_they_stand(variables: ChainMap[str, Any]) -> dict[str, Any]:
    """A loop counts in one dictionary, and the gap is filled for the reader of the day."""
    kept = {name: value for name, value in variables.items() if name != "reader"}
    return kept | {"forloop": dict(kept["forloop"])}


class _Fence(dict[str, Any]):
    """A layer of a template's context, which notices a look at the layers beneath it."""

    def __init__(self, reader: Reader, values: dict[str, Any]) -> None:
        state = _Fenced(reader.state, self, name_of=partial(self._name_of, reader))
        constants = {name: getattr(reader, name) for name in _IN_THE_KEY}
        super().__init__(values, reader=_Fenced(reader, self, state=state, **constants), forloop={})
        self.update({"None": None, "True": True, "False": False})
        self.crossed = False
        self.names: dict[Id, str | None] = {}
        self.gaps: list[_Gap] = []

    def __contains__(self, name: object) -> bool:
        found = super().__contains__(name)
        self.crossed |= not found
        return found

    def _name_of(self, reader: Reader, id: Id) -> str | None:
        self.names[id] = reader.state.name_of(id)
        return self.names[id]


class _Fenced:
    """Stands in for an object. To read any but the given attributes is to cross the fence."""

    def __init__(self, real: object, fence: _Fence, **given: object) -> None:
        self._real, self._fence = real, fence
        vars(self).update(given)

    def __getattr__(self, name: str) -> object:
        self._fence.crossed = True
        return getattr(self._real, name)
