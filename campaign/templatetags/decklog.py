"""Tags for links, sentences and menus. They read the page's `reader` from the context."""

import secrets
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from django import template
from django.http import HttpRequest
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from campaign import links
from campaign.forms.base import RULING_PREFIX
from campaign.menus import menu_items
from campaign.models import Line
from campaign.reading import Reader
from campaign.reading.moments import strides
from campaign.screens import SCREENS
from engine.campaign.combat.battles import OpenBattle
from engine.campaign.disputes import open_disputes
from engine.core import sentences, telling
from engine.core.clerk import may_answer
from engine.core.entries import Play
from engine.core.fields import fields_of
from engine.core.questions import Option
from engine.core.rules import RULES, SettingValue, shown
from engine.core.state import State
from engine.core.telling import Told, tell_event
from engine.model.ids import Id
from engine.model.notes import Note
from engine.model.places import Location
from engine.model.units import Unit

register = template.Library()
_MARKDOWN = MarkdownIt("js-default").disable("image")


@register.simple_tag(takes_context=True)
def page_url(context: Context, name: str, *args: object, **query: object) -> str:
    return links.page_url(context["reader"], name, *args, **query)


@register.simple_tag(takes_context=True)
def thing_url(context: Context, id: Id, **query: object) -> str:
    return links.thing_url(context["reader"], id, **query)


@register.simple_tag(takes_context=True)
def do_url(context: Context, name: str, **query: object) -> str:
    return links.command_url(context["reader"], name, **({"next": _here(context)} | query))


def _here(context: Context) -> str:
    """Where the user comes back to when a command's form is saved."""
    return str(context.get("here") or context["request"].path)


@register.simple_tag(takes_context=True)
def ref(context: Context, id: Id | None) -> SafeString:
    named = sentences.with_names(sentences.link(id), lambda _: "Since struck") if id else ""
    return _linked(context["reader"], named, set())


@register.simple_tag(takes_context=True)
def why(context: Context, id: Id, figure: str, have: int, most: int) -> str:
    """A figure, linked to the entries that made it. A design's sheet has no id and no past."""
    if not id:
        return f"{have}/{most}"
    url = links.thing_url(context["reader"], f"{id}/why/{figure}")
    return format_html('<a class="why" href="{}" title="Why?">{}/{}</a>', url, have, most)


@register.simple_tag(takes_context=True)
def name_of(context: Context, id: Id | None) -> str:
    return (id and context["reader"].state.name_of(id)) or ""


@register.simple_tag(takes_context=True)
def colour(context: Context, faction: Id) -> str:
    return f"colour-{context['reader'].state.factions[faction].colour}"


@register.simple_tag(takes_context=True)
def date(context: Context, day: int) -> str:
    return sentences.long_date(context["reader"].state.campaign.date(day))


@register.simple_tag(takes_context=True)
def said(context: Context, passage: Iterable[Told]) -> SafeString:
    """Sentences, each with a link to its rule. A thing is linked when it is first named."""
    reader, linked = context["reader"], set[Id]()
    told = []
    for rule, text, weight, topic, _ in passage:
        before, after = _frame(rule, weight, topic)
        told.append(f"{before}{_linked(reader, text, linked)}{after}")
    return mark_safe(" ".join(told))


@lru_cache(maxsize=4096)
def _frame(rule: str, weight: str, topic: str) -> tuple[str, str]:
    """The markup on either side of a sentence."""
    cite = '<a class="cite" href="/rules/#{0}" title="{1}" aria-label="Rule: {1}">§</a></span>'
    return (
        format_html('<span class="said {}" data-topic="{}">', weight, topic),
        format_html(cite, rule, RULES[rule].title if rule in RULES else rule),
    )


@register.simple_tag(takes_context=True)
def said_so_far(context: Context, play: Play) -> SafeString:
    return said(
        context, [tell_event(each, context["reader"].state.name_of) for each in play.events]
    )


@register.filter
def in_words(value: SettingValue) -> str:
    return shown(value)


@register.simple_tag(takes_context=True)
def gist(context: Context, line: Line) -> str:
    return telling.gist(line.told, context["reader"].state.name_of) or "A sealed entry."


@register.simple_tag(takes_context=True)
def form_keys(context: Context) -> SafeString:
    """The CSRF token, and a key that makes a double tap count once."""
    key = getattr(context.get("form"), "key", None) or secrets.token_urlsafe(12)
    token = str(context["csrf_token"])
    return mark_safe(
        f'<input type="hidden" name="csrfmiddlewaretoken" value="{escape(token)}">'
        f'<input type="hidden" name="key" value="{escape(key)}">'
    )


@register.simple_tag(takes_context=True)
def can_answer(context: Context, play: Play) -> bool:
    reader: Reader = context["reader"]
    return bool(reader.actor and may_answer(play, reader.state, reader.actor))


@register.inclusion_tag("parts/menu.html", takes_context=True)
def menu(context: Context, id: Id, leave_out: str = "", only: str = "") -> dict[str, Any]:
    items = menu_items(context["reader"], id, _here(context), leave_out.split(), only.split())
    return items._asdict()


@register.simple_tag(takes_context=True)
def offers(context: Context, unit: Unit) -> dict[str, dict[str, list[Option]]]:
    """For a sheet's controls: by the last word of each command on offer, its fields' lists."""
    reader: Reader = context["reader"]
    state = reader.state
    return {
        kind.type_name().rpartition(".")[2]: {
            spec.name: spec.options(state, {subject.name: unit.id}) for spec in others
        }
        for kind in reader.menu.about(unit.id)
        if kind.type_name() in SCREENS[state.battles[unit.battle or ""].family].controls
        for subject, *others in [fields_of(kind)]
    }


@register.simple_tag(takes_context=True)
def iso_date(context: Context, day: int) -> str:
    reader: Reader = context["reader"]
    return reader.state.campaign.date(day).isoformat()


@register.simple_tag(takes_context=True)
def steps(context: Context) -> list[tuple[str, int | None, int | None]]:
    return strides(context["reader"])


@register.simple_tag(takes_context=True)
def disputes(context: Context) -> list[Note]:
    return open_disputes(context["reader"].state)


@register.filter
def units_there(place: Location, state: State) -> str:
    return " ".join(OpenBattle.suggest(state, {"place": place.id})["units"])


@register.filter
def as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * text[-1:].isalnum()


@register.filter
def seq_of(address: str) -> int:
    """The entry that wrote the play at an address."""
    return int(address.partition(".")[0])


@register.simple_tag
def typed_for(request: HttpRequest, play: str) -> str:
    return str(request.POST.get(f"dice-{RULING_PREFIX}{play}", ""))


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(nh3.clean(_MARKDOWN.render(text), link_rel="nofollow noopener noreferrer"))


def _linked(reader: Reader, sentence: str, linked: set[Id]) -> SafeString:
    parts = []
    for text, id in sentences.pieces(sentence, reader.state.name_of):
        if id and id not in linked:
            linked.add(id)
            parts.append(f'<a href="{escape(links.thing_url(reader, id))}">{escape(text)}</a>')
        else:
            parts.append(escape(text))
    return mark_safe("".join(parts))
