"""Autocompletion for a field that holds the key of another entity. A select box would load every entity."""

from django.db.models import Model, Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse

from common.admin.pages import require_permissions
from realms.admin.pages import wrap_game_view
from realms.models import Game
from realmwar.formats.world_files.patching import IDENTITY_FIELDS
from realmwar.formats.world_files.schema import SECTION_SCHEMAS

MAX_SUGGESTIONS = 15


def build_suggestions_url(game: Game, model: type[Model]) -> str:
    return reverse("admin:suggest", args=[game.pk, f"{model._meta.model_name}s"])


@wrap_game_view()
def list_suggestions(request: HttpRequest, game: Game, section: str) -> HttpResponse:
    """Return `{key: name}` for the entities of the world file `section` whose key or name contains parameter `q`."""
    if section not in SECTION_SCHEMAS or section in IDENTITY_FIELDS:
        raise Http404
    manager, search_term = getattr(game, section), request.GET.get("q", "").replace("\0", "")
    require_permissions(request, f"{manager.model._meta.app_label}.view_{manager.model._meta.model_name}")
    matches = manager.filter(Q(key__icontains=search_term) | Q(name__icontains=search_term)).order_by("key")
    return JsonResponse(dict(matches.values_list("key", "name")[:MAX_SUGGESTIONS]))
