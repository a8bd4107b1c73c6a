"""Running turns, and reading their state."""

from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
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
from common.api.views import get_first_or_404
from realmwar.core.schema import Schema
from turns.actions.attempts import TurnFailedError
from turns.tasks import start_turn

_MASTER_ONLY_COLUMNS = ("sealed_at", "done_at", "battles", "digest", "seconds", "engine", "failures", "error")


class TurnDict(TypedDict):
    """From `sealed_at` on, the fields are null for players, because they would reveal what the fog of war hides."""

    turn: int
    state: Literal["sealed", "done"]
    stopped: bool
    """Whether the turn failed repeatedly, and waits for a game master to post it again."""
    ruleset: int
    """The version of the rules that the turn uses."""
    sealed_at: datetime | None
    done_at: datetime | None
    battles: int | None
    """The number of battles. `battles/?turn=` lists them."""
    digest: str | None
    seconds: dict[str, float] | None
    engine: str | None
    failures: int | None
    error: str | None


class NewTurn(Schema):
    expect: TurnNumber
    """The turn to resolve, which is the game's `resolved_turn` + 1."""


@extend_schema(tags=["Turns"])
class TurnViewSet(GameScopedViewSet):
    action_permission_classes = {"create": [IsMaster]}
    lookup_field = "number"
    lookup_value_converter = "number"
    cursor_fields = {"-number": int}

    def get_queryset(self) -> QuerySet[Any, Any]:
        master_columns = _MASTER_ONLY_COLUMNS if self.access.is_master else ()
        columns = ("number", "state", "stopped", "ruleset__number", *master_columns)
        rows: QuerySet[Any, Any] = self.access.game.turns.values(*columns)
        return rows

    @extend_schema(operation_id="list_turns", responses=TurnDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, game: str, query: PageQuery) -> Response:
        """List the turns that have been sealed, the latest first."""
        rows = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response([_serialize_turn(row) for row in rows])

    @extend_schema(operation_id="run_turn", responses={202: TurnDict})
    @validate_request(body=NewTurn)
    def create(self, request: Request, game: str, body: NewTurn) -> Response:
        """Resolve the next turn. Poll the URL in `Location` until its state is `done`.

        It is safe to repeat: a turn that is sealed or done already is not run twice.
        """
        # If the task runs eagerly in this request, its failure is still reported in the turn's `error`.
        with suppress(TurnFailedError):
            start_turn(self.access.game, body.expect, self.access.actor)
        location = request.build_absolute_uri(f"{body.expect}/")
        return Response(self._read_turn(body.expect), 202, headers={"Location": location})

    @extend_schema(operation_id="read_turn", responses=TurnDict)
    def retrieve(self, request: Request, game: str, number: int) -> Response:
        """Read a turn's state and results."""
        return Response(self._read_turn(number))

    def _read_turn(self, number: int) -> TurnDict:
        return _serialize_turn(get_first_or_404(self.get_queryset().filter(number=number), "turn", number))


def _serialize_turn(row: dict[str, Any]) -> TurnDict:
    """A player's `row` lacks the _MASTER_ONLY_COLUMNS, which become null."""
    return {
        "turn": row["number"],
        "state": row["state"],
        "stopped": row["stopped"],
        "ruleset": row["ruleset__number"],
        "sealed_at": row.get("sealed_at"),
        "done_at": row.get("done_at"),
        "battles": row.get("battles"),
        "digest": row.get("digest"),
        "seconds": row.get("seconds"),
        "engine": row.get("engine"),
        "failures": row.get("failures"),
        "error": row.get("error"),
    }
