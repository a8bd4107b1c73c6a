"""Units and realms as their owners see them: annotated with the orders that no stored turn has applied yet."""

from collections.abc import Collection
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from realms.models import Game, Realm, RealmCapOrder, StanceOrder, Unit, UnitCapOrder
from realms.models.orders import BaseStanceOrder

MAX_KEYS_PER_QUERY = 20_000
"""Below the 32,766 variables that SQLite allows."""


def prefilter_by_keys(
    queryset: QuerySet[Any], keys: Collection[str], max_keys: int = MAX_KEYS_PER_QUERY
) -> QuerySet[Any]:
    """Filter `queryset` by `keys`, or return it unfiltered if there are more than `max_keys` of them."""
    return queryset.filter(key__in=keys) if len(keys) <= max_keys else queryset


def annotate_pending_orders(game: Game, units: QuerySet[Unit]) -> QuerySet[Any]:
    """Adds `ordered_stance` and `ordered_cap`, as last ordered, and `ordered_turn`, that of a pending stance order."""
    stance_orders = _filter_pending_orders(game, StanceOrder, "unit")
    return units.annotate(
        ordered_stance=_build_latest_stance_expression(stance_orders, "stance"),
        ordered_cap=_build_latest_stance_expression(_filter_pending_orders(game, UnitCapOrder, "unit"), "stance_cap"),
        ordered_turn=Subquery(stance_orders.values("turn")[:1]),
    )


def annotate_pending_caps(game: Game, realms: QuerySet[Realm]) -> QuerySet[Any]:
    """Adds `ordered_cap`, the realm's cap as last ordered."""
    return realms.annotate(
        ordered_cap=_build_latest_stance_expression(_filter_pending_orders(game, RealmCapOrder, "realm"), "stance_cap")
    )


def _filter_pending_orders(game: Game, model: type[BaseStanceOrder], subject_field: str) -> QuerySet[Any]:
    return model._default_manager.filter(turn__gt=game.resolved_turn, **{subject_field: OuterRef("pk")}).order_by(
        "-turn"
    )


def _build_latest_stance_expression(orders: QuerySet[Any], current_field: str) -> Coalesce:
    return Coalesce(Subquery(orders.values("stance")[:1]), F(current_field))
