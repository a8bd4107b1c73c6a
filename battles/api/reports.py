"""Battle reports, with fog of war applied for the caller."""

import re
from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.access import filter_visible_battles
from accounts.api.viewsets import GameScopedViewSet
from battles.api.report_schemas import BattleReportSchema, BattleSummarySchema, ReplaySchema
from common.api.pagination import KeysetPagination, PageQuery
from common.api.schemas import (
    TurnNumber,
)
from common.api.validation import validate_request
from common.api.views import get_first_or_404
from realmwar.battles.reports.document import BattleReportReader, ReportViewer
from realmwar.core.errors import NotFoundError, format_value
from realmwar.core.schema import Key
from turns.queries.pruning import get_last_pruned_turn, require_unpruned_turn
from turns.queries.world import load_latest_ruleset

MAX_BATTLE_PAGE_SIZE = 1000


class BattleQuery(PageQuery):
    limit: int = Field(100, ge=1, le=MAX_BATTLE_PAGE_SIZE)
    """The maximum number of items on a page."""
    turn: TurnNumber | None = None
    region: Key | None = None


class BattlePagination(KeysetPagination):
    """Adds `last_pruned_turn` to each page."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        self.last_pruned_turn = get_last_pruned_turn(view.access.game)
        return super().paginate_queryset(queryset, request, view)

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        response.data["last_pruned_turn"] = self.last_pruned_turn
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page_schema = super().get_paginated_response_schema(schema)
        page_schema["required"].append("last_pruned_turn")
        page_schema["properties"]["last_pruned_turn"] = {
            "type": "integer",
            "description": "The battles of this turn and of earlier turns were pruned. 0 if no turn was.",
        }
        return page_schema


@extend_schema(tags=["Battles"])
class BattleViewSet(GameScopedViewSet):
    pagination_class = BattlePagination
    cursor_fields = {"-turn": int, "region": str, "number": int}

    @extend_schema(operation_id="list_battles", responses=BattleSummarySchema)
    @validate_request(query=BattleQuery)
    def list(self, request: Request, game: str, query: BattleQuery) -> Response:
        """List the battles fought where the caller's realm had troops or land, the latest turn first."""
        if query.turn:
            require_unpruned_turn(self.access.game, query.turn)
        filters = query.model_dump(include={"turn", "region"}, exclude_none=True)
        battles = self.paginate_queryset(filter_visible_battles(self.access).filter(**filters))
        viewer = self._build_viewer()
        return self.get_paginated_response([battle.load_report(viewer).build_summary() for battle in battles])

    @extend_schema(operation_id="read_battle", responses=BattleReportSchema)
    def retrieve(self, request: Request, game: str, key: str) -> Response:
        """Read a battle's report: who took which side and why, each unit's fate, and the timeline."""
        return Response(self._load_report(key).build_document())

    @extend_schema(operation_id="read_replay", responses=ReplaySchema)
    @action(detail=True, url_path="replay")
    def retrieve_replay(self, request: Request, game: str, key: str) -> Response:
        """Read a battle's replay: the field, its blocks of men, and their positions minute by minute."""
        return Response(self._load_report(key).build_replay())

    def _load_report(self, key: str) -> BattleReportReader:
        if not (match := re.fullmatch(r"([0-9]{1,9})-(.+)-([0-9]{1,9})", key)):
            raise NotFoundError(f"no such battle: {format_value(key)}")
        turn, region, number = int(match[1]), match[2], int(match[3])
        require_unpruned_turn(self.access.game, turn)
        battles = filter_visible_battles(self.access).filter(turn=turn, region=region, number=number)
        return get_first_or_404(battles, "battle", key).load_report(self._build_viewer())

    def _build_viewer(self) -> ReportViewer | None:
        """Return None for a game master, to whom no fog applies."""
        if not self.access.realm:
            return None
        rules = load_latest_ruleset(self.access.game)
        return ReportViewer(self.access.realm.key, bytes(self.access.game.secret), rules.fog, rules)
