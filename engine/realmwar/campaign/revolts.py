"""Regions' loyalty, revolts, and the independent realm that rebels join."""

import numpy as np

from realmwar.campaign.capture import transfer_regions
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.economy.unit_creation import create_units
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray, to_bool_array, to_int_array, to_object_array
from realmwar.diplomacy.relations import Relation, make_neutral_relations
from realmwar.state.geography import MAX_REALMS, UNSET, Realms
from realmwar.state.units import Stance


def find_independent_realm(state: CampaignTurnState) -> int:
    """Return the index of the independent realm, or NO_INDEX if it does not exist yet."""
    return int(np.append(np.flatnonzero(state.realms.key == state.rules.independent_realm), NO_INDEX)[0])


def can_rebel(state: CampaignTurnState, realm: IntArray) -> BoolArray:
    """Return whether each `realm` can lose regions or commanders to the independent realm.

    That realm must exist, or the world must have room for it.
    """
    independents = find_independent_realm(state)
    is_available = independents != NO_INDEX or len(state.realms) < MAX_REALMS
    is_possible: BoolArray = (realm != NO_INDEX) & (realm != independents) & is_available
    return is_possible


def start_war_with_independents(state: CampaignTurnState, realm: IntArray) -> tuple[CampaignTurnState, int]:
    """Put the independent realm, created if necessary, at war with each `realm`. Also return its index."""
    if (independents := find_independent_realm(state)) == NO_INDEX:
        independents = len(state.realms)
        state = _append_independent_realm(state)
    relations = state.relations.copy()
    relation = np.minimum(relations[independents, realm], Relation.WAR)
    relations[independents, realm] = relations[realm, independents] = relation
    return state.replace_fields(relations=relations), independents


def _append_independent_realm(state: CampaignTurnState) -> CampaignTurnState:
    key, realm_count = to_object_array([state.rules.independent_realm]), len(state.realms)
    new_realm = Realms(
        key=key,
        tag=rng.hash_keys(key),
        name=to_object_array(["Independents"]),
        stance_cap=to_int_array([Stance.MURDEROUS]),
        meta=to_object_array([""]),
        treasury=to_int_array([0 if state.rules.economy.enabled else UNSET]),
        computer=to_bool_array([True]),
        profile=to_object_array([""]),
    )
    relations = make_neutral_relations(realm_count + 1)
    relations[:realm_count, :realm_count] = state.relations
    return state.replace_fields(realms=Realms.concatenate_rows([state.realms, new_realm]), relations=relations)


def _compute_rebel_men(state: CampaignTurnState) -> IntArray:
    """Return the men that a revolt would raise in each region."""
    men: IntArray = np.ceil(state.context.base_revenue * state.rules.economy.rebels_per_revenue).astype(np.int64)
    return men


def compute_garrison_shortfall(state: CampaignTurnState) -> FloatArray:
    """Return each region's factor on the probability of revolt.

    It falls from 1 without a garrison to 0 with one as large as the revolt would be, and is 0 where none is possible.
    """
    units, owner = state.units, state.regions.owner
    is_garrison = state.is_friendly(units.realm, units.region) & ~state.unit_state.is_naval
    garrison_men = sum_by_group(units.region, units.men * is_garrison, len(owner))
    can_revolt = can_rebel(state, owner) & (state.regions.siege_turns == 0)
    shortfall: FloatArray = np.maximum(1 - garrison_men / np.maximum(_compute_rebel_men(state), 1), 0) * can_revolt
    return shortfall


def apply_revolts(state: CampaignTurnState, region_mask: BoolArray) -> CampaignTurnState:
    """Give the regions in `region_mask` to the independents, with rebels of their terrain's commonest land type."""
    region, context = np.flatnonzero(region_mask), state.context
    if not len(region):
        return state
    state, independents = start_war_with_independents(state, state.regions.owner[region])
    new_owners = np.full(len(region_mask), independents)
    state = transfer_regions(state, region_mask, new_owners, ReportEntryKind.TOOK_UNDEFENDED, ReportEntryKind.REVOLTED)
    state = state.replace_fields(regions=state.regions.replace_rows(region, loyalty=100))
    land_factors = np.where(context.is_naval_type, -1, context.recruit_factors)
    troop_type = land_factors[context.terrain_indices[region]].argmax(axis=1)
    realm = new_owners[region]
    state, men = create_units(state, realm, region, troop_type, _compute_rebel_men(state)[region])
    return state.add_entries(ReportEntryKind.REBELS_ROSE, realm[men > 0], region=region[men > 0], men=men[men > 0])


def update_region_loyalty(state: CampaignTurnState) -> CampaignTurnState:
    """Raise loyalty, less a penalty for devastation, and roll revolts. Regions captured this turn are skipped."""
    rules, regions, context = state.rules.economy, state.regions, state.context
    has_same_owner = regions.owner == context.regions.owner
    change = rules.loyalty_gain - (regions.devastation * rules.devastation_disloyalty).astype(np.int64)
    loyalty = np.clip(regions.loyalty + change * has_same_owner, 0, 100)
    chance = rules.revolt_chance * (1 - loyalty / rules.restless_loyalty) * compute_garrison_shortfall(state)
    is_revolting = context.roll_uniform(context.region_tags, CampaignRollPurpose.REVOLT) < chance * has_same_owner
    return apply_revolts(state.replace_fields(regions=regions.replace_columns(loyalty=loyalty)), is_revolting)
