"""The layout of a battle plan, for plan editors."""

from typing import Annotated, Literal

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.permissions import IsRuler
from accounts.api.viewsets import GameScopedViewSet
from common.api.validation import validate_request
from common.api.views import get_first_or_404
from common.bulk import read_transaction
from realms.models import Realm, Region
from realmwar.analysis.plan_layout import PlanLayout, compute_plan_layout, format_events_as_text
from realmwar.battles.plans.standing import ArmyPlan
from realmwar.battles.troops import make_blank_units
from realmwar.core.schema import Key, NameNormalizer, Schema
from realmwar.core.table import to_int_array, to_object_array
from realmwar.diplomacy.relations import Side
from realmwar.state.units import Units
from realmwar.turns.battlefields import build_region_features
from realmwar.turns.fog import is_naval
from turns.queries.world import load_latest_ruleset


class PlanLayoutResultDict(TypedDict):
    layout: PlanLayout
    """In the plan's coordinates: metres to the right of the army's centre, and forward from its own edge."""
    events_text: str
    """The plan's events in the block syntax."""


class PlanLayoutRequest(Schema):
    region: Key
    side: Annotated[Literal["attacker", "defender"], NameNormalizer]
    plan: ArmyPlan


@extend_schema(tags=["Plans"])
class PlanLayoutViewSet(GameScopedViewSet):
    permission_classes = [IsRuler]

    @extend_schema(operation_id="make_plan_layout", responses={200: PlanLayoutResultDict})
    @validate_request(body=PlanLayoutRequest)
    def create(self, request: Request, game: str, body: PlanLayoutRequest) -> Response:
        """Lay out a plan for the realm's army in a region, as if it had no allies there. Nothing is stored.

        Only the realm's own land units in the region get blocks.
        """
        with read_transaction():
            region = get_first_or_404(self.access.game.regions.filter(key=body.region), "region", body.region)
            rules = load_latest_ruleset(self.access.game)
            units = _load_plan_units(self.access.required_realm, region, body.plan)
        army = units.take_rows(~is_naval(rules, units.type))
        features = build_region_features(region.key, region.terrain, region.features, rules)
        layout = compute_plan_layout(body.plan, army, Side.from_label(body.side), features, rules)
        return Response(PlanLayoutResultDict(layout=layout, events_text=format_events_as_text(body.plan.events)))


def _load_plan_units(realm: Realm, region: Region, plan: ArmyPlan) -> Units:
    """Return the key, type, men and overrides of the units of `realm` in `region` that `plan` lists."""
    units = list(realm.units.filter(region=region, men__gt=0, key__in=[unit.key for unit in plan.units]))
    return make_blank_units(
        to_object_array(unit.key for unit in units),
        type=to_object_array(unit.type for unit in units),
        men=to_int_array(unit.men for unit in units),
        overrides=to_object_array(unit.overrides for unit in units),
    )
