"""Commanders' events: changes of reputation, illness, wounds, assassination, capture and rebellion."""

import numpy as np

from realmwar.campaign.commanders.appointments import is_commander_in_chief
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.movement.blocking import build_forces, is_blocked
from realmwar.campaign.movement.retreats import abandon_marches, find_retreat_regions
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.revolts import apply_revolts, can_rebel, compute_garrison_shortfall, start_war_with_independents
from realmwar.campaign.state import AVERAGE_RATING, MAX_RATING, SpyTask
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import find_all_matches, get_first_by_group, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray
from realmwar.diplomacy.relations import Relation


def apply_commander_battle_results(
    state: CampaignTurnState, commander: IntArray, result: IntArray
) -> CampaignTurnState:
    """Update reputations and roll wounds.

    `commander` has a row for each battle fought, and `result` is 1 for a victory, 0 for a draw and -1 for a defeat.
    """
    commanders, rules = state.commanders, state.rules.commanders
    reputation_change = sum_by_group(commander, result, len(commanders)) * rules.reputation_step
    reputation = np.clip(commanders.reputation + reputation_change, 0, MAX_RATING)
    state = state.replace_fields(commanders=commanders.replace_columns(reputation=reputation))
    wound_chance = sum_by_group(commander, 1 + (result < 0), len(commanders)) * rules.wound_chance
    is_wounded = state.context.roll_uniform(commanders.tag, CampaignRollPurpose.WOUND) < wound_chance
    return _incapacitate_or_kill(
        state, is_wounded, rules.death_chance, ReportEntryKind.WOUNDED, ReportEntryKind.DIED_OF_WOUNDS
    )


def advance_commander_timers(state: CampaignTurnState) -> CampaignTurnState:
    """Decrement every commander's `laid_up_turns` and `term_turns`, down to 0."""
    timers = {name: np.maximum(getattr(state.commanders, name) - 1, 0) for name in ("laid_up_turns", "term_turns")}
    return state.replace_fields(commanders=state.commanders.replace_columns(**timers))


def roll_illnesses(state: CampaignTurnState) -> CampaignTurnState:
    commanders, rules = state.commanders, state.rules.commanders
    base_chance = rules.illness_chance + rules.hardship_chance * np.isin(commanders.tag, state.hardship_tags)
    chance = base_chance * (MAX_RATING - commanders.health) / AVERAGE_RATING
    is_ill = state.context.roll_uniform(commanders.tag, CampaignRollPurpose.ILLNESS) < chance
    return _incapacitate_or_kill(
        state, is_ill, rules.death_chance, ReportEntryKind.FELL_ILL, ReportEntryKind.DIED_OF_ILLNESS
    )


def roll_assassinations(state: CampaignTurnState) -> CampaignTurnState:
    """Roll attempts on any commander at `plot_chance`, and by spies on the senior enemy commander in their region."""
    commanders, rules, context, spies = state.commanders, state.rules.commanders, state.context, state.spies
    spy_rolls = context.roll_uniform(state.hash_realm_region(spies.realm, spies.region), CampaignRollPurpose.PLOT)
    has_opportunity = spy_rolls < state.rules.intelligence.assassination_chance
    spies = spies.take_rows((spies.task == SpyTask.ASSASSINATE) & has_opportunity & state.rules.intelligence.enabled)
    order = np.lexsort((state.seniority_ranks, commanders.region))
    spy, candidate_rows = find_all_matches(commanders.region[order], spies.region)
    candidate = order[candidate_rows]
    is_enemy = state.relations[spies.realm[spy], commanders.realm[candidate]] <= Relation.WAR
    victim = get_first_by_group(spy[is_enemy], candidate[is_enemy], len(spies))
    spies, victim = spies.take_rows(victim != NO_INDEX), victim[victim != NO_INDEX]
    state = state.add_entries(
        ReportEntryKind.SPIES_STRUCK, spies.realm, region=spies.region, other=commanders.realm[victim]
    )
    is_attacked = context.roll_uniform(commanders.tag, CampaignRollPurpose.PLOT) < rules.plot_chance
    is_attacked[victim] = True
    return _incapacitate_or_kill(
        state, is_attacked, rules.murder_chance, ReportEntryKind.SURVIVED_PLOT, ReportEntryKind.ASSASSINATED
    )


def _incapacitate_or_kill(
    state: CampaignTurnState,
    commander_mask: BoolArray,
    death_chance: float,
    survival_kind: ReportEntryKind,
    death_kind: ReportEntryKind,
) -> CampaignTurnState:
    """Kill each commander in `commander_mask` at `death_chance`, scaled by health, and incapacitate the survivors."""
    if not commander_mask.any():
        return state
    commanders, turns = state.commanders, state.rules.commanders.laid_up_turns
    chance = death_chance * (MAX_RATING - commanders.health) / AVERAGE_RATING
    rolls = state.context.roll_uniform(commanders.tag, CampaignRollPurpose.DEATH, death_kind)
    is_killed = commander_mask & (rolls < chance)
    state = state.replace_fields(commanders=commanders.replace_rows(commander_mask, laid_up_turns=turns))
    state = state.add_commander_entries(survival_kind, commander_mask & ~is_killed, figure=turns)
    return _remove_lost_commanders(state, is_killed, death_kind)


