"""The order sheet, which holds one realm's orders for a turn, and its validation on submission."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic import Field, model_validator

from realmwar.campaign.orders.handlers import apply_orders
from realmwar.campaign.orders.schemas import (
    ORDER_SCHEMAS_BY_KIND,
    AppointOrder,
    CombatPolicyOrder,
    DisbandOrder,
    DismissOrder,
    MarchOrder,
    RankOrder,
    RecruitOrder,
    SpyOrder,
)
from realmwar.campaign.orders.table import SUBJECT_FIELDS_BY_KIND, CampaignOrderTable, get_order_subject
from realmwar.campaign.reports.templates import REJECTION_TEMPLATES
from realmwar.campaign.reports.turn_report import ReportNames
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.errors import ErrorPath, ValidationError, ValidationIssue
from realmwar.core.schema import Schema, is_valid_key

MAX_ORDERS = 10_000


class CampaignOrderSheet(Schema):
    """Each order replaces the turn's earlier order with the same kind and subject."""

    march: list[MarchOrder] = Field([], max_length=MAX_ORDERS)
    combat: list[CombatPolicyOrder] = Field([], max_length=MAX_ORDERS)
    recruit: list[RecruitOrder] = Field([], max_length=MAX_ORDERS)
    disband: list[DisbandOrder] = Field([], max_length=MAX_ORDERS)
    spy: list[SpyOrder] = Field([], max_length=MAX_ORDERS)
    appoint: list[AppointOrder] = Field([], max_length=MAX_ORDERS)
    rank: list[RankOrder] = Field([], max_length=MAX_ORDERS)
    dismiss: list[DismissOrder] = Field([], max_length=MAX_ORDERS)
    computer: bool | None = None
    """Hands the realm to the computer, or takes it back. The realm's own orders take precedence."""

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_sections(cls, data: Any) -> Any:
        """Drop keys whose value is None, except malformed ones such as `000` or `turn:1`, which must be reported."""
        if not isinstance(data, dict):
            return data
        return {
            name: value for name, value in data.items() if value is not None or name.isdigit() or not is_valid_key(name)
        }

    def dump_orders(self, kind: str) -> list[dict[str, Any]]:
        if kind == "stand_in":
            return [] if self.computer is None else [{"computer": self.computer}]
        return [order.model_dump() for order in getattr(self, kind)]

    def count_campaign_orders(self) -> int:
        return sum(len(self.dump_orders(kind)) for kind in ORDER_SCHEMAS_BY_KIND)

    def to_order_table(self, realm: int) -> CampaignOrderTable:
        return CampaignOrderTable.from_rows(
            (realm, kind, order) for kind in ORDER_SCHEMAS_BY_KIND for order in self.dump_orders(kind)
        )


def validate_and_apply_sheet(state: CampaignTurnState, realm: int, sheet: CampaignOrderSheet) -> CampaignTurnState:
    """Return `state` with the orders in `sheet` applied for the realm with index `realm`.

    Raise `ValidationError` with an issue for each duplicate and for each order that the turn would drop.
    """
    issues = list(_find_duplicate_orders(sheet))
    for kind in ORDER_SCHEMAS_BY_KIND:
        if orders := sheet.dump_orders(kind):
            state = apply_orders(
                state.replace_fields(entries=()), CampaignOrderTable.from_rows((realm, kind, order) for order in orders)
            )
            issues += _find_rejected_orders(state, kind, orders)
    if issues:
        raise ValidationError(issues)
    return state


def _find_duplicate_orders(sheet: CampaignOrderSheet) -> Iterator[ValidationIssue]:
    for kind in ORDER_SCHEMAS_BY_KIND:
        first_index_by_subject: dict[str, int] = {}
        for order_index, order in enumerate(sheet.dump_orders(kind)):
            if (
                first_index := first_index_by_subject.setdefault(get_order_subject(kind, order), order_index)
            ) != order_index:
                yield ValidationIssue(
                    (kind, order_index),
                    f"is about the same {SUBJECT_FIELDS_BY_KIND[kind][0]} as {kind}[{first_index}]; keep one",
                )
    first_index_by_unit: dict[str, int] = {}
    for order_index, march in enumerate(sheet.march):
        for key in march.units or ():
            if (first_index := first_index_by_unit.setdefault(key, order_index)) != order_index:
                yield ValidationIssue(
                    ("march", order_index, "units"),
                    f"march[{first_index}] takes '{key}' too; a unit follows one commander",
                )


def _find_rejected_orders(
    state: CampaignTurnState, kind: str, orders: list[dict[str, Any]]
) -> Iterator[ValidationIssue]:
    """Yield an issue for each rejection in the entries of `state`, located by the keys that the entry names."""
    entries = state.collect_entries()
    rejections = entries.take_rows(np.isin(entries.kind, list(REJECTION_TEMPLATES)))
    rows_by_value: dict[object, set[int]] = {}
    for order_index, order in enumerate(orders):
        for value in order.values():
            for item in value if isinstance(value, list) else [value]:
                rows_by_value.setdefault(item, set()).add(order_index)
    for entry in ReportNames.from_tables(state.realms, state.regions).render_entries(rejections):
        row_sets = [
            rows_by_value[entry[field]]
            for field in ("subject", "region")
            if entry[field] and entry[field] in rows_by_value
        ]
        matching_rows = row_sets and (set.intersection(*row_sets) or row_sets[0])
        path: ErrorPath = (
            ("computer",) if kind == "stand_in" else (kind, min(matching_rows)) if matching_rows else (kind,)
        )
        yield ValidationIssue(path, entry["text"])
