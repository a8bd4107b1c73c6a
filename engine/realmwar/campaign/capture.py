"""Changes of a region's owner, and the sack of cities."""

import numpy as np

from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.economy.budget import compute_receivable_amounts
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, to_bool_array


def transfer_regions(
    state: CampaignTurnState,
    region_mask: BoolArray,
    new_owners: IntArray,
    gain_kind: ReportEntryKind,
    loss_kind: ReportEntryKind,
) -> CampaignTurnState:
    """Give the regions in `region_mask` to `new_owners`, which is indexed by region, and end their sieges.

    The new owner gets an entry of `gain_kind` and the old owner one of `loss_kind`. Realms whose commanders are
    marching to such a region get an entry too.
    """
    region = np.flatnonzero(region_mask)
    if not len(region):
        return state
    old_owner, new_owner = state.regions.owner[region], new_owners[region]
    was_owned = old_owner != NO_INDEX
    state = state.add_entries(gain_kind, new_owner, region=region, other=old_owner)
    state = state.add_entries(loss_kind, old_owner[was_owned], region=region[was_owned], other=new_owner[was_owned])

    indices_by_key = dict(zip(state.regions.key[region].tolist(), region.tolist(), strict=True))
    destination_keys = state.commanders.destination
    commander = np.flatnonzero(to_bool_array(key in indices_by_key for key in destination_keys.tolist()))
    destination = np.array([indices_by_key[key] for key in destination_keys[commander]], np.int64)
    state = state.add_commander_entries(
        ReportEntryKind.DESTINATION_FELL, commander, region=destination, other=new_owners[destination]
    )
    loyalty = state.rules.economy.conquered_loyalty
    return state.replace_fields(
        regions=state.regions.replace_rows(region, owner=new_owner, loyalty=loyalty, siege_turns=0, relief_failed=False)
    )


def sack_cities(state: CampaignTurnState, is_stormed: BoolArray) -> CampaignTurnState:
    """Sack each region in `is_stormed` with probability `sack_chance`, and pay the plunder to its current owner."""
    rules, context, regions = state.rules.sieges, state.context, state.regions
    rolls = context.roll_uniform(context.region_tags, CampaignRollPurpose.SACK)
    region = np.flatnonzero(is_stormed & (rolls < rules.sack_chance))
    devastation = np.minimum(regions.devastation[region] + rules.sack_devastation, 100)
    state = state.replace_fields(
        regions=regions.replace_rows(region, sacked_turns=rules.sacked_turns, devastation=devastation)
    )
    plunder = (context.base_revenue[region] * rules.plunder_turns).astype(np.int64)
    plunder = compute_receivable_amounts(state, regions.owner[region], plunder, context.region_tags[region])
    return state.adjust_treasuries(ReportEntryKind.SACKED, regions.owner[region], plunder, region=region)


def recover_sacked_cities(state: CampaignTurnState) -> CampaignTurnState:
    """Decrement `sacked_turns` of the cities that were already sacked at the start of the turn."""
    was_sacked = state.context.regions.sacked_turns > 0
    return state.replace_fields(
        regions=state.regions.replace_columns(sacked_turns=state.regions.sacked_turns - was_sacked)
    )
