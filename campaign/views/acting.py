"""The one view behind every command's form."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, cast
from urllib.parse import urlencode, urlsplit

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import Resolver404, ResolverMatch, resolve
from django_htmx.http import HttpResponseClientRedirect

from campaign.api.errors import status_of
from campaign.forms import CommandForm, form_for
from campaign.links import command_url, page_url, thing_url
from campaign.log import writer
from campaign.models import Draft
from campaign.reading import Reader
from campaign.reading.previews import Preview, preview
from campaign.views.access import campaign_page, members_own, next_url, page, redraws_in_place
from campaign.views.revising import PastEdit, preview_now_or_later, start_revising
from campaign.views.seats import show_new_link
from engine.campaign.combat.battles import BattleOpened
from engine.campaign.seats import SeatOpened
from engine.core.clerk import Request, may_answer
from engine.core.commands import Command, check_role, commands, may_act_on
from engine.core.corrections import Amend, Insert
from engine.core.entries import Entry
from engine.core.fields import fields_of
from engine.core.refusals import Forbidden, Illegal, Invalid, Refusal
from engine.core.revisions import Revising
from engine.core.state import State
from engine.core.telling import gist, tell_entry
from engine.model.ids import made_by
from engine.model.seats import Seat


@campaign_page
def do(request: HttpRequest, reader: Reader, name: str) -> HttpResponse:
    if name not in commands():
        raise Http404
    kind, seat = commands()[name], reader.seat
    if seat is None:
        raise Forbidden("You have no seat in this campaign.")
    if reader.moment:
        raise Forbidden("Nothing can be entered from a page of the past.")
    check_role(kind, seat)
    given = {key: " ".join(values) for key, values in request.GET.lists()}
    if kind in (Amend, Insert):
        return start_revising(request, reader, kind)
    revising = PastEdit.asked_for(reader, kind, given)
    then = revising.then if revising else reader
    given |= revising.given if revising else {}
    subject = None
    if kind.subject_kind():
        if (id := given.get(fields_of(kind)[0].name)) is None:
            return _choose_subject(request, reader, then.state, kind, seat)
        subject = then.state.find(id) if id[:1] == kind.subject_kind() else None
        if subject is None:
            raise Invalid(f"There is no “{id}” in this campaign.")
        if not may_act_on(id, seat, then.state):
            raise Forbidden(f"{subject.name} is not yours to act for.")

    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = form_for(kind)(kind, then, given, *sent)
    show = partial(_show, request, reader, form, subject=subject, revising=revising)
    if "look" in request.POST and form.live_template:
        return page(request, reader, form.live_template, form=form)
    if sent:
        return _submit(request, reader, form, revising, show)
    if revising:
        revising.prefill(form)
    elif form.keeps_draft and (draft := _drafts(request, reader).first()):
        form.restore(QueryDict(draft.typed))
    return show(preview=None if revising else _first_look(form))


def _submit(
    request: HttpRequest,
    reader: Reader,
    form: CommandForm,
    revising: PastEdit | None,
    show: Callable[..., HttpResponse],
) -> HttpResponse:
    keeps_draft = form.keeps_draft and not revising
    if keeps_draft and (response := _keep_draft(request, reader, form)):
        return response
    refusal = None
    if form.is_valid():
        try:
            command = revising.wrap(form) if revising else form.command()
            asked = Request(form.seat.id, command, form.reply())
            if "preview" in request.POST or (
                isinstance(command, Revising) and not command.previewed
            ):
                return show(**preview_now_or_later(request, reader, asked))
            entry = writer.submit(reader.campaign, asked, key=form.key)
            if keeps_draft:
                _drafts(request, reader).delete()
            return _done(request, reader, entry)
        except Refusal as error:
            form.refuse(refusal := error)
    if isinstance(refusal, writer.KeyReused):
        form.renew_key()
    response = show(refusal)
    response.status_code = status_of(refusal) if refusal else 400
    return response


def _choose_subject(
    request: HttpRequest, reader: Reader, state: State, kind: type[Command], seat: Seat
) -> HttpResponse:
    first = fields_of(kind)[0]
    choices = [
        (option, f"?{urlencode(request.GET.dict() | {first.name: option.value})}")
        for option in first.options(state, {})
        if may_act_on(option.value, seat, state)
    ]
    if len(choices) == 1:
        return redirect(request.path + choices[0][1])
    return page(request, reader, "do/choose.html", title=kind.title, field=first, choices=choices)


def _first_look(form: CommandForm) -> Preview | None:
    """The preview of a form that is sent just as it opens."""
    if not form.opens_with_preview:
        return None
    sent = type(form)(form.kind, form.reader, form.given, form.as_shown())
    try:
        return (
            preview(form.reader, Request(form.seat.id, sent.command())) if sent.is_valid() else None
        )
    except Refusal:
        return None


def _drafts(request: HttpRequest, reader: Reader) -> QuerySet[Draft]:
    mine = Draft.objects.filter(members_own(request, reader))
    return mine.filter(url=request.get_full_path())


def _keep_draft(request: HttpRequest, reader: Reader, form: CommandForm) -> HttpResponse | None:
    """Every try at a long form is kept, so that not even a closed tab loses it."""
    _drafts(request, reader).delete()
    if "discard" not in request.POST:
        typed = request.POST.copy()
        for name in ("csrfmiddlewaretoken", "key", "previewed"):
            typed.pop(name, None)
        Draft.objects.create(
            member=reader.campaign.memberships.get(user_id=request.user.pk or 0),
            url=request.get_full_path(),
            title=(form.data.get("name") or form.title).replace("\0", "")[:120],
            typed=typed.urlencode(),
        )
    if not {"draft", "discard"} & request.POST.keys():
        return None
    messages.success(request, "The draft is " + ("saved." if "draft" in request.POST else "gone."))
    return _go(request, page_url(reader, "battles"))


def _show(
    request: HttpRequest,
    reader: Reader,
    form: CommandForm,
    refusal: Refusal | None = None,
    **more: Any,
) -> HttpResponse:
    context = more | {
        "form": form,
        "is_revision": bool(more.get("revising")) or issubclass(form.kind, Revising),
        "problems": form.problems(),
        "refusal": refusal,
        "can_overrule": isinstance(refusal, Illegal) and reader.referees,
        "back": next_url(request, reader),
    }
    if request.method == "POST" and request.headers.get("HX-Request"):
        shown = next((name for name in ("preview", "job") if more.get(name)), "problems")
        return render(request, f"do/{shown}.html", context | {"reader": reader})
    return page(request, reader, form.page_template, **context)


def _done(request: HttpRequest, reader: Reader, entry: Entry) -> HttpResponse:
    """Sends the user on: to a question, to what they have made, or back where they were."""
    reader, play = reader.caught_up(), entry.play
    url = next_url(request, reader)
    held = reader.state.waiting.get(play.id) if play else None
    if held and reader.seat and may_answer(held, reader.state, reader.seat):
        return _go(request, command_url(reader, "question.answer", play=held.id, next=url))
    if entry.revision and _leads_nowhere(reader, url):
        url = page_url(reader, "dashboard")
    elif redraws_in_place(request):
        return _redrawn(request, url)
    for event in play.events if play else ():
        if isinstance(event, SeatOpened):
            if not reader.campaign.memberships.filter(seat=event.seat.id).exists():
                show_new_link(request, reader, event.seat.id)
            return _go(request, page_url(reader, "table"))
        if isinstance(event, BattleOpened):
            return _go(request, thing_url(reader, event.battle))
    if play and play.battle and made_by(play.battle) == play.id:
        url = thing_url(reader, play.battle)
    if play and play.command.moves_calendar and not (held or play.abandoned):
        url = page_url(reader, "digests", entry.seq)
    if entry.revision and isinstance(entry.revision.command, Revising):
        url = page_url(reader, "entry", entry.seq)
    told = tell_entry(entry, reader.sight, reader.state.name_of)
    tags = f"{reader.campaign.slug} {entry.seq}" if play and play.command.revisable else ""
    messages.success(request, gist(told, reader.state.name_of) or "Saved.", tags)
    return _go(request, url)


def _redrawn(request: HttpRequest, url: str) -> HttpResponse:
    """Answers as the page at an address would, which spares a phone the trip of a redirect."""
    address, asked = urlsplit(url), copy(request)
    if not (match := _route_of(url)) or "slug" not in match.kwargs:
        return redirect(url)
    asked.method, asked.path, asked.GET = "GET", address.path, QueryDict(address.query)
    asked.resolver_match = match
    return cast(HttpResponse, match.func(asked, **match.kwargs))


def _route_of(url: str) -> ResolverMatch | None:
    try:
        return resolve(urlsplit(url).path)
    except Resolver404:
        return None


def _leads_nowhere(reader: Reader, url: str) -> bool:
    """An undo can take away the very thing whose page it was sent from."""
    match = _route_of(url)
    return not match or (match.url_name == "thing" and not reader.state.find(match.kwargs["id"]))


def _go(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.headers.get("HX-Request") else redirect(url)
