"""Returning a game to an earlier turn."""

from datetime import datetime

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.permissions import IsMaster
from accounts.api.viewsets import GameScopedViewSet
from common.api.pagination import PageQuery
from common.api.schemas import (
    TurnNumber,
)
from common.api.validation import validate_request
from realmwar.core.schema import Name, Schema
from turns.actions.rollback import roll_back_game
from turns.models import Rollback


class RollbackDict(TypedDict):
    number: int
    from_turn: int
    """The turn that was open before the rollback."""
    to_turn: int
    """The turn that the rollback reopened."""
    reason: str
    created: datetime


class NewRollback(Schema):
    to_turn: TurnNumber
    """The turn to reopen, with the orders that it had. It and all later turns are undone."""
    reason: Name = ""
    """Visible to players."""


@extend_schema(tags=["Turns"])
class RollbackViewSet(GameScopedViewSet):
    action_permission_classes = {"create": [IsMaster]}
    cursor_fields = {"number": int}

    @extend_schema(operation_id="list_rollbacks", responses=RollbackDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, game: str, query: PageQuery) -> Response:
        """List the game's rollbacks."""
        rollbacks = self.paginate_queryset(self.access.game.rollbacks.defer("world", "rows"))
        return self.get_paginated_response([_serialize_rollback(rollback) for rollback in rollbacks])

    @extend_schema(operation_id="roll_back", responses={201: RollbackDict})
    @validate_request(body=NewRollback)
    def create(self, request: Request, game: str, body: NewRollback) -> Response:
        """Return the game to an earlier turn."""
        rollback = roll_back_game(self.access.game, body.to_turn, self.access.actor, body.reason)
        return Response(_serialize_rollback(rollback), 201)


def _serialize_rollback(rollback: Rollback) -> RollbackDict:
    return {
        "number": rollback.number,
        "from_turn": rollback.from_turn,
        "to_turn": rollback.to_turn,
        "reason": rollback.reason,
        "created": rollback.created,
    }
