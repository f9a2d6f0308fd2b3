"""Lists of the history's lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django import template
from django.template import Context

from campaign import links
from campaign.models import Line
from campaign.reading import Reader
from campaign.reading.excerpts import excerpt
from engine.core.telling import Told
from engine.model.ids import Id

register = template.Library()


@dataclass(frozen=True)
class ToldLine:
    """What is shown of a line. It is remembered, so it leaves the rest behind."""

    id: int
    address: str
    url: str
    first: list[Told]
    whole: list[Told]
    """Empty if `first` leaves nothing out."""
    seat: Id
    acting_for: Id
    server_dice: bool
    table_dice: bool
    is_revision: bool
    digests_of: int | None
    corrected_by: int | None
    ended_by: int | None
    ending: str


@register.simple_tag(takes_context=True)
def line_url(context: Context, line: Line) -> str:
    """A line that a correction wrote is one part of that correction's entry."""
    part = {"part": line.address} if line.address != str(line.written) else {}
    return links.page_url(context["reader"], "entry", line.written, **part)


@register.inclusion_tag("parts/lines.html", takes_context=True)
def log_lines(
    context: Context, lines: Iterable[Line], about: Id = "", headings: str = "battle turn"
) -> dict[str, Any]:
    """Lines under their battle or date, and their turn. `about` keeps only one thing's part."""
    chapters = []
    for _, run in groupby(lines, key=lambda line: line.battle or line.day):
        same = list(run)
        turns = [
            (turn, [_retold(context, line, about) for line in own])
            for turn, own in groupby(same, lambda line: line.turn)
        ]
        chapters.append((same[0], turns))
    return {"reader": context["reader"], "chapters": chapters, "headings": headings.split()}


def _retold(context: Context, line: Line, about: Id) -> ToldLine:
    reader: Reader = context["reader"]
    kept = line.told_of(about) if about else line.told
    first = excerpt(kept)
    struck = line.ended is not None and line.ended <= reader.known
    return ToldLine(
        id=line.pk,
        address=line.address,
        url=line_url(context, line),
        first=first,
        whole=kept if len(first) < len(kept) else [],
        seat=line.seat,
        acting_for=line.acting_for,
        server_dice=line.server_dice,
        table_dice=line.table_dice,
        is_revision=not line.play,
        digests_of=line.written if line.has_digests and not struck else None,
        corrected_by=line.written if line.play and line.written != line.anchor else None,
        ended_by=line.ended if struck else None,
        ending=line.ending,
    )
