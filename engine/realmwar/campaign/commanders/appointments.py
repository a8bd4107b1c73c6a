"""Appointing and ranking commanders, and the estimates of their hidden ratings."""

import numpy as np

from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.economy.budget import allocate_shared_capacity
from realmwar.campaign.economy.unit_creation import generate_unique_keys
from realmwar.campaign.movement.blocking import build_forces
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.ruleset.realm import CommanderRules
from realmwar.campaign.state import (
    AVERAGE_RATING,
    DEFAULT_RISK,
    MAX_COMMANDERS,
    MAX_RATING,
    RATING_NAMES,
    Commanders,
    Fallback,
)
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import find_all_matches, get_first_by_group, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray, ObjectArray, to_object_array

# fmt: off
_NAME_PREFIXES = [
    "Aristo", "Bomil", "Cleo", "Dexi", "Eume", "Glauco", "Hiero", "Ixio", "Lysi", "Mene",
    "Nica", "Oro", "Philo", "Ptole", "Sosi", "Timo", "Theo", "Xeno", "Zeuxi", "Andro",
]
_NAME_SUFFIXES = [
    "cles", "crates", "damus", "doros", "genes", "laus", "machus", "medes", "nor", "phon", "stratus", "xenus",
]
# fmt: on


def estimate_hidden_rating(commanders: Commanders, rating_name: str, secret: bytes, rules: CommanderRules) -> IntArray:
    """Return the ruler's estimate of each commander's rating `rating_name`, within `rules.rating_error`.

    The error is the same in every turn, so that averaging does not remove it.
    """
    seed = int(rng.derive_seeds(secret, 0, [f"rumour:{rating_name}"])[0])
    random_bits = rng.draw_bits(rng.derive_stream(seed, commanders.tag), 0, 0)
    error = rng.to_bounded_int(random_bits, 2 * rules.rating_error + 1) - rules.rating_error
    estimate: IntArray = np.clip(getattr(commanders, rating_name) + error, 0, MAX_RATING)
    return estimate


def compute_reputations(commanders: Commanders, secret: bytes, rules: CommanderRules) -> FloatArray:
    """Return `commanders.reputation`, with an estimate of skill where it is still NaN."""
    estimated_skill = estimate_hidden_rating(commanders, "skill", secret, rules)
    return np.where(np.isnan(commanders.reputation), estimated_skill, commanders.reputation)


def count_vacancies(state: CampaignTurnState) -> IntArray:
    """Return how many more commanders each realm may have."""
    rules, owner, realm_count = state.rules.commanders, state.regions.owner, len(state.realms)
    region_counts = np.bincount(owner[owner != NO_INDEX], minlength=realm_count)
    limit = rules.per_realm + region_counts // rules.regions_per_commander
    vacancies: IntArray = np.maximum(limit - np.bincount(state.commanders.realm, minlength=realm_count), 0)
    return vacancies


def is_commander_in_chief(state: CampaignTurnState) -> BoolArray:
    """Return whether each commander is the most senior of his realm."""
    order = np.lexsort((state.seniority_ranks, state.commanders.realm))
    chief_by_realm = get_first_by_group(state.commanders.realm[order], order, len(state.realms))
    return np.equal(chief_by_realm[state.commanders.realm], np.arange(len(order)))


def make_average_commanders(keys: ObjectArray, realm: IntArray, region: IntArray) -> Commanders:
    """Return commanders with average ratings, default orders, and names derived from their `keys`."""
    tags = rng.hash_keys(keys)
    zeros, empty_strings = np.zeros(len(keys), np.int64), np.full(len(keys), "", np.object_)
    prefix_indices = rng.to_bounded_int(rng.draw_bits(tags, 0, 0), len(_NAME_PREFIXES))
    suffix_indices = rng.to_bounded_int(rng.draw_bits(tags, 0, 1), len(_NAME_SUFFIXES))
    return Commanders(
        key=keys,
        tag=tags,
        name=to_object_array(_NAME_PREFIXES)[prefix_indices] + to_object_array(_NAME_SUFFIXES)[suffix_indices],
        realm=realm,
        region=region,
        reputation=np.full(len(keys), np.nan),
        **dict.fromkeys(RATING_NAMES, zeros + AVERAGE_RATING),
        seniority=zeros,
        laid_up_turns=zeros,
        term_turns=zeros,
        stores=zeros,
        risk=zeros + DEFAULT_RISK,
        fallback=zeros + Fallback.DEFEND,
        destination=empty_strings,
        path=empty_strings,
        underway=zeros,
        takes_over=empty_strings,
    )


