"""Every campaign page starts here, by finding out who is asking and for which moment."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib.auth.views import redirect_to_login
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.http import url_has_allowed_host_and_scheme

from campaign.api.errors import status_of
from campaign.links import page_url
from campaign.reading import Moment, NoAccess, Reader
from campaign.views.errors import problem_page
from engine.core.refusals import Forbidden, Invalid, Refusal

P = ParamSpec("P")
View = Callable[Concatenate[HttpRequest, Reader, P], HttpResponseBase]


def campaign_page(view: View[P]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def wrapped(request: HttpRequest, slug: str, *args: P.args, **kwargs: P.kwargs) -> Any:
        reader = None
        try:
            moment = Moment.parse(request.GET.get("at"), request.GET.get("as"))
            reader = Reader.for_user(slug, request.user, moment)
            response = view(request, reader, *args, **kwargs)
        except (NoAccess, Forbidden) as refusal:
            if not request.user.is_authenticated:
                return _ask_to_sign_in(request)
            if isinstance(refusal, Forbidden):
                return problem_page(request, 403, refusal.message, reader)
            return problem_page(
                request, 404, "There is no such campaign, or you have no seat in it."
            )
        except Refusal as refusal:
            return problem_page(request, status_of(refusal), refusal.message, reader)
        add_never_cache_headers(response)
        return response

    return wrapped


def page(request: HttpRequest, reader: Reader, template: str, **context: Any) -> HttpResponse:
    usual = {"reader": reader, "state": reader.state, "in_place": redraws_in_place(request)}
    return render(request, template, usual | context)


def redraws_in_place(request: HttpRequest) -> bool:
    """Whether it comes from a battle's or a game's screen, which stays in the browser."""
    return request.headers.get("HX-Target") == "battle"


def members_own(request: HttpRequest, reader: Reader) -> Q:
    """Selects the drafts or preview jobs that this account has in this campaign."""
    return Q(member__campaign=reader.campaign, member__user_id=request.user.pk or 0)


def next_url(request: HttpRequest, reader: Reader) -> str:
    """Where the link asked to come back to, if that is on this site."""
    url = request.GET.get("next", "")
    is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, None)
    return url if is_ours else page_url(reader, "dashboard")


def number_in(request: HttpRequest, name: str, default: int) -> int:
    text = (request.POST.get(name) or request.GET.get(name) or str(default)).strip()
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Invalid(f"“{text[:20]}” is not a whole number.", field=name)
    return int(text)


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return problem_page(request, 403, "You are signed out. Sign in again in another tab.")
    return redirect_to_login(request.get_full_path())
