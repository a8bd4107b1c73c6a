"""War and peace for computer-run realms. They declare war only on neutrals, so they never break a treaty."""

from dataclasses import dataclass

import numpy as np

from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.revolts import find_independent_realm
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import is_group_start, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray, Table
from realmwar.diplomacy.relations import Relation


@dataclass(frozen=True)
class PeaceOffers(Table):
    """One row for each war with `other` that the computer-run `realm` is willing to end."""

    realm: IntArray
    other: IntArray
    is_initiator: BoolArray
    """True if `realm` makes the offer itself; False if it would only accept one."""


def _sum_base_revenue(state: CampaignTurnState) -> IntArray:
    """Return each realm's total base revenue, which is public."""
    is_owned = state.regions.owner != NO_INDEX
    return sum_by_group(state.regions.owner[is_owned], state.context.base_revenue[is_owned], len(state.realms))


def _is_overextended(state: CampaignTurnState) -> BoolArray:
    """Return whether more than `sated_share` of each realm's regions have a loyalty under `restless_loyalty`."""
    regions, rules = state.regions.take_rows(state.regions.owner != NO_INDEX), state.rules
    disloyal_counts = sum_by_group(regions.owner, regions.loyalty < rules.economy.restless_loyalty, len(state.realms))
    region_counts = np.bincount(regions.owner, minlength=len(state.realms))
    return (disloyal_counts > region_counts * rules.computer.sated_share) & rules.economy.enabled


def _roll_for_pairs(
    state: CampaignTurnState, realm: IntArray, other_realm: IntArray, purpose: CampaignRollPurpose
) -> FloatArray:
    tags = rng.derive_stream(rng.mix_bits(state.realms.tag[realm]), state.realms.tag[other_realm])
    return state.context.roll_uniform(tags, purpose)


def compute_peace_offers(state: CampaignTurnState) -> PeaceOffers:
    rules, revenue = state.rules.computer, _sum_base_revenue(state)
    realm, enemy = np.nonzero((state.relations <= Relation.WAR) & state.realms.computer[:, None])
    rolls = _roll_for_pairs(state, realm, enemy, CampaignRollPurpose.PEACE)
    rolls *= np.where(state.relations[realm, enemy] == Relation.HATRED, rules.hatred_factor, 1)
    prefers_peace = (revenue[realm] < revenue[enemy]) | _is_overextended(state)[realm]
    seeks_peace = rolls < rules.peace_chance * np.where(prefers_peace, rules.weary_peace_factor, 1)
    return PeaceOffers(realm, enemy, seeks_peace).take_rows(seeks_peace | (rolls < rules.acceptance_chance))


def compute_peace_offers_to_players(state: CampaignTurnState) -> PeaceOffers:
    offers = compute_peace_offers(state)
    return offers.take_rows(~state.realms.computer[offers.other])


def update_computer_wars(state: CampaignTurnState) -> CampaignTurnState:
    """Declare new wars, and set two computer-run realms to neutral if one seeks peace and the other accepts."""
    offers, realm_count = compute_peace_offers(state), len(state.realms)
    is_mutual = np.isin(offers.other * realm_count + offers.realm, offers.realm * realm_count + offers.other)
    accepted_offers = offers.take_rows(offers.is_initiator & is_mutual)
    aggressor, target = _choose_new_wars(state)
    state = _set_relation(
        state, accepted_offers.realm, accepted_offers.other, Relation.NEUTRAL, ReportEntryKind.WAR_ENDED
    )
    return _set_relation(state, aggressor, target, Relation.WAR, ReportEntryKind.WAR_DECLARED)


def _choose_new_wars(state: CampaignTurnState) -> tuple[IntArray, IntArray]:
    """Return the aggressors and their targets. A realm that borders no enemy may choose one neutral neighbour."""
    edges, realm_count = state.context.network.edges, len(state.realms)
    start_owner, end_owner = state.regions.owner[edges.start], state.regions.owner[edges.end]
    pair_keys = (start_owner * realm_count + end_owner)[(start_owner != NO_INDEX) & (end_owner != NO_INDEX)]
    realm, neighbour = np.divmod(np.unique(pair_keys), max(realm_count, 1))
    relation = state.relations[realm, neighbour]
    rolls = state.context.roll_uniform(state.realms.tag, CampaignRollPurpose.WAR)
    declares_war = state.realms.computer & (rolls < state.rules.computer.war_chance) & ~_is_overextended(state)
    declares_war &= sum_by_group(realm, relation <= Relation.WAR, realm_count) == 0
    declares_war &= np.arange(realm_count) != find_independent_realm(state)
    is_candidate = declares_war[realm] & (relation == Relation.NEUTRAL)
    realm, neighbour = realm[is_candidate], neighbour[is_candidate]
    order = np.lexsort((_roll_for_pairs(state, realm, neighbour, CampaignRollPurpose.WAR), realm))
    chosen_rows = order[is_group_start(realm[order])]
    return realm[chosen_rows], neighbour[chosen_rows]


def _set_relation(
    state: CampaignTurnState, realm: IntArray, other_realm: IntArray, relation: Relation, kind: ReportEntryKind
) -> CampaignTurnState:
    """Set `relation` between each pair of realms, and report each change to both of them as `kind`."""
    relations = state.relations.copy()
    relations[realm, other_realm] = relations[other_realm, realm] = relation
    changed_rows, changed_columns = np.nonzero(relations != state.relations)
    return state.replace_fields(relations=relations).add_entries(kind, changed_rows, other=changed_columns)
