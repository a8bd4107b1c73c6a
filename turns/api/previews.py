"""Previews of a change, before it is ordered."""

from typing import Literal

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.access import Role
from accounts.api.permissions import IsPlayer
from accounts.api.viewsets import GameScopedViewSet
from battles.actions import validate_plan_units
from battles.api.report_schemas import ConfrontationSchema, OddsSchema, SideChoiceSchema
from battles.queries import get_realm_plans
from common.api.exceptions import prefix_error_paths
from common.api.schemas import (
    DocumentSchema,
)
from common.api.throttling import PreviewThrottle
from common.api.validation import validate_request
from realms.api.units import validate_commanded_units
from realmwar.analysis.previews.schemas import PreviewRequest
from turns.queries.preview import build_preview


class BattleSideOddsSchema(DocumentSchema):
    side: Literal["attacker", "defender"]
    chance: float
    """The probability of winning, if the estimates are right."""
    chance_if_weaker: float
    """The same if the other side is weaker by the maximum error of an estimate. It uses a tenth of the runs."""
    chance_if_stronger: float
    loss: float
    """The mean share of its men that the caller's side loses."""


class ConfrontationPreviewSchema(ConfrontationSchema):
    attacker_men: int
    defender_men: int
    odds: OddsSchema
    yours: BattleSideOddsSchema | None
    """Null if the caller's realm takes no side."""


class RegionForecastSchema(DocumentSchema):
    confrontations: list[ConfrontationPreviewSchema]
    realms: list[SideChoiceSchema]
    """Why each realm in the region would take a side, or none."""


class RegionPreviewSchema(DocumentSchema):
    region: str
    name: str
    changed: bool
    """Whether the change alters who fights there, or the odds."""
    text: str
    before: RegionForecastSchema
    """With the orders already given."""
    after: RegionForecastSchema


class PreviewSchema(DocumentSchema):
    turn: int
    runs: int
    assumptions: list[str]
    regions: list[RegionPreviewSchema]
    """The regions that change come first."""


@extend_schema(tags=["Previews"])
class PreviewViewSet(GameScopedViewSet):
    permission_classes = [IsPlayer]
    throttle_classes = [PreviewThrottle]

    @extend_schema(operation_id="preview_change", responses={200: PreviewSchema})
    @validate_request(body=PreviewRequest)
    def create(self, request: Request, game: str, body: PreviewRequest) -> Response:
        """See who would fight whom, why, and at what odds, with a change and without it.

        It changes nothing, uses only what the realm knows, and never uses the turn's random numbers.
        """
        access, realm = self.access, self.access.required_realm
        validate_commanded_units(access, [unit.key for unit in body.units])
        if body.plan:
            access.require_role(Role.RULER)
            with prefix_error_paths("plan"):
                validate_plan_units(realm, body.plan, get_realm_plans(access.game, realm).values())
        return Response(build_preview(realm, body))
