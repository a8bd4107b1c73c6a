"""Each realm's report of a turn."""

from typing import Literal

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.permissions import IsRuler
from accounts.api.viewsets import GameScopedViewSet
from campaign.queries.reports import get_realm_turn_report
from common.api.schemas import (
    DocumentSchema,
)
from turns.queries.pruning import require_unpruned_turn


class BalanceSchema(DocumentSchema):
    start: int
    gained: int
    lost: int
    end: int


class ReportEntrySchema(DocumentSchema):
    section: Literal[
        "orders", "diplomacy", "marches", "battles", "sieges", "supply", "economy", "commanders", "intelligence"
    ]
    kind: str
    """A stable code, such as `took_by_assault`."""
    text: str
    failed: bool
    """Whether the entry reports an order that was dropped or delayed."""
    region: str | None
    other: str | None
    """Another realm."""
    subject: str | None
    """The key of a commander, a unit or a troop type."""
    men: int
    """The change in the realm's men. The entries sum to the report's balance."""
    money: int
    figure: int
    """Any other number in the text, such as a siege's turns or an estimate of men."""


class TurnReportSchema(DocumentSchema):
    turn: int
    realm: str
    name: str
    date: str
    regions: int
    """The number of regions that the realm owned at the end of the turn."""
    men: BalanceSchema
    money: BalanceSchema | None
    entries: list[ReportEntrySchema]
    """In the order of the turn's phases."""


@extend_schema(tags=["Campaign"])
class TurnReportViewSet(GameScopedViewSet):
    permission_classes = [IsRuler]
    lookup_field = "turn"
    lookup_value_converter = "number"

    @extend_schema(operation_id="read_turn_report", responses=TurnReportSchema)
    def retrieve(self, request: Request, game: str, turn: int) -> Response:
        """Read what the realm did, saw, gained and lost in a turn of a campaign, and why."""
        require_unpruned_turn(self.access.game, turn)
        return Response(get_realm_turn_report(self.access.required_realm, turn))
