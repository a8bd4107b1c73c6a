"""Allocates a limited amount, such as a treasury or a table's remaining capacity, among competing requests."""

import numpy as np

from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import cumsum_by_group
from realmwar.core.table import IntArray, to_int_array
from realmwar.state.geography import MAX_TREASURY


def allocate_budget(
    state: CampaignTurnState, realm: IntArray, requested: IntArray, key_hashes: IntArray, budgets: IntArray
) -> IntArray:
    """Return how much of each `requested` amount is granted from `budgets`, which is indexed by realm.

    Each `realm`'s requests are served in a random order that is derived from their `key_hashes`.
    """
    order = np.lexsort((state.context.roll_uniform(key_hashes, CampaignRollPurpose.ORDER), realm))
    requested_earlier = (cumsum_by_group(realm[order], requested[order]) - requested[order])[np.argsort(order)]
    return np.clip(budgets[realm] - requested_earlier, 0, requested)


def compute_affordable_amounts(
    state: CampaignTurnState, realm: IntArray, price: IntArray, key_hashes: IntArray
) -> IntArray:
    """Return how much of each `price` its `realm` can pay: all of it if the economy is disabled."""
    return (
        allocate_budget(state, realm, price, key_hashes, state.realms.treasury)
        if state.rules.economy.enabled
        else price
    )


def compute_receivable_amounts(
    state: CampaignTurnState, realm: IntArray, money: IntArray, key_hashes: IntArray
) -> IntArray:
    """Return how much of `money` each `realm` can receive within `MAX_TREASURY`, the limit of a world file."""
    return allocate_budget(state, realm, money, key_hashes, MAX_TREASURY - state.realms.treasury)


def allocate_shared_capacity(
    state: CampaignTurnState, requested: IntArray, key_hashes: IntArray, capacity: int
) -> IntArray:
    """Return how much of each `requested` amount is granted from a `capacity` that all realms share."""
    return allocate_budget(state, np.zeros_like(requested), requested, key_hashes, to_int_array([capacity]))
