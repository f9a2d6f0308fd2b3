"""Every campaign page starts here, by finding out who is asking and for which moment."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from campaign.api.errors import status_of
from campaign.reading import Moment, NoAccess, Reader
from campaign.views.errors import problem_page
from engine.core.refusals import Forbidden, Refusal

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
    return render(request, template, {"reader": reader, "state": reader.state, **context})


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return problem_page(request, 403, "You are signed out. Sign in again in another tab.")
    return redirect_to_login(request.get_full_path())
