"""The admin of games: the overview, running a turn and deletion. It also mounts the URLs of a game's other pages."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.views.decorators.http import require_POST
from kombu.exceptions import OperationalError as BrokerError

from common.admin.pages import (
    add_error_message,
    build_admin_path,
    get_actor_name,
    get_request_user,
    parse_optional_integer,
    render_admin_page,
)
from realms.admin.changelists import GAME_FILTER_PARAMETER
from realms.admin.pages import wrap_game_view
from realms.admin.suggestions import list_suggestions
from realms.models import Game
from realms.queries.games import get_latest_ruleset_version
from realmwar.core.errors import RequestError, ValidationError
from realmwar.diplomacy.relations import Relation
from turns.actions.attempts import TurnFailedError
from turns.actions.games import delete_game
from turns.admin import world_files
from turns.admin.turns import redirect_to_overview
from turns.models import Schedule, Turn
from turns.tasks import start_turn

RECENT_TURN_COUNT = 10


@wrap_game_view()
def show_game_overview(request: HttpRequest, game: Game) -> HttpResponse:
    user = get_request_user(request)
    turns = game.turns.select_related("ruleset").defer("ruleset__text").order_by("-number")
    recent_battles = game.battles.filter(turn__gt=game.resolved_turn - RECENT_TURN_COUNT)
    return render_admin_page(
        request,
        "turns/admin/game_overview.html",
        str(game),
        game=game,
        recent_turns=list(turns.filter(state=Turn.State.DONE)[:RECENT_TURN_COUNT]),
        sealed_turn=turns.filter(state=Turn.State.SEALED).first(),
        schedule=Schedule.objects.filter(game=game).first(),
        allied_battle_count=recent_battles.filter(relation__gte=Relation.ALLIANCE).count(),
        ruleset_version=get_latest_ruleset_version(game),
        totals=_count_game_rows(game) | {"men": game.units.aggregate(men=Sum("men", default=0))["men"]},
        can_export=user.has_perms(world_files.EXPORT_PERMISSIONS),
        can_apply_patch=user.has_perms(world_files.APPLY_PATCH_PERMISSIONS),
    )


def _count_game_rows(game: Game) -> dict[str, int]:
    return {name: getattr(game, name).count() for name in ("players", "realms", "regions", "routes", "units")}


@require_POST
@wrap_game_view("turns.add_turn")
def handle_run_turn(request: HttpRequest, game: Game) -> HttpResponse:
    """Start the turn whose number is in the POST field `expect`, so that a repeated request runs no further turn."""
    expected_turn = parse_optional_integer(request.POST.get("expect"))
    try:
        if expected_turn is None:
            raise ValidationError("the request does not say which turn to run")
        if start_turn(game, expected_turn, get_actor_name(request)).state == Turn.State.DONE:
            messages.info(request, f"Turn {expected_turn} has already been run.")
    except (TurnFailedError, BrokerError) as error:
        messages.error(request, f"Turn {expected_turn} is sealed, but could not be run: {error}")
    except RequestError as error:
        add_error_message(request, error)
    fallback_url = f"{reverse('admin:turns_turn_add')}?{GAME_FILTER_PARAMETER}={game.pk}"
    return redirect_to_overview(request, game, fallback_url)


@wrap_game_view("realms.delete_game")
def handle_delete_game(request: HttpRequest, game: Game) -> HttpResponse:
    if request.method == "POST":
        delete_game(game)
        messages.success(request, f"Deleted {game}.")
        return redirect("admin:index")
    dependent_counts = _count_game_rows(game) | {"turns": game.resolved_turn, "battle reports": game.battles.count()}
    context = {"game": game, "object": game, "opts": game._meta, "dependent_counts": dependent_counts}
    return render_admin_page(request, "realms/admin/confirm_delete.html", f"Delete {game}?", 200, **context)


game_urlpatterns: list[URLPattern | URLResolver] = [
    build_admin_path("run/", handle_run_turn, "run_turn"),
    build_admin_path("export.json", world_files.download_world_file, "export_json", file_format="json"),
    build_admin_path("export.yaml", world_files.download_world_file, "export_yaml", file_format="yaml"),
    build_admin_path("apply/", world_files.handle_apply_patch, "apply_patch"),
    build_admin_path("suggest/<str:section>/", list_suggestions, "suggest"),
    path("rules/", include("rulesets.admin.urls")),
]


@admin.register(Game)
class GameAdmin(admin.ModelAdmin[Game]):
    list_display = ["__str__", "key", "open_turn", "created"]
    search_fields = ["key", "name"]
    actions = None

    def get_urls(self) -> list[Any]:
        return [path("<int:game_id>/", include(game_urlpatterns)), *super().get_urls()]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Forbid every lookup. Django allows any local field, and range filters would reveal `Game.secret`."""
        return False

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        return world_files.handle_create_game(request)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        return show_game_overview(request, parse_optional_integer(object_id) or 0)

    def delete_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        """Replace Django's view, which would load and list every dependent row and delete them in one transaction."""
        return handle_delete_game(request, parse_optional_integer(object_id) or 0)
