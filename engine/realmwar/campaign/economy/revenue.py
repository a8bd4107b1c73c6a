"""Revenue, upkeep and starting funds."""

import numpy as np

from realmwar.campaign.commanders.side_command import compute_desertion_factor
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.economy.budget import compute_receivable_amounts
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import sum_by_group
from realmwar.core.table import NO_INDEX, IntArray
from realmwar.state.geography import MAX_TREASURY, UNSET
from realmwar.state.units import MAX_UNITS


def compute_region_revenue(state: CampaignTurnState) -> IntArray:
    """Return what each region pays its owner: its base revenue less devastation, or 0 under siege."""
    regions = state.regions
    revenue: IntArray = state.context.base_revenue * (100 - regions.devastation) // 100 * (regions.siege_turns == 0)
    return revenue


def compute_realm_revenue(state: CampaignTurnState) -> IntArray:
    is_owned = state.regions.owner != NO_INDEX
    return sum_by_group(state.regions.owner[is_owned], compute_region_revenue(state)[is_owned], len(state.realms))


def compute_upkeep(state: CampaignTurnState) -> IntArray:
    """Return what each realm's units and spy networks cost per turn."""
    # The limits are far beyond any real army's cost, and keep the sums from overflowing.
    unit_cost = np.minimum(state.scale_by_men("cost", np.arange(len(state.units))), 4 * MAX_TREASURY // MAX_UNITS)
    army_cost = sum_by_group(state.units.realm, unit_cost, len(state.realms))
    network_counts = np.bincount(state.spies.realm, minlength=len(state.realms)) * state.rules.intelligence.enabled
    wages: IntArray = np.minimum(np.ceil(army_cost * state.rules.economy.upkeep_share), MAX_TREASURY).astype(np.int64)
    return wages + network_counts * state.rules.intelligence.network_upkeep


def initialize_treasuries(state: CampaignTurnState) -> CampaignTurnState:
    """Give `starting_turns` turns of upkeep to each realm whose treasury is `UNSET`."""
    realm = np.flatnonzero(state.realms.treasury == UNSET)
    if not len(realm):
        return state
    turns = state.rules.economy.starting_turns
    funds = np.minimum(compute_upkeep(state)[realm], MAX_TREASURY // max(turns, 1)) * turns
    state = state.replace_fields(realms=state.realms.replace_rows(realm, treasury=0))
    return state.adjust_treasuries(ReportEntryKind.STARTING_FUNDS, realm, funds)


def apply_revenue_and_upkeep(state: CampaignTurnState) -> CampaignTurnState:
    """Collect revenue, then pay upkeep. The units of a realm that cannot pay in full lose morale and men."""
    rules, units, upkeep = state.rules.economy, state.units, compute_upkeep(state)
    income = compute_receivable_amounts(
        state, np.arange(len(state.realms)), compute_realm_revenue(state), state.realms.tag
    )
    state = state.adjust_treasuries(ReportEntryKind.REVENUE, np.flatnonzero(income), income[income > 0])
    payment = np.minimum(state.realms.treasury, upkeep)
    state = state.adjust_treasuries(ReportEntryKind.UPKEEP, np.flatnonzero(payment), -payment[payment > 0])

    has_deficit = payment < upkeep
    deficit = (upkeep - payment)[has_deficit]
    state = state.add_entries(ReportEntryKind.UNPAID, np.flatnonzero(has_deficit), figure=deficit)
    unit = np.flatnonzero(has_deficit[units.realm])
    unpaid_share = (1 - payment / np.maximum(upkeep, 1))[units.realm[unit]]
    loss_share = unpaid_share * rules.desertion * compute_desertion_factor(state, unit)
    men_lost = state.context.roll_share(units.men[unit], loss_share, units.tag[unit], CampaignRollPurpose.DESERTION)
    return state.apply_losses(ReportEntryKind.DESERTED, unit, men_lost).reduce_morale(unit, rules.unpaid_morale)
