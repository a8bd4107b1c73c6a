"""The API's exception handler, which gives every error the same body and selects its status."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.db import OperationalError
from django.http import Http404, UnreadablePostError
from kombu.exceptions import OperationalError as BrokerError
from rest_framework.exceptions import APIException, AuthenticationFailed, NotAuthenticated
from rest_framework.response import Response
from typing_extensions import TypedDict

from realmwar.core.errors import (
    ConflictError,
    ForbiddenError,
    NotFoundError,
    RequestError,
    ValidationError,
    ValidationIssue,
)

logger = logging.getLogger(__name__)

MAX_REPORTED_ISSUES = 10_000


class BadJsonError(ValidationError):
    code = "bad_json"


class TooLargeError(RequestError):
    code = "too_large"


_STATUS_BY_CODE = {"pruned": 410}
_STATUS_BY_TYPE = {ForbiddenError: 403, NotFoundError: 404, ConflictError: 409, TooLargeError: 413, RequestError: 400}


class ValidationIssueDict(TypedDict):
    path: list[str | int]
    """The field names and list indices that lead to the invalid value."""
    place: str
    """The path as text, such as `units[3].men`."""
    cause: str
    hint: str
    """Further help to locate the value, such as the item's key."""


class ErrorDict(TypedDict):
    code: str
    """A stable identifier for programs."""
    message: str
    """A description for people. Its wording may change."""
    problems: list[ValidationIssueDict]


@contextmanager
def prefix_error_paths(field_name: str) -> Iterator[None]:
    """Prepend `field_name` to the path of each issue of a ValidationError raised in the block."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError([replace(issue, path=(field_name, *issue.path)) for issue in error.issues]) from None


def handle_api_exception(error: Exception, context: Mapping[str, Any]) -> Response:
    """Return the response for any exception, and log those that the caller did not cause."""
    if isinstance(error, RequestError):
        status = _STATUS_BY_CODE.get(error.code) or next(
            status for error_type, status in _STATUS_BY_TYPE.items() if isinstance(error, error_type)
        )
        issues = error.issues if isinstance(error, ValidationError) else []
        return Response(serialize_error(error.code, str(error), issues), status)
    if isinstance(error, NotAuthenticated | AuthenticationFailed):
        # DRF would return 403 from the sign-in views, which have no authentication class.
        return Response(serialize_error("unauthenticated", str(error)), 401, headers={"WWW-Authenticate": "Bearer"})
    if isinstance(error, APIException):
        retry_seconds = getattr(error, "wait", None)
        headers = {"Retry-After": str(retry_seconds)} if retry_seconds else None
        return Response(serialize_error(str(error.get_codes()), str(error)), error.status_code, headers=headers)
    if isinstance(error, Http404):
        return Response(serialize_error(NotFoundError.code, "not found"), 404)
    if isinstance(error, SuspiciousOperation | UnreadablePostError):
        return Response(serialize_error(ValidationError.code, str(error)), 400)
    logger.error("A request failed", exc_info=error)
    if isinstance(error, OperationalError | BrokerError):
        message = "the database or the job queue cannot be reached; try again"
        return Response(serialize_error("unavailable", message), 503)
    return Response(serialize_error("server_error", "the server failed; its log has the cause"), 500)


def serialize_error(code: str, message: str, issues: Sequence[ValidationIssue] = ()) -> ErrorDict:
    return {
        "code": code,
        "message": _replace_surrogates(message),
        "problems": [
            {
                "path": [step if isinstance(step, int) else _replace_surrogates(step) for step in issue.path],
                "place": _replace_surrogates(issue.location),
                "cause": _replace_surrogates(issue.message),
                "hint": _replace_surrogates(issue.hint),
            }
            for issue in issues[:MAX_REPORTED_ISSUES]
        ],
    }


def _replace_surrogates(text: str) -> str:
    """A JSON request can contain an unpaired surrogate, which a UTF-8 response cannot encode."""
    return text.encode(errors="replace").decode()
