"""Determines a side's commander and combat order, and the effects of his ratings."""

from dataclasses import dataclass

import numpy as np

from realmwar.campaign.ruleset.operations import OddsByRiskLevel
from realmwar.campaign.state import AVERAGE_RATING, DEFAULT_RISK, MAX_RATING, Commanders, Fallback, Garrisons
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import get_first_by_group, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray, Table
from realmwar.diplomacy.relations import Relation
from realmwar.state.units import MAX_SKILL


@dataclass(frozen=True)
class SideCommand(Table):
    """One row per side: its commander (or NO_INDEX) and its combat order."""

    commander: IntArray
    risk: IntArray
    fallback: IntArray


def propagate_combat_orders(state: CampaignTurnState) -> CampaignTurnState:
    """Copy the combat order of each realm's senior commander in a region to `garrisons`, where it outlasts his stay."""
    commanders, garrisons = state.commanders, state.garrisons
    if not len(garrisons) and not _differs_from_default(commanders).any():
        return state
    is_senior = state.find_senior_commander(commanders.realm, commanders.region) == np.arange(len(commanders))
    seniors = commanders.take_rows(is_senior)
    new_orders = Garrisons(seniors.realm, seniors.region, seniors.risk, seniors.fallback)
    retained_orders = garrisons.take_rows(state.find_senior_commander(garrisons.realm, garrisons.region) == NO_INDEX)
    garrisons = Garrisons.concatenate_rows([retained_orders, new_orders])
    return state.replace_fields(garrisons=garrisons.take_rows(_differs_from_default(garrisons)))


def _differs_from_default(orders: Commanders | Garrisons) -> BoolArray:
    differs: BoolArray = (orders.risk != DEFAULT_RISK) | (orders.fallback != Fallback.DEFEND)
    return differs


def determine_side_command(
    state: CampaignTurnState, region: IntArray, leader: IntArray, side: IntArray, realm: IntArray, men: IntArray
) -> SideCommand:
    """Return each side's most senior commander and least aggressive combat order.

    `region` and `leader` are indexed by side; `side`, `realm` and `men` have a row for each realm on a side. Only the
    leading realm counts, and those of its allies that have at least `token_share` of the side's men.
    """
    side_count, leading_realm = len(leader), leader[side]
    is_significant = ~state.is_negligible_force(men, sum_by_group(side, men, side_count)[side])
    is_allied = state.relations[realm, leading_realm] >= Relation.ALLIANCE
    is_included = (realm == leading_realm) | (is_significant & is_allied)
    side, realm = side[is_included], realm[is_included]
    garrison_rows = state.find_rows(state.garrisons, realm, region[side])
    risk, fallback = np.full(side_count, 3), np.full(side_count, Fallback.MANOEUVRE)
    np.minimum.at(risk, side, np.append(state.garrisons.risk, DEFAULT_RISK)[garrison_rows])
    np.minimum.at(fallback, side, np.append(state.garrisons.fallback, Fallback.DEFEND)[garrison_rows])
    commander = state.find_senior_commander(realm, region[side])
    side, commander = side[commander != NO_INDEX], commander[commander != NO_INDEX]
    order = np.lexsort((state.seniority_ranks[commander], side))
    return SideCommand(get_first_by_group(side[order], commander[order], side_count), risk, fallback)


def compute_required_odds(state: CampaignTurnState, command: SideCommand, odds: OddsByRiskLevel) -> FloatArray:
    """Return the `odds` for each side's risk level, lowered by above-average activity and raised by below-average.

    The effect of activity is largest at skill 0, and absent at `MAX_RATING`.
    """
    activity_bias = (state.get_effective_rating("activity", command.commander) - AVERAGE_RATING) / AVERAGE_RATING
    skill_deficit = (MAX_RATING - state.get_effective_rating("skill", command.commander)) / MAX_RATING
    base_odds = np.array([odds.risk_1, odds.risk_2, odds.risk_3], np.float64)[command.risk - 1]
    return base_odds * (1 - activity_bias * skill_deficit * state.rules.engagement.rashness)


def compute_effective_skill(state: CampaignTurnState, unit: IntArray, commander: IntArray) -> FloatArray:
    """Return the `leader_skill` of each `unit` plus the difference between its `commander`'s skill and the average."""
    skill_bonus = state.get_effective_rating("skill", commander) - AVERAGE_RATING
    return np.clip(state.units.leader_skill[unit] + skill_bonus, 0, MAX_SKILL)


def compute_desertion_factor(state: CampaignTurnState, unit: IntArray) -> FloatArray:
    """Return the factor on desertion and starvation for each `unit`, from its senior commander's popularity."""
    commander = state.find_senior_commander(state.units.realm[unit], state.units.region[unit])
    popularity_bonus = state.get_effective_rating("popularity", commander) - AVERAGE_RATING
    return 1 - popularity_bonus * state.rules.commanders.popularity_effect
