"""The one shape that every error has."""

from typing import Any

import msgspec
from django.core.exceptions import RequestDataTooBig
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from campaign.reading import NoAccess
from engine.core.refusals import Blocked, Forbidden, Illegal, Invalid, Refusal

STATUS = {Invalid: 400, Forbidden: 403, Blocked: 409, Illegal: 422}


class Problem(msgspec.Struct):
    code: str
    message: str
    field: str | None = None
    rule: str | None = None


class Error(msgspec.Struct):
    error: Problem


def status_of(refusal: Refusal) -> int:
    return next(status for kind, status in STATUS.items() if isinstance(refusal, kind))


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RequestDataTooBig):
        error = Invalid("The request is too large.")
    if isinstance(error, Refusal):
        problem = Problem(error.code, error.message, error.field, error.rule)
        return Response(Error(problem), status_of(error))
    if isinstance(error, NoAccess):
        error = exceptions.NotFound("There is no such campaign, or you have no seat in it.")
    response = exception_handler(error, context)
    if response is not None:
        detail = response.data["detail"]
        response.data = Error(Problem(detail.code.replace("_", "-"), str(detail)))
    return response
