"""Levies: the recruits that a region offers, and raising them."""

import numpy as np

from realmwar.campaign.economy.budget import compute_affordable_amounts
from realmwar.campaign.economy.unit_creation import create_units, hash_levies
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import cumsum_by_group, find_first_matches, sum_by_group
from realmwar.core.table import NO_INDEX, FloatArray, IntArray, ObjectArray, to_int_array


def get_troop_type_indices(state: CampaignTurnState, type_names: ObjectArray) -> IntArray:
    """Return the index of each of `type_names` in the ruleset, or NO_INDEX for an unknown one."""
    indices = {name: index for index, name in enumerate(state.context.combat.troop_types)}
    return to_int_array(indices.get(name, NO_INDEX) for name in type_names.tolist())


def compute_recruit_factors(state: CampaignTurnState, realm: IntArray, region: IntArray) -> FloatArray:
    """Return the terrain and profile factor on recruits for each `realm` in `region` (rows) and troop type (columns).

    It is 0 for naval types in a region without a sea route.
    """
    context = state.context
    terrain_factors = context.recruit_factors[context.terrain_indices[region]]
    profile_factors = context.get_profile_factors(state.realms.profile, "recruits")[realm]
    return terrain_factors * profile_factors * (context.network.is_port[region][:, None] | ~context.is_naval_type)


def compute_available_recruits(state: CampaignTurnState, realm: IntArray, region: IntArray) -> IntArray:
    """Return the men that each `realm` can raise in `region` this turn (rows), by troop type (columns)."""
    regions = state.regions
    can_recruit = regions.siege_turns + regions.sacked_turns == 0
    revenue = state.context.base_revenue * (100 - regions.devastation) / 100 * can_recruit
    base_men = revenue[region] * state.rules.economy.recruits_per_revenue
    men: IntArray = np.ceil(base_men[:, None] * compute_recruit_factors(state, realm, region)).astype(np.int64)
    return men


def drop_invalid_levies(state: CampaignTurnState) -> CampaignTurnState:
    """Remove and report the levies whose troop type is unknown or not offered, or whose realm lacks the region."""
    levies = state.levies
    troop_type = get_troop_type_indices(state, levies.type)
    factors = compute_recruit_factors(state, levies.realm, levies.region)[np.arange(len(levies)), troop_type]
    has_no_recruits = factors * state.context.base_revenue[levies.region] == 0
    rejection_kind = np.select(
        [troop_type == NO_INDEX, state.regions.owner[levies.region] != levies.realm, has_no_recruits],
        [ReportEntryKind.NO_SUCH_TROOPS, ReportEntryKind.NOT_HELD, ReportEntryKind.NO_RECRUITS],
        NO_INDEX,
    )
    is_invalid = rejection_kind != NO_INDEX
    rejected = levies.take_rows(is_invalid)
    state = state.add_entries(rejection_kind[is_invalid], rejected.realm, region=rejected.region, subject=rejected.type)
    return state.replace_fields(levies=levies.take_rows(~is_invalid))


def raise_levies(state: CampaignTurnState) -> CampaignTurnState:
    """Raise as many men for each levy as its region offers and its realm can pay for. Remove the completed levies."""
    state = drop_invalid_levies(state)
    levies = state.levies
    if not len(levies):
        return state
    troop_type = get_troop_type_indices(state, levies.type)
    price = state.context.get_troop_type_values("cost")[troop_type]
    available_men = compute_available_recruits(state, levies.realm, levies.region)[np.arange(len(levies)), troop_type]
    requested_men = np.minimum(levies.men, available_men)
    full_cost = np.ceil(requested_men * price).astype(np.int64)
    money = compute_affordable_amounts(state, levies.realm, full_cost, hash_levies(state, levies))
    affordable_men = np.where(money == full_cost, requested_men, (money / price).astype(np.int64))

    state, remaining_men = _reinforce_units(state, levies.realm, levies.region, troop_type, affordable_men)
    state, new_unit_men = create_units(state, levies.realm, levies.region, troop_type, remaining_men)
    men = affordable_men - remaining_men + new_unit_men
    cost = np.minimum(np.ceil(men * price).astype(np.int64), money)
    entry_kind = np.select(
        [men > 0, new_unit_men < remaining_men],
        [ReportEntryKind.RECRUITED, ReportEntryKind.LEVY_HELD_BACK],
        ReportEntryKind.LEVY_WAITS,
    )
    state = state.adjust_treasuries(
        entry_kind, levies.realm, -cost, region=levies.region, subject=levies.type, men=men, figure=levies.men - men
    )
    return state.replace_fields(levies=levies.replace_columns(men=levies.men - men).take_rows(men < levies.men))


def _reinforce_units(
    state: CampaignTurnState, realm: IntArray, region: IntArray, troop_type: IntArray, men: IntArray
) -> tuple[CampaignTurnState, IntArray]:
    """Add each levy's `men` to units of its `realm`, `region` and `troop_type`, up to `unit_men` each.

    Units that are empty, have overrides or are partway along a route are skipped. Also return the men left over.
    """
    units, type_count, unit_size = state.units, len(state.context.is_naval_type), state.rules.economy.unit_men
    levy_keys = state.encode_realm_region(realm, region) * type_count + troop_type
    levy_order = np.argsort(levy_keys)
    is_stationary = np.append(state.commanders.underway, 0)[state.unit_state.follows] == 0
    unit = np.flatnonzero((units.men > 0) & (units.men < unit_size) & is_stationary & np.isin(units.region, region))
    unit = unit[~units.overrides[unit].astype(np.bool_)]
    location_keys = state.encode_realm_region(units.realm[unit], units.region[unit])
    matches = find_first_matches(levy_keys[levy_order], location_keys * type_count + state.unit_state.troop_type[unit])
    unit, levy = unit[matches != NO_INDEX], levy_order[matches[matches != NO_INDEX]]
    unit_order = np.lexsort((units.tag[unit], levy))
    unit, levy = unit[unit_order], levy[unit_order]
    capacity = unit_size - units.men[unit]
    added_men = np.clip(men[levy] - (cumsum_by_group(levy, capacity) - capacity), 0, capacity)
    state = state.replace_fields(units=units.replace_rows(unit, men=units.men[unit] + added_men))
    return state, men - sum_by_group(levy, added_men, len(men))
