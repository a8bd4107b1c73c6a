"""Building blocks for the admin views that belong to a game."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from common.admin.pages import ViewFunction, add_error_message, get_http_status, render_admin_page, require_permissions
from realms.models import Game
from realmwar.core.errors import RequestError


def wrap_game_view(
    *permissions: str, error_url_name: str = "realms_game_change"
) -> Callable[[ViewFunction], ViewFunction]:
    """Make a view require `permissions`, and receive the `Game` instead of the URL's `game_id`.

    A `RequestError` from the view becomes an error message and a redirect to the admin URL `error_url_name`.
    """

    def decorate_view(view: ViewFunction) -> ViewFunction:
        @wraps(view)
        def call_view(request: HttpRequest, game_id: int, **kwargs: Any) -> HttpResponse:
            require_permissions(request, *permissions)
            game = get_object_or_404(Game, pk=game_id)
            try:
                return view(request, game, **kwargs)
            except RequestError as error:
                add_error_message(request, error)
                return redirect(f"admin:{error_url_name}", game.pk)

        return call_view

    return decorate_view


def handle_form_page(
    request: HttpRequest,
    title: str,
    form_class: Callable[..., Form],
    on_valid: ViewFunction,
    submit_label: str,
    game: Game | None = None,
) -> HttpResponse:
    """Render a form of `form_class`, or return `on_valid(**cleaned_data)` if a valid one was submitted.

    If `on_valid` raises a `RequestError`, the form is rendered again with that error.
    """
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    request_error = None
    if form.is_valid():
        try:
            return on_valid(**form.cleaned_data)
        except RequestError as error:
            request_error = error
    context = {"game": game, "form": form, "request_error": request_error, "submit_label": submit_label}
    return render_admin_page(request, "realms/admin/form.html", title, get_http_status(request_error), **context)


def render_game_selection(request: HttpRequest, title: str) -> HttpResponse:
    """Render links to the current URL, one for each recent game, for a view that needs a game and was given none."""
    return render_admin_page(request, "realms/admin/select_game.html", title)
