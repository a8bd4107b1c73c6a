"""Base classes for the changelists of a game's rows. They skip Django's features that are slow on large tables."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import Max, Model, QuerySet
from django.http import HttpRequest, QueryDict
from django.urls import reverse

from common.admin.pages import parse_optional_integer
from realms.models import Game, Realm
from turns.queries.pruning import filter_pruned_turns

GAME_FILTER_PARAMETER = "game__id__exact"
MAX_CHOICES = 40


def get_selected_game(request: HttpRequest) -> Game | None:
    """Return the game that the query string filters by, directly or in the preserved changelist filters."""
    preserved_filters = QueryDict(request.GET.get("_changelist_filters", ""))
    game_id = parse_optional_integer(
        request.GET.get(GAME_FILTER_PARAMETER) or preserved_filters.get(GAME_FILTER_PARAMETER)
    )
    return Game.objects.filter(pk=game_id).first() if game_id else None


def build_changelist_url(model: type[Model], game_id: int, **related_ids: int) -> str:
    """Return the URL of the changelist of `model`, filtered by `game_id` and by the foreign keys in `related_ids`."""
    url_path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    related_filters = "".join(f"&{field_name}__id__exact={pk}" for field_name, pk in related_ids.items())
    return f"{url_path}?{GAME_FILTER_PARAMETER}={game_id}{related_filters}"


class LimitedChoicesFilter(admin.SimpleListFilter):
    """A foreign key filter that offers the first `MAX_CHOICES` rows and the selected one.

    `parameter_name` is also the ORM lookup.
    """

    def get_choice_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        queryset = self.get_choice_queryset(request)
        instances = {*queryset[:MAX_CHOICES], *queryset.filter(pk=parse_optional_integer(self.value()))}
        return sorted(((str(instance.pk), str(instance)) for instance in instances), key=lambda choice: choice[1])

    def has_output(self) -> bool:
        # Django does not apply a filter that has no output.
        return bool(self.value()) or len(self.lookup_choices) > 1

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return self.filter_by_choice(queryset, parse_optional_integer(self.value()) or 0) if self.value() else queryset

    def filter_by_choice(self, queryset: QuerySet[Any], pk: int) -> QuerySet[Any]:
        return queryset.filter(**{str(self.parameter_name): pk})


class GameFilter(LimitedChoicesFilter):
    title = "game"
    parameter_name = GAME_FILTER_PARAMETER

    def get_choice_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return Game.objects.order_by("-pk")


class RealmFilter(LimitedChoicesFilter):
    title = "realm"
    parameter_name = "realm__id__exact"

    def get_choice_queryset(self, request: HttpRequest) -> QuerySet[Realm]:
        game_id = parse_optional_integer(request.GET.get(GAME_FILTER_PARAMETER)) or 0
        return Realm.objects.filter(game=game_id).order_by("pk")


class GameScopedAdmin(admin.ModelAdmin[Any]):
    """The admin of a model that has a `game` foreign key."""

    change_list_template = "realms/admin/change_list.html"
    list_filter = [GameFilter]
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    actions: Any = None

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return [*self.list_display, *([] if GAME_FILTER_PARAMETER in request.GET else ["game"])]

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return ["game", *(self.list_select_related or ())]  # type: ignore[misc]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        title = str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title} | (extra_context or {}))


class ReadOnlyAdmin(GameScopedAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PrunableAdmin(ReadOnlyAdmin):
    """The admin of a model whose rows `realmwar prune` deletes. Its changelist shows each game's last pruned turn."""

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        turns = filter_pruned_turns()
        if game_id := parse_optional_integer(request.GET.get(GAME_FILTER_PARAMETER)):
            turns = turns.filter(game=game_id)
        pruned_games = turns.values_list("game__key").annotate(last_turn=Max("number")).order_by("game__key")
        return super().changelist_view(request, {"pruned_games": pruned_games} | (extra_context or {}))
