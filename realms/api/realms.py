"""Realms, and the cap on all of a realm's stances."""

from typing import Annotated, Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.access import GameAccess
from accounts.api.permissions import IsRulerOrMaster
from accounts.api.viewsets import GameScopedViewSet
from common.api.pagination import PageQuery
from common.api.schemas import EncodedJSONObject, OrderReceiptDict, StanceString, TurnGuardedRequest, wrap_stored_json
from common.api.validation import validate_request
from common.api.views import get_first_or_404
from realms.actions.stances import cap_realm_stance
from realms.queries.units import annotate_pending_caps
from realmwar.core.errors import ForbiddenError
from realmwar.state.units import Stance, StanceLabel


class RealmDict(TypedDict):
    key: str
    name: str
    stance_cap: Annotated[
        StanceString | None, Field(description="As last ordered; null for another realm. Murderous is no cap.")
    ]
    meta: Annotated[EncodedJSONObject | None, Field(description="For game masters only.")]


class CappedRealmDict(RealmDict, OrderReceiptDict):
    pass


class RealmChange(TurnGuardedRequest):
    stance_cap: StanceLabel


@extend_schema(tags=["Realms"])
class RealmViewSet(GameScopedViewSet):
    action_permission_classes = {"partial_update": [IsRulerOrMaster]}

    def get_queryset(self) -> QuerySet[Any]:
        return annotate_pending_caps(self.access.game, self.access.game.realms.all())

    @extend_schema(operation_id="list_realms", responses=RealmDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, game: str, query: PageQuery) -> Response:
        """List all realms."""
        realms = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response([_serialize_realm(self.access, realm) for realm in realms])

    @extend_schema(operation_id="read_realm", responses=RealmDict)
    def retrieve(self, request: Request, game: str, key: str) -> Response:
        """Read a realm."""
        return Response(self._read_realm(key))

    @extend_schema(operation_id="change_realm", responses=CappedRealmDict)
    @validate_request(body=RealmChange)
    def partial_update(self, request: Request, game: str, key: str, body: RealmChange) -> Response:
        """Cap the stances of all of a realm's units.

        A ruler cannot lift a cap that a game master has set.
        """
        access = self.access
        realm = get_first_or_404(access.game.realms.filter(key=key), "realm", key)
        if access.realm not in (None, realm):
            raise ForbiddenError("a ruler can cap only their own realm")
        cap = Stance.from_label(body.stance_cap)
        turn = cap_realm_stance(realm, cap, access.actor, as_master=access.is_master, expected_turn=body.turn)
        return Response(CappedRealmDict(**self._read_realm(key), effective_turn=turn))

    def _read_realm(self, key: str) -> RealmDict:
        return _serialize_realm(self.access, get_first_or_404(self.get_queryset().filter(key=key), "realm", key))


def _serialize_realm(access: GameAccess, realm: Any) -> RealmDict:
    """`realm` must be annotated with `ordered_cap`."""
    return {
        "key": realm.key,
        "name": str(realm),
        "stance_cap": Stance(realm.ordered_cap).label if access.realm in (None, realm) else None,
        "meta": wrap_stored_json(realm.meta) if access.is_master else None,
    }
