"""The views that create a game from a world file, apply a partial world file, and export one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from accounts.models import Player
from campaign.models import Commander, Garrison, Levy, SpyNetwork
from common.admin.cascades import list_missing_permissions
from common.admin.pages import get_actor_name, require_permissions
from diplomacy.models import RealmRelation
from realms.actions.locking import lock_game
from realms.admin.pages import handle_form_page, wrap_game_view
from realms.models import Game, Realm, Region, Route, Unit
from realmwar.core.errors import ForbiddenError, ValidationError
from realmwar.core.schema import MAX_KEY_LENGTH
from realmwar.formats.documents import MAX_BYTES, Document, parse_document
from realmwar.formats.world_files.reader import parse_world
from realmwar.formats.world_files.writer import format_world_yaml, iter_json_lines
from rulesets.admin import PUBLISH_RULES_PERMISSION, VIEW_RULES_PERMISSION
from turns.actions.games import create_game
from turns.actions.sync import sync_world
from turns.queries.export import export_game

_ENTITY_MODELS = (Realm, RealmRelation, Region, Route, Unit, Commander, Garrison, Levy, SpyNetwork)


def _list_entity_permissions(*actions: str) -> list[str]:
    return [
        f"{model._meta.app_label}.{action}_{model._meta.model_name}" for model in _ENTITY_MODELS for action in actions
    ]


EXPORT_PERMISSIONS = ["realms.view_game", VIEW_RULES_PERMISSION, *_list_entity_permissions("view")]
APPLY_PATCH_PERMISSIONS = [
    "realms.change_game",
    PUBLISH_RULES_PERMISSION,
    *_list_entity_permissions("add", "change", "delete"),
]


class NewGameForm(forms.Form):
    key = forms.CharField(
        max_length=MAX_KEY_LENGTH, help_text="Its name in commands and the API: letters, digits, - and _"
    )
    world = forms.FileField(label="World file", allow_empty_file=True, help_text="YAML or JSON.")


class WorldPatchForm(forms.Form):
    world = forms.FileField(
        label="Partial world file",
        allow_empty_file=True,
        help_text="YAML or JSON. What it lists is added or changed, all or nothing, and the rest stays as it is. "
        "A line such as “name: Border War” renames the game.",
    )


def handle_create_game(request: HttpRequest) -> HttpResponse:
    def create_from_upload(key: str, world: Any) -> HttpResponse:
        game = create_game(key, parse_world(_parse_upload(world)), actor=get_actor_name(request))
        messages.success(request, f"Created {game}.")
        return redirect("admin:realms_game_change", game.pk)

    require_permissions(request, "realms.add_game")
    return handle_form_page(request, "New game", NewGameForm, create_from_upload, "Create")


@wrap_game_view(*APPLY_PATCH_PERMISSIONS)
def handle_apply_patch(request: HttpRequest, game: Game) -> HttpResponse:
    def apply_upload(world: Any) -> HttpResponse:
        document = _parse_upload(world)
        with document.add_error_locations(), _guard_player_deletion(request, game):
            if not isinstance(document.data, dict):
                raise ValidationError("must be a mapping of fields, such as regions and units")
            sync_world(game, document.data, get_actor_name(request))
        messages.success(request, f"Applied {document.source}.")
        return redirect("admin:realms_game_change", game.pk)

    return handle_form_page(request, "Change the world from a file", WorldPatchForm, apply_upload, "Apply", game)


@wrap_game_view(*EXPORT_PERMISSIONS)
def download_world_file(request: HttpRequest, game: Game, file_format: str) -> HttpResponse:
    """Return the export of `game` as an attachment. `file_format` is "json" or "yaml"."""
    world_file = export_game(game)
    text = format_world_yaml(world_file) if file_format == "yaml" else "\n".join(iter_json_lines(world_file)) + "\n"
    filename = f"{game.key}-turn-{world_file['source']['turn'] - 1}.{file_format}"
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(text, f"application/{file_format}; charset=utf-8", headers=headers)


@contextmanager
def _guard_player_deletion(request: HttpRequest, game: Game) -> Iterator[None]:
    """Roll the block back if it deletes players of `game` and the user of `request` lacks `delete_player`."""
    with lock_game(game.pk):
        player_count = game.players.count()
        yield
        if game.players.count() < player_count and (permissions := list_missing_permissions(request, [Player])):
            raise ForbiddenError(f"removing a realm that has players requires the permission “{permissions[0]}”")


def _parse_upload(upload: Any) -> Document:
    if upload.size > MAX_BYTES:
        raise ValidationError(f"is over the limit of {MAX_BYTES >> 20} MB", upload.name)
    return parse_document(upload.read(), upload.name)
