"""The additional assumptions of a preview in a campaign, where a confrontation may not lead to a battle."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from realms.models import Realm
from realmwar.campaign.commanders.side_command import propagate_combat_orders
from realmwar.campaign.engagement import EngagedArmies
from realmwar.campaign.orders.handlers import apply_orders
from realmwar.campaign.orders.table import CampaignOrderTable
from realmwar.campaign.state import Fallback
from realmwar.diplomacy.sides import Sides
from realmwar.state.estimates import FogRules
from realmwar.turns.world import World


def describe_campaign_assumptions(realm: Realm, world: World, realm_index: int, sides: Sides) -> Iterator[str]:
    """Yield sentences. `world` is the fogged world of `realm`, and `sides` are those that would form in it."""
    rules = world.rules.campaign
    if rules.commanders.enabled:
        yield "Your commanders are as good as their reputations, and those of other realms are average."
    if not rules.engagement.enabled or not len(sides.confrontations):
        return
    yield "The odds are those of an open battle, which the other side may avoid."
    pending_orders = realm.campaign_orders.filter(kind="combat", turn__gt=realm.game.resolved_turn).order_by("turn")
    # The strengths in a fogged world are already estimates, so no further error is added.
    state = replace(
        world, rules=world.rules.model_copy(update={"fog": FogRules(force_error=0, unit_error=0)})
    ).build_campaign_state()
    state = propagate_combat_orders(
        apply_orders(
            state, CampaignOrderTable.from_rows((realm_index, "combat", order.details) for order in pending_orders)
        )
    )
    armies = EngagedArmies(state, sides, world.units.men)
    odds = armies.compute_perceived_odds()
    offers_battle = armies.decide_battle_offers(odds)
    for army_index in np.flatnonzero(armies.leader == realm_index).tolist():
        fallback = Fallback(armies.command.fallback[army_index]).label
        choice = "offer battle" if offers_battle[army_index] else f"decline battle and try to {fallback}"
        region_name = state.context.region_names[armies.region[army_index]]
        yield f"At {region_name}, at odds of {odds[army_index]:.2f} to 1, your side would {choice}."
