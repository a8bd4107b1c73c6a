"""Template tags for the admin's tab bar and index page."""

from typing import Any, NamedTuple

from django import template
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from django.urls import reverse

from campaign.models import CampaignProgress
from common.admin.pages import get_request_user
from realms.admin.changelists import GAME_FILTER_PARAMETER, MAX_CHOICES, get_selected_game
from realms.models import Game
from rulesets.admin import VIEW_RULES_PERMISSION

register = template.Library()

_GAME_PAGE_TABS = [("Overview", "realms_game_change", "realms.view_game"), ("Rules", "rules", VIEW_RULES_PERMISSION)]
"""The title, URL name and required permission of each tab that is not a changelist."""
_MODEL_TAB_ORDER = [
    *("battle", "realm", "realmrelation", "region", "route", "unit"),
    *("commander", "garrison", "levy", "spynetwork"),
    *("event", "turn", "rollback", "player", "gamemaster", "schedule"),
]
"""Model names. Any other model follows these."""


class GameTab(NamedTuple):
    title: str
    url: str
    is_current: bool


@register.inclusion_tag("realms/admin/includes/game_tabs.html")
def render_game_tabs(request: HttpRequest, game: Game | None = None) -> dict[str, Any]:
    """Render the tabs that the user may open for `game`, by default the game that the query string selects."""
    if not (game := game or get_selected_game(request)):
        return {"game": None, "tabs": []}
    tabs = []
    for title, url_name, permission in _GAME_PAGE_TABS:
        if get_request_user(request).has_perm(permission):
            url_path = reverse(f"admin:{url_name}", args=[game.pk])
            tabs.append(GameTab(title, url_path, request.path.startswith(url_path)))
    for model in sorted(_list_visible_models(request, game), key=_get_tab_index):
        url_path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        url = f"{url_path}?{GAME_FILTER_PARAMETER}={game.pk}"
        tabs.append(GameTab(str(model._meta.verbose_name_plural), url, request.path.startswith(url_path)))
    return {"game": game, "tabs": tabs}


def _get_tab_index(model: type[Model]) -> int:
    model_name = model._meta.model_name
    return _MODEL_TAB_ORDER.index(model_name) if model_name in _MODEL_TAB_ORDER else len(_MODEL_TAB_ORDER)


def _list_visible_models(request: HttpRequest, game: Game) -> list[type[Model]]:
    """Return the registered models that have a `game` and that the user may view. Campaign models need a campaign."""
    is_campaign = CampaignProgress.objects.filter(game=game).exists()
    return [
        model
        for model, model_admin in admin.site._registry.items()  # The site has no public iterator.
        if _has_game_field(model)
        and model_admin.has_view_or_change_permission(request)
        and (is_campaign or model._meta.app_label != "campaign")
    ]


def _has_game_field(model: type[Model]) -> bool:
    return any(field.name == "game" and field.is_relation for field in model._meta.fields)


@register.simple_tag
def group_models_by_scope(app_list: list[dict[str, Any]]) -> list[tuple[str, list[dict[str, Any]]]]:
    """Regroup the model entries of the admin's `app_list`, except `Game`, by whether they belong to a game."""
    entries = [
        entry
        for app in app_list
        for entry in app["models"]
        if entry["model"] is not Game and (entry["admin_url"] or entry["add_url"])
    ]
    return [
        ("Accounts and the server", [entry for entry in entries if not _has_game_field(entry["model"])]),
        ("Across all games", [entry for entry in entries if _has_game_field(entry["model"])]),
    ]


@register.simple_tag
def list_newest_games() -> list[Game]:
    return list(Game.objects.order_by("-pk")[:MAX_CHOICES])
