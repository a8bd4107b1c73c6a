"""The admins of turns and rollbacks. Adding a turn runs it, and adding a rollback performs it."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from common.admin.pages import get_actor_name, get_request_user, render_admin_page, require_permissions
from realms.admin.changelists import GameFilter, ReadOnlyAdmin, get_selected_game
from realms.admin.pages import handle_form_page, render_game_selection
from realms.models import Game
from realmwar.core.schema import MAX_NAME_LENGTH
from turns.actions.rollback import roll_back_game
from turns.models import Rollback, Turn
from turns.queries.pruning import filter_pruned_turns


def redirect_to_overview(request: HttpRequest, game: Game, fallback_url: str) -> HttpResponse:
    """Redirect to the overview of `game`, or to `fallback_url` if the user lacks the permission to open it."""
    if admin.site.get_model_admin(Game).has_view_or_change_permission(request):
        return redirect("admin:realms_game_change", game.pk)
    return redirect(fallback_url)


@admin.register(Turn)
class TurnAdmin(ReadOnlyAdmin):
    list_display = ["number", "get_state_label", "battles", "sealed_at", "done_at", "error"]
    list_filter = [GameFilter, "state"]
    ordering = ["-pk"]
    sortable_by = ()
    fields = [
        "game",
        "number",
        "get_state_label",
        "error",
        "attempts",
        "failures",
        "ruleset",
        "engine",
        "digest",
        "seconds",
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Turn]:
        is_pruned = Exists(filter_pruned_turns().filter(pk=OuterRef("pk")))
        return Turn.with_undone.annotate(is_pruned=is_pruned).order_by("-pk")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return get_request_user(request).has_perm("turns.add_turn")

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        require_permissions(request, "turns.add_turn")
        if (game := get_selected_game(request)) is None:
            return render_game_selection(request, "Run a turn")
        return render_admin_page(request, "turns/admin/run_turn.html", "Run a turn", game=game)

    @admin.display(description="State")
    def get_state_label(self, turn: Any) -> str:
        if turn.undone_by:
            return f"undone by rollback {turn.undone_by}"
        if turn.state == Turn.State.DONE:
            return "done, pruned" if turn.is_pruned else "done"
        return "stopped" if turn.stopped else "failed, to be tried again" if turn.failures else "being resolved"


class RollbackForm(forms.Form):
    to_turn = forms.IntegerField(
        min_value=1, help_text="It opens again, with the orders that it had. It and all later turns are undone."
    )
    reason = forms.CharField(required=False, max_length=MAX_NAME_LENGTH, help_text="Players read it.")


@admin.register(Rollback)
class RollbackAdmin(ReadOnlyAdmin):
    list_display = ["number", "from_turn", "to_turn", "reason", "actor", "created"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rollback]:
        return super().get_queryset(request).defer("world", "rows")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return get_request_user(request).has_perm("turns.add_rollback")

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        require_permissions(request, "turns.add_rollback")
        if (game := get_selected_game(request)) is None:
            return render_game_selection(request, "Roll back")

        def perform_rollback(to_turn: int, reason: str) -> HttpResponse:
            roll_back_game(game, to_turn, get_actor_name(request), reason)
            messages.success(request, f"Turn {to_turn} is open again.")
            return redirect_to_overview(request, game, fallback_url="admin:index")

        title = f"Roll back from turn {game.open_turn}"
        return handle_form_page(request, title, RollbackForm, perform_rollback, "Roll back", game)
