"""Pages of history. They are cut by position, not by count, so a long log costs no more."""

import re
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from campaign.models import Line

LINES_PER_PAGE = 60


@dataclass
class Stretch:
    lines: list[Line]
    earlier: str | None
    later: str | None


def latest(lines: QuerySet[Line], number: int) -> list[Line]:
    return list(lines.reverse()[:number])[::-1]


def stretch(
    request: HttpRequest,
    lines: QuerySet[Line],
    *,
    from_start: bool = False,
    size: int = LINES_PER_PAGE,
) -> Stretch:
    """The lines `before` or `after` a cursor. An empty cursor means the far end."""
    forwards = "after" in request.GET or (from_start and "before" not in request.GET)
    cursor = re.fullmatch(
        r"([0-9]+z)([0-9]{1,9})", request.GET.get("after" if forwards else "before", "")
    )
    if cursor:
        place, written, side = cursor[1], int(cursor[2]), "gt" if forwards else "lt"
        beyond = Q(**{f"place__{side}": place}) | Q(**{f"written__{side}": written})
        lines = lines.filter(beyond, **{f"place__{side}e": place})
    found = list((lines if forwards else lines.reverse())[: size + 1])
    more, found = len(found) > size, found[:size]
    if not found:
        return Stretch([], None, None)
    if not forwards:
        found.reverse()
    has_earlier, has_later = (bool(cursor), more) if forwards else (more, bool(cursor))
    first, last = (f"{line.place}{line.written}" for line in (found[0], found[-1]))
    return Stretch(found, first if has_earlier else None, last if has_later else None)