def _remove_lost_commanders(state: CampaignTurnState, is_lost: BoolArray, kind: ReportEntryKind) -> CampaignTurnState:
    """Report and remove the commanders in `is_lost`.

    A realm that loses its commander in chief loses morale in all units, and rolls for revolt in all regions.
    """
    rules, context = state.rules.commanders, state.context
    is_lost_chief = is_lost & is_commander_in_chief(state) & rules.enabled
    has_lost_chief = np.append(np.isin(np.arange(len(state.realms)), state.commanders.realm[is_lost_chief]), False)
    state = state.add_commander_entries(kind, is_lost).add_commander_entries(ReportEntryKind.CHIEF_DIED, is_lost_chief)
    state = state.remove_commanders(np.flatnonzero(is_lost))
    if not is_lost_chief.any():
        return state
    state = state.reduce_morale(np.flatnonzero(has_lost_chief[state.units.realm]), rules.succession_morale)
    chance = rules.succession_revolt_chance * (1 - state.regions.loyalty / 200) * compute_garrison_shortfall(state)
    rolls = context.roll_uniform(context.region_tags, CampaignRollPurpose.SUCCESSION)
    return apply_revolts(state, has_lost_chief[state.regions.owner] & (rolls < chance))


def roll_rebellions(state: CampaignTurnState) -> CampaignTurnState:
    """Move rebelling commanders to the independent realm. Each unit under one defects at his popularity in 10."""
    commanders, rules, units, context = state.commanders, state.rules.commanders, state.units, state.context
    chance = rules.rebellion_chance * (1 - commanders.loyalty / rules.faithful_loyalty)
    is_rebel = context.roll_uniform(commanders.tag, CampaignRollPurpose.REBELLION) < chance
    is_rebel &= ~is_commander_in_chief(state) & can_rebel(state, commanders.realm)
    if not is_rebel.any():
        return state

    # A unit is under the commander that it follows if he is in its region, otherwise under the senior one there.
    follows = state.unit_state.follows
    is_with_commander = np.append(commanders.region, NO_INDEX)[follows] == units.region
    commander = np.where(is_with_commander, follows, state.find_senior_commander(units.realm, units.region))
    rolls = context.roll_uniform(units.tag, CampaignRollPurpose.DEFECTION)
    would_defect = rolls * MAX_RATING < np.append(commanders.popularity, 0)[commander]
    defectors = np.flatnonzero(np.append(is_rebel, False)[commander] & would_defect & (units.men > 0))
    men = sum_by_group(commander[defectors], units.men[defectors], len(commanders))[is_rebel]

    old_realm = commanders.realm[is_rebel]
    state = state.add_commander_entries(ReportEntryKind.REBELLED, is_rebel, men=-men)
    state, independents = start_war_with_independents(state, old_realm)
    unit_state = state.unit_state.replace_rows(np.append(is_rebel, False)[follows], follows=NO_INDEX)
    state = state.replace_fields(
        units=units.replace_rows(defectors, realm=independents, captain=""),
        unit_state=unit_state.replace_rows(defectors, follows=commander[defectors]),
        commanders=commanders.replace_rows(is_rebel, realm=independents, loyalty=MAX_RATING),
    )
    state = state.cancel_marches(is_rebel)
    return state.add_commander_entries(ReportEntryKind.DEFECTED, is_rebel, men=men, other=old_realm)


def resolve_isolated_commanders(state: CampaignTurnState) -> CampaignTurnState:
    """Move each isolated commander to a friendly region, or remove him as captured if none is in reach.

    He is isolated if his region is not friendly, and has hostile land forces but no force of his realm or its allies.
    """
    commanders, forces = state.commanders, build_forces(state)[0]
    realm, region, men = commanders.realm, commanders.region, np.zeros(len(commanders), np.int64)
    commander, force = find_all_matches(forces.theatre // 2, region)
    is_allied = state.relations[realm[commander], forces.realm[force]] >= Relation.ALLIANCE
    has_escort = sum_by_group(commander, is_allied, len(commanders)) > 0
    is_isolated = ~has_escort & ~state.is_friendly(realm, region) & is_blocked(state, forces, region * 2, realm, men)
    if not is_isolated.any():
        return state
    refuge, rules = np.full(len(commanders), NO_INDEX), state.rules.retreats
    for at_sea, max_points in ((0, rules.land_points), (1, rules.sea_points)):
        rows = is_isolated & (refuge == NO_INDEX)
        refuge[rows] = find_retreat_regions(
            state, forces, region[rows] * 2 + at_sea, realm[rows], men[rows], max_points
        )
    has_escaped = refuge != NO_INDEX
    state = abandon_marches(state, has_escaped)
    state = state.replace_fields(
        commanders=state.commanders.replace_rows(has_escaped, region=refuge[has_escaped], stores=0)
    )
    state = state.add_commander_entries(ReportEntryKind.ESCAPED, has_escaped)
    return _remove_lost_commanders(state, is_isolated & ~has_escaped, ReportEntryKind.CAPTURED)
