"""The one view behind every command's form."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from campaign.api.errors import status_of
from campaign.forms import CommandForm, form_for
from campaign.links import command_url, thing_url
from campaign.log import writer
from campaign.reading import Reader
from campaign.views.access import campaign_page, page
from campaign.views.seats import show_new_link
from engine.campaign.seats import SeatOpened
from engine.core.clerk import Request, may_answer
from engine.core.commands import Command, check_role, commands, may_act_on
from engine.core.entries import Entry
from engine.core.fields import fields_of
from engine.core.refusals import Forbidden, Illegal, Invalid, Refusal
from engine.core.sentences import plain
from engine.core.telling import tell_entry
from engine.model.seats import Seat

LONGEST_NOTICE = 3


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
    given = {
        spec.name: request.GET[spec.name] for spec in fields_of(kind) if spec.name in request.GET
    }
    subject = None
    if kind.subject_kind():
        if (id := given.get(fields_of(kind)[0].name)) is None:
            return _choose_subject(request, reader, kind, seat)
        subject = reader.state.find(id) if id[:1] == kind.subject_kind() else None
        if subject is None:
            raise Invalid(f"There is no “{id}” in this campaign.")
        if not may_act_on(id, seat, reader.state):
            raise Forbidden(f"{subject.name} is not yours to act for.")

    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = form_for(kind)(kind, reader.state, seat, given, *sent)
    refusal = None
    if form.is_valid():
        try:
            asked = Request(seat.id, form.command(), form.reply())
            return _done(request, reader, writer.submit(reader.campaign, asked, key=form.key))
        except Refusal as error:
            form.refuse(refusal := error)
    return _show(request, reader, form, refusal, subject=subject)


def _choose_subject(
    request: HttpRequest, reader: Reader, kind: type[Command], seat: Seat
) -> HttpResponse:
    first = fields_of(kind)[0]
    choices = [
        (option, f"?{urlencode(request.GET.dict() | {first.name: option.value})}")
        for option in first.options(reader.state, {})
        if may_act_on(option.value, seat, reader.state)
    ]
    if len(choices) == 1:
        return redirect(request.path + choices[0][1])
    return page(request, reader, "do/choose.html", title=kind.title, field=first, choices=choices)


def _show(
    request: HttpRequest, reader: Reader, form: CommandForm, refusal: Refusal | None, **more: Any
) -> HttpResponse:
    if isinstance(refusal, writer.KeyReused):
        form.renew_key()
    context = {
        "form": form,
        "problems": form.problems(),
        "refusal": refusal,
        "can_overrule": isinstance(refusal, Illegal) and reader.referees,
        "back": _next(request) or reverse("dashboard", args=[reader.campaign.slug]),
    }
    if form.is_bound and request.headers.get("HX-Request"):
        response = render(request, "do/problems.html", context)
    else:
        response = page(request, reader, "do/form.html", **context, **more)
    if form.is_bound:
        response.status_code = status_of(refusal) if refusal else 400
    return response


def _done(request: HttpRequest, reader: Reader, entry: Entry) -> HttpResponse:
    """Sends the user on: to a question, to the battle they started, or back where they were."""
    reader, play, slug = reader.caught_up(), entry.play, reader.campaign.slug
    url = _next(request) or reverse("dashboard", args=[slug])
    in_place = request.headers.get("HX-Target") == "battle"
    held = reader.state.waiting.get(play.id) if play else None
    if held and reader.seat and may_answer(held, reader.state, reader.seat):
        url, in_place = command_url(reader, "question.answer", play=held.id, next=url), False
    elif play and isinstance(opened := play.events[0] if play.events else None, SeatOpened):
        if not reader.campaign.memberships.filter(seat=opened.seat.id).exists():
            show_new_link(request, reader, opened.seat.id)
        url = reverse("table", args=[slug])
    elif play and play.battle and play.battle[1:] == play.id:
        url = thing_url(reader, play.battle)
    elif not in_place:
        _leave_notice(request, reader, entry)
    if request.headers.get("HX-Request") and not in_place:
        return HttpResponseClientRedirect(url)
    return redirect(url)


def _leave_notice(request: HttpRequest, reader: Reader, entry: Entry) -> None:
    told = tell_entry(entry, reader.sight, reader.state.name_of)
    text = " ".join(plain(each.text, reader.state.name_of) for each in told[:LONGEST_NOTICE])
    undoable = entry.play and entry.play.command.revisable
    tags = f"{reader.campaign.slug} {entry.seq}" if undoable else ""
    messages.success(request, text + " …" * (len(told) > LONGEST_NOTICE) or "Saved.", tags)


def _next(request: HttpRequest) -> str | None:
    url = request.GET.get("next", "")
    return url if url.startswith("/") and url_has_allowed_host_and_scheme(url, None) else None
