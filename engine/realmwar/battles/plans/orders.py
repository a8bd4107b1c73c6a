"""The schemas of the orders in plans and events."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from realmwar.core.schema import Key, NameNormalizer, Schema

MAX_METRES = 100_000
Metres = Annotated[float, Field(ge=-MAX_METRES, le=MAX_METRES)]
OrderLabel = Annotated[
    Literal[
        "hold", "advance", "advance_to", "seek_enemy", "rush", "skirmish", "withdraw", "garrison", "defend", "support"
    ],
    NameNormalizer,
]
ORDERS_WITH_DESTINATION = ("advance_to", "garrison", "defend")


class OrderFields(Schema):
    """An order, with its destination or the unit to support."""

    order: OrderLabel | None = None
    to_x: Metres | None = None
    to_y: Metres | None = None
    to_feature: Key | None = None
    """The key of the destination feature. `to_x` and `to_y` are then relative to it."""
    support_unit: Key | None = None
    """The key of the friendly unit to follow, for the order `support`."""

    @property
    def has_destination(self) -> bool:
        return self.to_feature is not None or self.to_x is not None or self.to_y is not None

    @model_validator(mode="after")
    def _validate_order_arguments(self) -> Self:
        if self.to_feature is None and (self.to_x is None) != (self.to_y is None):
            raise ValueError("give both to_x and to_y")
        if self.order == "advance_to" and not self.has_destination:
            raise ValueError("advance_to needs to_x and to_y, or to_feature")
        if self.has_destination and self.order not in ORDERS_WITH_DESTINATION:
            raise ValueError(f"to_x, to_y and to_feature go with the orders {', '.join(ORDERS_WITH_DESTINATION)}")
        if self.support_unit is not None and self.order != "support":
            raise ValueError("support_unit goes with the order support")
        return self


class ExplicitOrder(OrderFields):
    order: OrderLabel


def _expand_order_label(value: Any) -> Any:
    return {"order": value} if isinstance(value, str) else value


FollowUpOrder = Annotated[
    ExplicitOrder, BeforeValidator(_expand_order_label, json_schema_input_type=ExplicitOrder | OrderLabel)
]
"""An `ExplicitOrder`, which may be abbreviated to its label."""
