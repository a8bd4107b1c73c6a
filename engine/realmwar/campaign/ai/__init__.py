"""Computer-run realms.

They give ordinary orders. Of other realms they read only the map, the relations and their own sightings.
"""

import itertools

import numpy as np

from realmwar.campaign.ai.armies import generate_army_orders
from realmwar.campaign.ai.spending import generate_appointment_orders, generate_levy_orders, generate_spy_orders
from realmwar.campaign.intelligence import compute_sightings
from realmwar.campaign.orders.table import CampaignOrderTable
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.table import to_bool_array


def generate_computer_orders(state: CampaignTurnState, player_orders: CampaignOrderTable) -> CampaignOrderTable:
    """Return the orders of all computer-run realms, except those with the kind and subject of one of `player_orders`.

    `player_orders` must already have been applied to `state`.
    """
    computer_realms = np.flatnonzero(state.realms.computer)
    if not len(computer_realms):
        return CampaignOrderTable.from_rows([])
    marches, commanders = player_orders.take_rows(player_orders.kind == "march"), state.commanders
    march_subjects = set(zip(marches.realm.tolist(), marches.subject.tolist(), strict=True))
    has_player_order = to_bool_array(
        subject in march_subjects for subject in zip(commanders.realm.tolist(), commanders.key.tolist(), strict=True)
    )
    order_rows = itertools.chain(
        generate_army_orders(state, compute_sightings(state, computer_realms), has_player_order),
        generate_levy_orders(state),
        generate_appointment_orders(state),
        generate_spy_orders(state),
    )
    return CampaignOrderTable.from_rows(order_rows).exclude_matching(player_orders)
