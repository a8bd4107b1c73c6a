"""The enumerations and request limits that a client would otherwise have to copy."""

from typing import Literal, get_args

import pydantic
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.viewsets import GameScopedViewSet
from common.api.pagination import MAX_PAGE_SIZE
from realms.api.units import MAX_UNIT_CHANGES
from realmwar.analysis.previews.schemas import MAX_ASSUMPTIONS, MAX_PREVIEW_ITEMS
from realmwar.battles.kernel.enums import UnitStatus
from realmwar.battles.plans.orders import ORDERS_WITH_DESTINATION, ExplicitOrder
from realmwar.diplomacy.relations import Relation
from realmwar.state.units import Stance

GoalRequirement = Literal["required", "optional", "none"]


class LimitsDict(TypedDict):
    page_size: int
    """The maximum `limit` of a list."""
    unit_changes: int
    """The maximum length of `units` in a bulk change."""
    preview_units: int
    """The maximum length of `units` in a preview."""
    suppositions: int
    """The maximum length of each list in a preview's `suppose`."""


class ConstantsDict(TypedDict):
    stances: list[str]
    """From least to most aggressive."""
    relations: list[str]
    """From lowest to highest."""
    plan_orders: dict[str, GoalRequirement]
    """For each order of a battle plan, whether it takes a goal: `to_x` and `to_y`, or `to_feature`."""
    on_field_states: list[str]
    """The states in a replay's frame in which a unit is on the battlefield."""
    limits: LimitsDict


@extend_schema(tags=["Games"])
class ConstantsViewSet(GameScopedViewSet):
    @extend_schema(operation_id="read_constants", responses=ConstantsDict)
    def retrieve(self, request: Request, game: str) -> Response:
        """Read the enumerations and request limits. They change only with the server's version."""
        order_labels = get_args(ExplicitOrder.model_fields["order"].annotation)
        constants = ConstantsDict(
            stances=Stance.get_labels(),
            relations=Relation.get_labels(),
            plan_orders={label: _get_goal_requirement(label) for label in order_labels},
            on_field_states=[status.label for status in UnitStatus if status <= UnitStatus.ROUTED],
            limits=LimitsDict(
                page_size=MAX_PAGE_SIZE,
                unit_changes=MAX_UNIT_CHANGES,
                preview_units=MAX_PREVIEW_ITEMS,
                suppositions=MAX_ASSUMPTIONS,
            ),
        )
        return Response(constants)


def _get_goal_requirement(order_label: str) -> GoalRequirement:
    if order_label not in ORDERS_WITH_DESTINATION:
        return "none"
    try:
        ExplicitOrder.model_validate({"order": order_label})
    except pydantic.ValidationError:
        return "required"
    return "optional"
