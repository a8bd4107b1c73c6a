"""Permission checks, error reporting and rendering for the admin's custom views."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from realmwar.core.errors import ForbiddenError, RequestError, ValidationError

ViewFunction = Callable[..., HttpResponse]


def build_admin_path(route: str, view: ViewFunction, name: str, **view_kwargs: Any) -> URLPattern:
    """Return a URL pattern for `view` with the admin site's staff check, CSRF protection and cache headers."""
    return path(route, admin.site.admin_view(view), view_kwargs, name=name)


def get_request_user(request: HttpRequest) -> User:
    """Return `request.user`, which is never anonymous because the admin site admits only authenticated staff."""
    return cast("User", request.user)


def get_actor_name(request: HttpRequest) -> str:
    return get_request_user(request).username


def require_permissions(request: HttpRequest, *permissions: str) -> None:
    """Raise `PermissionDenied` unless the user of `request` has all of `permissions`."""
    if not get_request_user(request).has_perms(permissions):
        raise PermissionDenied


def redirect_if_permitted(request: HttpRequest, permission: str, url: str) -> HttpResponse:
    """Redirect to `url`, or to the admin index if the user lacks the `permission` that `url` requires."""
    return redirect(url if get_request_user(request).has_perm(permission) else "admin:index")


def add_error_message(request: HttpRequest, error: RequestError) -> None:
    messages.error(request, f"Nothing was changed: {error}" if request.method == "POST" else str(error))


def get_http_status(error: RequestError | None) -> int:
    if isinstance(error, ForbiddenError):
        return 403
    return 200 if error is None else 400 if isinstance(error, ValidationError) else 409


def render_admin_page(
    request: HttpRequest, template_name: str, title: str, status: int = 200, **context: Any
) -> HttpResponse:
    """Render `template_name` with `context` added to the admin site's own context."""
    context = admin.site.each_context(request) | {"title": title, "subtitle": None} | context
    return TemplateResponse(request, template_name, context, status=status)


def parse_optional_integer(text: str | None) -> int | None:
    """Return `text` as an integer, or None unless it is 1 to 9 digits, which fits every database's integer type."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