def appoint_commanders(
    state: CampaignTurnState, realm: IntArray, region: IntArray, names: ObjectArray | str = ""
) -> CampaignTurnState:
    """Add a commander of seniority 0 for each `realm` in `region`, up to `MAX_COMMANDERS`.

    Each rating is the sum of two rolls of 0 to 5. An empty string in `names` gets a generated name.
    """
    if not len(realm):
        return state
    context, rules, tags = state.context, state.rules.commanders, state.hash_realm_region(realm, region)
    old_count = len(state.commanders)
    has_capacity = allocate_shared_capacity(state, np.ones_like(realm), tags, MAX_COMMANDERS - old_count) > 0
    state = state.add_entries(
        ReportEntryKind.WORLD_FULL, realm[~has_capacity], region=region[~has_capacity], name="commanders"
    )
    appointees = make_average_commanders(generate_unique_keys(state, "c", tags, state.commanders.tag), realm, region)
    appointees = appointees.replace_columns(
        name=np.where(names == "", appointees.name, names),
        term_turns=np.full(len(appointees), rules.term_turns * rules.enabled),
    ).take_rows(has_capacity)
    for rating_index, rating_name in enumerate(RATING_NAMES):
        first_roll, second_roll = (
            (context.roll_uniform(appointees.tag, CampaignRollPurpose.RATING, round_number) * 6).astype(np.int64)
            for round_number in (2 * rating_index, 2 * rating_index + 1)
        )
        appointees = appointees.replace_columns(**{rating_name: first_roll + second_roll})
    appointees = appointees.replace_columns(reputation=compute_reputations(appointees, context.secret, rules))
    state = state.replace_fields(commanders=Commanders.concatenate_rows([state.commanders, appointees]))
    return state.add_commander_entries(ReportEntryKind.APPOINTED, old_count + np.arange(len(appointees)))


def appoint_missing_commanders(state: CampaignTurnState) -> CampaignTurnState:
    """Give each realm that has men and a vacancy but no commander a new one, in the region of its largest force."""
    commander_counts = np.bincount(state.commanders.realm, minlength=len(state.realms))
    needs_commander = (commander_counts == 0) & (count_vacancies(state) > 0)
    forces = build_forces(state, needs_commander[state.units.realm])[0]
    tie_breakers = state.context.roll_uniform(state.context.region_tags[forces.theatre // 2], CampaignRollPurpose.ORDER)
    forces = forces.take_rows(np.lexsort((tie_breakers, -forces.men, forces.realm)))
    region = get_first_by_group(forces.realm, forces.theatre // 2, len(state.realms))
    return appoint_commanders(state, np.flatnonzero(region != NO_INDEX), region[region != NO_INDEX])


def change_seniority(state: CampaignTurnState, commander: IntArray, seniority: IntArray) -> CampaignTurnState:
    """Set the `seniority` of each `commander`, and adjust loyalties.

    A commander loses loyalty if he is demoted or overtaken by another of his realm, and gains it if he overtakes one.
    """
    commanders, rules = state.commanders, state.rules.commanders
    old_seniority = commanders.seniority
    new_seniority = commanders.replace_rows(commander, seniority=seniority).seniority
    realm_order = np.argsort(commanders.realm)
    subject_rows, peer_rows = find_all_matches(commanders.realm[realm_order], commanders.realm[commander])
    subject, peer = commander[subject_rows], realm_order[peer_rows]
    overtakes = (
        (new_seniority[subject] > old_seniority[subject])
        & (old_seniority[subject] <= old_seniority[peer])
        & (new_seniority[subject] > new_seniority[peer])
    )
    is_promoted = sum_by_group(subject, overtakes, len(commanders)) > 0
    is_passed_over = sum_by_group(peer, overtakes, len(commanders)) > 0
    loyalty_change = (
        is_promoted * rules.promotion_loyalty
        - is_passed_over * rules.passed_over_loyalty
        - (new_seniority < old_seniority) * rules.demotion_loyalty
    )
    loyalty = np.clip(commanders.loyalty + loyalty_change, 0, MAX_RATING)
    state = state.replace_fields(commanders=commanders.replace_columns(seniority=new_seniority, loyalty=loyalty))
    return state.add_commander_entries(ReportEntryKind.RANKED, commander, figure=seniority)
