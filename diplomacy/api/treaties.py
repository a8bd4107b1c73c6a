"""The declarations and offers that change relations."""

import re
from typing import Annotated, Literal

from django.db.models import F
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.access import filter_visible_treaties, get_referenced_realm
from accounts.api.permissions import IsRuler
from accounts.api.viewsets import GameScopedViewSet
from common.api.pagination import PageQuery
from common.api.schemas import (
    RelationString,
    TurnGuardedRequest,
    document_as,
)
from common.api.validation import validate_request
from common.api.views import get_first_or_404
from diplomacy.actions import accept_treaty_offer, declare_relation, offer_relation, withdraw_treaty_offer
from diplomacy.models import Treaty
from diplomacy.queries import filter_open_offers, filter_pending_treaties
from realms.models import Game
from realmwar.core.errors import ForbiddenError, NotFoundError, format_value
from realmwar.core.schema import Key, NameNormalizer
from realmwar.diplomacy.relations import Relation, RelationLabel

_RELATION_LABELS = Relation.get_labels()


class TreatyDict(TypedDict):
    key: str
    kind: Literal["declaration", "offer"]
    realm: str
    """The realm that made it."""
    other: str
    relation: RelationString
    state: Annotated[str, document_as(Literal["declared", "offered", "accepted", "withdrawn", "lapsed", "overtaken"])]
    turn: int
    """The turn that was open when it was made."""
    effective_turn: int | None
    """The first turn of the new relation, if declared or accepted."""
    last_turn: int | None
    """The last turn in which an offer can be accepted."""


class TreatyQuery(PageQuery):
    pending: bool = False
    """Lists only open offers, and changes that have not yet taken effect."""


class NewTreaty(TurnGuardedRequest):
    kind: Annotated[Literal["declaration", "offer"], NameNormalizer]
    """A declaration lowers a relation unilaterally. An offer raises one, if the other realm accepts."""
    other: Key
    relation: RelationLabel


@extend_schema(tags=["Diplomacy"])
class TreatyViewSet(GameScopedViewSet):
    action_permission_classes = {"create": [IsRuler]}
    cursor_fields = {"-turn": int, "sender": str, "receiver": str, "-number": int}

    @extend_schema(operation_id="list_treaties", responses=TreatyDict)
    @validate_request(query=TreatyQuery)
    def list(self, request: Request, game: str, query: TreatyQuery) -> Response:
        """List the declarations and offers made by or to the caller's realm, the latest turn first."""
        treaties = filter_visible_treaties(self.access)
        if query.pending:
            treaties &= filter_open_offers(self.access.game) | filter_pending_treaties(self.access.game)
        page = self.paginate_queryset(treaties.annotate(sender=F("realm__key"), receiver=F("other__key")))
        return self.get_paginated_response([_serialize_treaty(self.access.game, treaty) for treaty in page])

    @extend_schema(operation_id="make_treaty", responses={201: TreatyDict})
    @validate_request(body=NewTreaty)
    def create(self, request: Request, game: str, body: NewTreaty) -> Response:
        """Declare a lower relation, or offer a higher one. Repeating the request changes nothing."""
        access, relation = self.access, Relation.from_label(body.relation)
        other_realm = get_referenced_realm(access.game, body.other, ("other",))
        create_treaty = declare_relation if body.kind == "declaration" else offer_relation
        treaty = create_treaty(access.required_realm, other_realm, relation, access.actor, expected_turn=body.turn)
        return Response(_serialize_treaty(access.game, treaty), 201)

    @extend_schema(operation_id="read_treaty", responses=TreatyDict)
    def retrieve(self, request: Request, game: str, key: str) -> Response:
        """Read a declaration or an offer."""
        return Response(_serialize_treaty(self.access.game, self._get_treaty(key)))

    @extend_schema(operation_id="accept_offer", responses=TreatyDict)
    @action(["post"], detail=True, url_path="accept", permission_classes=[IsRuler])
    @validate_request(body=TurnGuardedRequest)
    def accept_offer(self, request: Request, game: str, key: str, body: TurnGuardedRequest) -> Response:
        """Accept an offer. The new relation counts from the open turn."""
        if (offer := self._get_treaty(key)).other != self.access.realm:
            raise ForbiddenError("only the realm that received an offer can accept it")
        treaty = accept_treaty_offer(offer, self.access.actor, expected_turn=body.turn)
        return Response(_serialize_treaty(self.access.game, treaty))

    @extend_schema(operation_id="withdraw_offer", responses=TreatyDict)
    @action(["post"], detail=True, url_path="withdraw", permission_classes=[IsRuler])
    @validate_request(body=TurnGuardedRequest)
    def withdraw_offer(self, request: Request, game: str, key: str, body: TurnGuardedRequest) -> Response:
        """Withdraw an offer that has not been accepted."""
        if (offer := self._get_treaty(key)).realm != self.access.realm:
            raise ForbiddenError("only the realm that made an offer can withdraw it")
        treaty = withdraw_treaty_offer(offer, self.access.actor, expected_turn=body.turn)
        return Response(_serialize_treaty(self.access.game, treaty))

    def _get_treaty(self, key: str) -> Treaty:
        if not (match := re.fullmatch(r"(.+)\.(.+)\.([0-9]{1,9})", key)):
            raise NotFoundError(f"no such treaty: {format_value(key)}")
        treaties = filter_visible_treaties(self.access)
        treaties = treaties.filter(realm__key=match[1], other__key=match[2], number=int(match[3]))
        return get_first_or_404(treaties, "treaty", key)


def _serialize_treaty(game: Game, treaty: Treaty) -> TreatyDict:
    has_lapsed = treaty.state == Treaty.State.OFFERED and (treaty.last_turn or 0) < game.open_turn
    return {
        "key": treaty.key,
        "kind": "declaration" if treaty.last_turn is None else "offer",
        "realm": treaty.realm.key,
        "other": treaty.other.key,
        "relation": _RELATION_LABELS[treaty.relation],
        "state": "lapsed" if has_lapsed else str(treaty.state),
        "turn": treaty.turn,
        "effective_turn": treaty.effective_turn,
        "last_turn": treaty.last_turn,
    }
