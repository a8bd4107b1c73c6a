"""Exporting and synchronizing a game's whole world."""

import json
from types import GenericAlias
from typing import TYPE_CHECKING, Annotated, Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from pydantic import Field, SkipValidation, create_model
from pydantic.fields import FieldInfo
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.permissions import IsMaster
from accounts.api.viewsets import GameScopedViewSet
from common.api.exceptions import prefix_error_paths
from common.api.schemas import (
    OrderReceiptDict,
    TurnNumber,
)
from common.api.validation import validate_request
from realmwar.core.schema import Schema
from realmwar.formats.documents import Document
from realmwar.formats.world_files.patching import IDENTITY_FIELDS
from realmwar.formats.world_files.pending_schema import PendingEntry
from realmwar.formats.world_files.reader import parse_world
from realmwar.formats.world_files.schema import SECTION_SCHEMAS, WorldFile
from realmwar.turns.world import World
from turns.actions.sync import sync_world
from turns.queries.export import export_game

MAX_WORLD_BYTES = 64 * 2**20
_LIST_FIELDS = {*SECTION_SCHEMAS, "pending"}

PostedWorld = Annotated[WorldFile, SkipValidation]
"""Documented as a world file, but left unvalidated for `parse_posted_world`."""


def _make_field_optional(field: FieldInfo) -> tuple[Any, Any]:
    """Return a nullable field with no default in the OpenAPI schema, which a generated client would always send."""
    annotation: Any = Annotated[field.annotation, Field(), *field.metadata]
    return annotation | None, Field(default_factory=lambda: None, description=field.description)


def _make_patch_list_type(section: str) -> Any:
    """Return the type of a list of the entries of `section` in which only the identifying fields are required."""
    entry_schema, identity_fields = SECTION_SCHEMAS[section], IDENTITY_FIELDS.get(section, ("key",))
    fields: dict[str, Any] = {
        name: (field.annotation, field) if (field.alias or name) in identity_fields else _make_field_optional(field)
        for name, field in entry_schema.model_fields.items()
    }
    return GenericAlias(list, create_model(f"{entry_schema.__name__}Patch", __base__=Schema, **fields))


if TYPE_CHECKING:

    class WorldPatchRequest(Schema):
        """A partial world file. Its lists are only documented here; `sync_world` validates them."""

else:
    WorldPatchRequest = create_model(
        "WorldPatchRequest",
        __base__=Schema,
        **{
            name: _make_field_optional(field)
            for name, field in WorldFile.model_fields.items()
            if name not in _LIST_FIELDS
        },
        turn=(
            TurnNumber | None,
            Field(None, description="The turn that must be open. If another is, the response is 409."),
        ),
        pending=(
            SkipValidation[list[PendingEntry]],
            Field(default_factory=list, description="Accepted only as exported, with `source`. It changes nothing."),
        ),
        **{
            section: (SkipValidation[_make_patch_list_type(section)], Field(default_factory=list))
            for section in SECTION_SCHEMAS
        },
        remove=(
            SkipValidation[dict[str, list[str | dict[str, Any]]]],
            Field(default_factory=dict, description="By list: the keys to remove, or the entries if they have no key."),
        ),
    )


class SyncReceiptDict(OrderReceiptDict):
    realms: int
    """The number of realms after the change. The other fields are counts too."""
    regions: int
    routes: int
    units: int


@extend_schema(tags=["Worlds"])
class WorldViewSet(GameScopedViewSet):
    permission_classes = [IsMaster]

    @extend_schema(operation_id="export_world", responses=WorldFile)
    def retrieve(self, request: Request, game: str) -> HttpResponse:
        """Export the game as a world file: its current world, its latest rules and its pending orders."""
        # `meta` may hold numbers and strings that orjson rejects, so this bypasses the renderer.
        return HttpResponse(json.dumps(export_game(self.access.game)), "application/json")

    @extend_schema(operation_id="patch_world", responses=SyncReceiptDict)
    @validate_request(body=WorldPatchRequest, max_body_bytes=MAX_WORLD_BYTES)
    def partial_update(self, request: Request, game: str, body: WorldPatchRequest) -> Response:
        """Upsert the entries of a partial world file: all of them, or none.

        Omitted fields keep their values, and null restores the default. A stance, cap or relation given here
        overrides players' pending orders. The response is 409 while a turn is being resolved, and for an
        export whose `source` is stale.
        """
        return Response(self._sync_world(body, replace=False))

    @extend_schema(operation_id="put_world", responses=SyncReceiptDict)
    @validate_request(body=WorldPatchRequest, max_body_bytes=MAX_WORLD_BYTES)
    def update(self, request: Request, game: str, body: WorldPatchRequest) -> Response:
        """Replace each list that is given, deleting the entries that it omits: all of them, or none.

        A stance, cap or captain that an entry omits stays as the players set it. Its other fields get their defaults.
        The response is 409 for an export whose `source` is stale.
        """
        return Response(self._sync_world(body, replace=True))

    def _sync_world(self, body: WorldPatchRequest, *, replace: bool) -> SyncReceiptDict:
        game, patch = self.access.game, {name: getattr(body, name) for name in body.model_fields_set}
        turn = sync_world(game, patch, self.access.actor, replace=replace)
        return {
            "effective_turn": turn,
            "realms": game.realms.count(),
            "regions": game.regions.count(),
            "routes": game.routes.count(),
            "units": game.units.count(),
        }


def parse_posted_world(data: object) -> World:
    """Parse the field `world` of a request body."""
    with prefix_error_paths("world"):
        return parse_world(Document(data))
