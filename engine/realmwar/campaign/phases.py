"""The order of the campaign's phases before and after the battles."""

import numpy as np

from realmwar.battles.aftermath import Casualties, TurnMoraleRules, apply_casualties
from realmwar.campaign.ai import generate_computer_orders
from realmwar.campaign.ai.diplomacy import update_computer_wars
from realmwar.campaign.capture import recover_sacked_cities
from realmwar.campaign.commanders import events
from realmwar.campaign.commanders.appointments import appoint_missing_commanders, compute_reputations
from realmwar.campaign.commanders.side_command import propagate_combat_orders
from realmwar.campaign.economy.recruiting import raise_levies
from realmwar.campaign.economy.revenue import apply_revenue_and_upkeep, initialize_treasuries
from realmwar.campaign.engagement import Standoffs, apply_standoffs
from realmwar.campaign.intelligence import report_sightings
from realmwar.campaign.movement.marches import resolve_marches
from realmwar.campaign.movement.pathfinding import plan_missing_paths
from realmwar.campaign.movement.retreats import retreat_defeated_units, withdraw_units
from realmwar.campaign.orders.handlers import apply_orders
from realmwar.campaign.orders.table import CampaignOrderTable
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.revolts import update_region_loyalty
from realmwar.campaign.sieges import lift_sieges, resolve_sieges
from realmwar.campaign.supply import supply_armies, update_devastation
from realmwar.campaign.turn_state import CampaignTurnState, Posture
from realmwar.core.groups import sum_by_group
from realmwar.core.table import NO_INDEX, IntArray
from realmwar.diplomacy.relations import Side


def run_order_phase(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    """Initialize reputations, treasuries and paths, then apply `orders`.

    This is the only part of a turn against which an order can be validated when it is submitted.
    """
    rules = state.rules
    reputations = compute_reputations(state.commanders, state.context.secret, rules.commanders)
    state = state.replace_fields(commanders=state.commanders.replace_columns(reputation=reputations))
    if rules.economy.enabled:
        state = initialize_treasuries(state)
    if rules.movement.enabled:
        state = plan_missing_paths(state)
    return apply_orders(state, orders)


def run_pre_battle_phases(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    """Apply the players' `orders` and then the computer's, and resolve the marches."""
    rules = state.rules
    state = run_order_phase(state, orders)
    if rules.computer.enabled:
        state = update_computer_wars(state)
        state = apply_orders(state, generate_computer_orders(state, orders))
    state = propagate_combat_orders(state)
    return resolve_marches(state) if rules.movement.enabled else state


def run_post_battle_phases(
    state: CampaignTurnState,
    casualties: Casualties,
    winning_sides: IntArray,
    standoffs: Standoffs,
    morale_rules: TurnMoraleRules,
) -> CampaignTurnState:
    """Apply `casualties` and `standoffs`, then run the rest of the turn. `winning_sides` is indexed by battle."""
    rules = state.rules
    units = apply_casualties(state.units, casualties, morale_rules)
    # Morale recovery is deferred to the end, because a later phase can still mark a unit as strained.
    recovery = np.maximum(units.morale - state.units.morale, 0)
    state = state.replace_fields(units=units.replace_columns(morale=units.morale - recovery))
    state = apply_standoffs(state, standoffs)
    state = _apply_battle_results(state, casualties, winning_sides)
    state = _withdraw_from_standoffs(state, standoffs)
    if rules.retreats.enabled:
        state = retreat_defeated_units(state)
    if rules.sieges.enabled:
        state = recover_sacked_cities(resolve_sieges(state))
    if rules.supply.enabled:
        state = supply_armies(state)
    if rules.economy.enabled:
        state = apply_revenue_and_upkeep(state)
        state = raise_levies(state)
        state = update_region_loyalty(state)
    if rules.commanders.enabled:
        state = events.resolve_isolated_commanders(state)
        state = events.roll_illnesses(state)
        state = events.roll_assassinations(state)
        state = events.roll_rebellions(state)
    if rules.commanders.enabled or rules.movement.enabled:
        state = appoint_missing_commanders(state)
    state = _expire_disabled_system_effects(state)
    recovery = np.append(recovery, np.zeros(len(state.units) - len(recovery), np.int64)) * ~state.unit_state.strained
    return report_sightings(
        state.replace_fields(units=state.units.replace_columns(morale=state.units.morale + recovery))
    )


def _withdraw_from_standoffs(state: CampaignTurnState, standoffs: Standoffs) -> CampaignTurnState:
    """Move each unit that declined battle by retreating to the refuge of its first such standoff."""
    is_retreating = (state.unit_state.posture[standoffs.unit] == Posture.RETREAT) & (standoffs.refuge != NO_INDEX)
    retreats = standoffs.take_rows(is_retreating)
    unit, first_rows = np.unique(retreats.unit, return_index=True)
    return withdraw_units(state, unit, retreats.refuge[first_rows])


def _expire_disabled_system_effects(state: CampaignTurnState) -> CampaignTurnState:
    """End sieges, and let sacked cities and devastation recover, if the system that would do so is disabled."""
    if not state.rules.sieges.enabled:
        state = recover_sacked_cities(lift_sieges(state))
    return state if state.rules.supply.enabled else update_devastation(state, 0)


def _apply_battle_results(
    state: CampaignTurnState, casualties: Casualties, winning_sides: IntArray
) -> CampaignTurnState:
    """Report each battle to its realms, set the postures of the units that fought, and update the commanders."""
    units, realm_count = state.units, max(len(state.realms), 1)
    party_keys = casualties.battle * realm_count + units.realm[casualties.unit]
    _, first_rows, party = np.unique(party_keys, return_index=True, return_inverse=True)
    parties = casualties.take_rows(first_rows)
    realm, region = units.realm[parties.unit], units.region[parties.unit]
    result = np.where(winning_sides[parties.battle] == Side.NEUTRAL, 0, np.where(parties.defeated, -1, 1))
    kind = np.array([ReportEntryKind.LOST, ReportEntryKind.DREW, ReportEntryKind.WON])[result + 1]
    state = state.add_entries(kind, realm, region=region, men=-sum_by_group(party, casualties.lost, len(parties)))

    idle_units = casualties.unit[state.unit_state.posture[casualties.unit] == Posture.IDLE]
    unit_state = state.unit_state.replace_rows(idle_units, posture=Posture.STAND)
    unit_state = unit_state.replace_rows(casualties.unit[casualties.defeated], posture=Posture.BEATEN)
    state = state.replace_fields(unit_state=unit_state)

    commander = state.find_senior_commander(realm, region)
    # Timers advance here, after incapacitated commanders have missed this turn's marches and battles.
    state = events.advance_commander_timers(state)
    if not state.rules.commanders.enabled:
        return state
    has_commander = commander != NO_INDEX
    return events.apply_commander_battle_results(state, commander[has_commander], result[has_commander])


def remove_empty_forces(state: CampaignTurnState) -> CampaignTurnState:
    """Remove garrison orders without troops and, if the economy can recruit replacements, units without men."""
    units, garrisons = state.units, state.garrisons
    has_men = units.men > 0
    has_troops = np.isin(
        state.encode_realm_region(garrisons.realm, garrisons.region),
        state.encode_realm_region(units.realm, units.region)[has_men],
    )
    state = state.replace_fields(garrisons=garrisons.take_rows(has_troops))
    if has_men.all() or not state.rules.economy.enabled:
        return state
    return state.replace_fields(units=units.take_rows(has_men), unit_state=state.unit_state.take_rows(has_men))
