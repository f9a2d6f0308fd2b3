"""Links within a campaign. They keep the reader at the same moment of its history."""

from functools import lru_cache
from urllib.parse import urlencode

from django.urls import reverse

from campaign.reading import Reader
from engine.model.ids import Id


def page_url(reader: Reader, name: str, *args: object, **query: object) -> str:
    return _at_moment(reader, reverse(name, args=[reader.campaign.slug, *args]), query)


def thing_url(reader: Reader, id: Id, **query: object) -> str:
    return _at_moment(reader, f"{_root(reader.campaign.slug)}{id}/", query)


def command_url(reader: Reader, name: str, **query: object) -> str:
    return f"{_root(reader.campaign.slug)}do/{name}/" + (f"?{urlencode(query)}" if query else "")


@lru_cache(maxsize=1024)
def _root(slug: str) -> str:
    """A page can hold a thousand links, and `reverse` is slow."""
    return reverse("dashboard", args=[slug])


def _at_moment(reader: Reader, path: str, query: dict[str, object]) -> str:
    parts = [urlencode(query), reader.moment.query if reader.moment else ""]
    return path + ("?" + "&".join(filter(None, parts)) if any(parts) else "")
