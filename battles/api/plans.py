"""Battle plans, and the battlefields that they are made for."""

from typing import Annotated, Literal

import orjson
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.permissions import IsRuler
from accounts.api.viewsets import GameScopedViewSet
from battles.actions import remove_plan, save_plan
from battles.queries import SavedPlan, get_realm_plans
from common.api.pagination import PageQuery
from common.api.schemas import (
    EncodedJSONObject,
    JSONObject,
    OrderReceiptDict,
    TurnGuardedRequest,
    document_as,
)
from common.api.throttling import PreviewThrottle
from common.api.validation import validate_request
from common.api.views import get_first_or_404
from realmwar.battles.battlefield import Feature
from realmwar.battles.plans.ai import ArmyOrder, generate_plan
from realmwar.battles.plans.standing import ArmyPlan
from realmwar.core.errors import NotFoundError, ValidationError, ValidationIssue, format_value
from realmwar.core.schema import Key, NameNormalizer, validate_key
from realmwar.diplomacy.relations import Side
from realmwar.state.units import Stance
from realmwar.turns.battlefields import build_region_features
from realmwar.turns.fog import is_naval
from realmwar.turns.ruleset import Ruleset
from turns.queries.fog import load_visible_regions
from turns.queries.world import load_latest_ruleset


class StoredPlanDict(TypedDict):
    key: str
    effective_turn: int | None
    """The first turn that will use the last change; null once a turn has applied it."""
    plan: EncodedJSONObject
    """In the format that `PUT` accepts, without default values."""


class BattlefieldDict(TypedDict):
    depth_m: float
    """From edge to edge. The field is as wide as the armies need."""
    features: list[Annotated[JSONObject, document_as(Feature)]]
    """The origin is the field's centre, and the attacker comes from negative y."""


class DraftDict(TypedDict):
    plan: EncodedJSONObject
    """In the format that `PUT` and previews accept."""
    battlefield: BattlefieldDict


class PlanChange(ArmyPlan, TurnGuardedRequest):
    pass


class DraftRequest(ArmyOrder):
    region: Key
    side: Annotated[Literal["attacker", "defender"], NameNormalizer]
    seed: int = Field(0, ge=0, lt=2**53)
    """A different seed gives a different draft. It is independent of any turn's random numbers."""


@extend_schema(tags=["Plans"])
class PlanViewSet(GameScopedViewSet):
    permission_classes = [IsRuler]

    @extend_schema(operation_id="list_plans", responses=StoredPlanDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, game: str, query: PageQuery) -> Response:
        """List the realm's battle plans."""
        [cursor_key] = query.decode_cursor([str]) or [""]
        all_plans = get_realm_plans(self.access.game, self.access.required_realm).values()
        plans = [plan for plan in all_plans if plan.key > cursor_key]
        page = self.paginator.paginate_rows(plans, request, query.limit, lambda plan: [plan.key])
        return self.get_paginated_response([_serialize_plan(plan) for plan in page])

    @extend_schema(operation_id="read_plan", responses=StoredPlanDict)
    def retrieve(self, request: Request, game: str, key: str) -> Response:
        """Read one of the realm's battle plans."""
        if (plan := get_realm_plans(self.access.game, self.access.required_realm).get(key)) is None:
            raise NotFoundError(f"no such plan: {format_value(key)}")
        return Response(_serialize_plan(plan))

    @extend_schema(operation_id="put_plan", responses=StoredPlanDict)
    @validate_request(body=PlanChange)
    def update(self, request: Request, game: str, key: str, body: PlanChange) -> Response:
        """Store a battle plan under a key that the realm chooses.

        In each battle, the realm's army follows the plan that names the most of its men there.
        """
        plan = save_plan(
            self.access.required_realm, validate_key(key), body, self.access.actor, expected_turn=body.turn
        )
        return Response(_serialize_plan(plan))

    @extend_schema(operation_id="delete_plan", responses={200: OrderReceiptDict})
    def destroy(self, request: Request, game: str, key: str) -> Response:
        """Delete a battle plan."""
        turn = remove_plan(self.access.required_realm, key, self.access.actor)
        return Response(OrderReceiptDict(effective_turn=turn))


@extend_schema(tags=["Plans"])
class BattlefieldViewSet(GameScopedViewSet):
    @extend_schema(operation_id="read_battlefield", responses=BattlefieldDict)
    def retrieve(self, request: Request, game: str, key: str) -> Response:
        """Read the battlefield of a region. It is public, and the same in every turn."""
        region = get_first_or_404(self.access.game.regions.filter(key=key), "region", key)
        rules = load_latest_ruleset(self.access.game)
        features = build_region_features(region.key, region.terrain, region.features, rules)
        return Response(_serialize_battlefield(features, rules))


@extend_schema(tags=["Plans"])
class PlanDraftViewSet(GameScopedViewSet):
    permission_classes = [IsRuler]
    throttle_classes = [PreviewThrottle]

    @extend_schema(operation_id="make_draft", responses={200: DraftDict})
    @validate_request(body=DraftRequest)
    def create(self, request: Request, game: str, body: DraftRequest) -> Response:
        """Have the battlefield AI draft a plan for the realm's army in a region. Nothing is stored."""
        fogged = load_visible_regions(self.access.required_realm, [body.region])
        world, regions = fogged.world, fogged.world.regions
        units = world.units.apply_stance_caps(world.realms.stance_cap)
        would_fight = (units.men > 0) & (units.stance != Stance.EVASIVE) & ~is_naval(world.rules, units.type)
        if not len(army := units.take_rows(would_fight & (units.realm == fogged.realm))):
            message = "the realm has no troops there that would fight on land"
            raise ValidationError([ValidationIssue(("region",), message)])
        features = build_region_features(body.region, regions.terrain[0], regions.features[0], world.rules)
        plan = generate_plan(army, Side.from_label(body.side), features, world.rules, body.seed, body)
        text = ArmyPlan.model_validate(plan.model_dump(exclude_defaults=True) | {"side": body.side}).to_canonical_json()
        return Response(
            DraftDict(plan=orjson.Fragment(text), battlefield=_serialize_battlefield(features, world.rules))
        )


def _serialize_battlefield(features: list[Feature], rules: Ruleset) -> BattlefieldDict:
    return {"depth_m": rules.battle.field.depth_m, "features": [feature.model_dump() for feature in features]}


def _serialize_plan(plan: SavedPlan) -> StoredPlanDict:
    return {"key": plan.key, "effective_turn": plan.effective_turn, "plan": orjson.Fragment(plan.text)}
