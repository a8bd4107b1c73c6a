"""A realm's battle plans, with pending orders applied."""

from typing import NamedTuple

from battles.models import PlanOrder, StandingPlan
from realms.models import Game, Realm


class SavedPlan(NamedTuple):
    key: str
    text: str
    effective_turn: int | None
    """The turn of the pending order, or None if the plan is already in effect."""


def get_realm_plans(game: Game, realm: Realm) -> dict[str, SavedPlan]:
    """Return the plans by key, sorted by key."""
    stored_plans = StandingPlan.objects.filter(realm=realm).values_list("key", "text")
    pending_orders = PlanOrder.objects.filter(realm=realm, turn__gt=game.resolved_turn).order_by("turn")
    plans = {key: SavedPlan(key, text, None) for key, text in stored_plans}
    plans |= {row[0]: SavedPlan(*row) for row in pending_orders.values_list("key", "text", "turn")}
    return {key: plan for key, plan in sorted(plans.items()) if plan.text}
