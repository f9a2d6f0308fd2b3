from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.reading import Reader


def problem_page(
    request: HttpRequest, status: int, message: str, reader: Reader | None = None
) -> HttpResponse:
    """A form that was sent in the background gets only the message, and so keeps its typing."""
    if request.headers.get("HX-Request"):
        return render(request, "do/problems.html", {"problems": [("", "", message)]}, status=status)
    return render(request, "problem.html", {"message": message, "back": reader}, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem_page(request, 404, "There is no such page.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem_page(request, 403, "That form is out of date. Reload the page and try again.")
