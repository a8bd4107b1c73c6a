"""Supply. Troops are fed from friendly territory, by foraging or from stores; besieged troops from their city."""

import numpy as np

from realmwar.campaign.commanders.side_command import compute_desertion_factor
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.movement.blocking import build_forces, is_blocked
from realmwar.campaign.movement.network import SearchNodes, TravelMode
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.sieges import compute_supply_turns
from realmwar.campaign.state import MAX_STORES
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray
from realmwar.diplomacy.forces import Forces
from realmwar.diplomacy.relations import Relation


def compute_local_rations(state: CampaignTurnState) -> IntArray:
    """Return the rations that each region yields this turn, after season and devastation."""
    rules, calendar, month = state.rules.supply, state.rules.calendar, state.context.month
    season_factor = rules.winter_yield if calendar.winter.contains_month(month) else 1
    season_factor *= rules.harvest_yield if calendar.harvest.contains_month(month) else 1
    return (state.context.base_rations * season_factor * (100 - state.regions.devastation) / 100).astype(np.int64)


def compute_store_capacity(state: CampaignTurnState) -> IntArray:
    """Return the rations that each commander can carry for the followers that are in his region."""
    commander = state.unit_state.follows
    unit = np.flatnonzero(np.append(state.commanders.region, NO_INDEX)[commander] == state.units.region)
    demand = sum_by_group(commander[unit], state.scale_by_men("rations", unit), len(state.commanders))
    capacity: IntArray = np.minimum(demand * state.rules.supply.carried_turns, MAX_STORES).astype(np.int64)
    return capacity


def supply_armies(state: CampaignTurnState) -> CampaignTurnState:
    """Feed all units, then apply hunger, winter and devastation. A realm's units in a region share their rations."""
    forces, unit, _ = build_forces(state)
    region_count = len(state.regions)
    realm, region, group = state.group_by_realm_region(unit)
    demand = sum_by_group(group, state.scale_by_men("rations", unit), len(realm))
    men = sum_by_group(group, state.units.men[unit], len(realm))
    is_friendly = state.is_friendly(realm, region)
    is_besieged = is_friendly & (state.regions.siege_turns[region] > 0)
    is_supplied = is_friendly & ~is_besieged
    needs_line = ~is_supplied
    is_supplied[needs_line] = _has_supply_line(
        state, forces, realm[needs_line], region[needs_line], men[needs_line], is_besieged[needs_line]
    )

    garrison_demand = sum_by_group(region, demand * is_besieged, region_count)
    forage_demand = sum_by_group(region, demand * (~is_besieged & ~is_supplied), region_count)
    has_city_stores = (state.regions.siege_turns <= compute_supply_turns(state, garrison_demand))[region]
    forage_share = np.minimum(compute_local_rations(state) / np.maximum(forage_demand, 1), 1)[region]
    shortfall = np.where(is_besieged, demand * ~has_city_stores, demand - np.ceil(demand * forage_share))
    shortfall = np.where(is_supplied, 0, shortfall).astype(np.int64)
    state, shortfall = _update_stores(state, state.encode_realm_region(realm, region), is_supplied, shortfall)

    is_hungry = shortfall > 0
    shortfall_share = shortfall / np.maximum(demand, 1)
    state = _apply_hunger(state, unit[is_hungry[group]], shortfall_share[group[is_hungry[group]]])
    percent = -(-shortfall[is_hungry] * 100 // demand[is_hungry])
    state = state.add_entries(ReportEntryKind.HUNGRY, realm[is_hungry], region=region[is_hungry], figure=percent)
    if state.rules.calendar.winter.contains_month(state.context.month):
        units_abroad = unit[~is_friendly[group]]
        state = state.reduce_morale(units_abroad, state.rules.supply.winter_morale, state.rules.movement.weary_morale)
        state = state.add_force_entries(ReportEntryKind.WINTERED, units_abroad)
    is_enemy = state.get_relation_to_owner(realm, region) <= Relation.WAR
    return update_devastation(state, sum_by_group(region, demand * is_enemy, region_count))


def _has_supply_line(
    state: CampaignTurnState, forces: Forces, realm: IntArray, region: IntArray, men: IntArray, is_besieged: BoolArray
) -> BoolArray:
    """Return whether a path of at most `line_points` leads from each `region` to a friendly, unbesieged one.

    Enemy regions and land `forces` cut a path by land, and enemy fleets cut it by sea. Besieged land forces cut no
    path, and cannot be supplied by land.
    """
    force_region = forces.theatre // 2
    in_besieged_city = state.is_friendly(forces.realm, force_region) & (state.regions.siege_turns[force_region] > 0)
    forces = forces.take_rows(~(in_besieged_city & (forces.theatre % 2 == 0)))

    def is_cut(nodes: SearchNodes, at_sea: BoolArray | bool) -> BoolArray:
        return is_blocked(state, forces, nodes.region * 2 + at_sea, realm[nodes.search], men[nodes.search])

    def is_source(nodes: SearchNodes) -> BoolArray:
        is_unbesieged: BoolArray = state.regions.siege_turns[nodes.region] == 0
        return is_unbesieged & state.is_friendly(realm[nodes.search], nodes.region)

    def check_passage(nodes: SearchNodes) -> tuple[BoolArray, BoolArray]:
        is_start, is_sea_open = nodes.parent == NO_INDEX, ~is_cut(nodes, True)
        relation = state.get_relation_to_owner(realm[nodes.search], nodes.region)
        is_land_open = ~is_cut(nodes, False) & (relation > Relation.WAR)
        can_continue = ~is_source(nodes) & (is_sea_open | ~nodes.by_sea)
        by_land = np.where(is_start, ~is_besieged[nodes.search], can_continue & is_land_open)
        by_sea = is_sea_open & (is_start | (can_continue & (nodes.by_sea | is_land_open)))
        return by_land, by_sea

    nodes = state.context.network.search_within_range(
        region, np.full(len(realm), TravelMode.FREE), state.rules.supply.line_points, check_passage
    )
    return sum_by_group(nodes.search, is_source(nodes) & ~is_cut(nodes, nodes.by_sea), len(realm)) > 0


def _update_stores(
    state: CampaignTurnState, location_keys: IntArray, is_supplied: BoolArray, shortfall: IntArray
) -> tuple[CampaignTurnState, IntArray]:
    """Refill commanders' stores where `is_supplied`, and elsewhere pool them to cover `shortfall`.

    The arrays are aligned with the sorted `location_keys`. Return the new state and the remaining shortfall.
    """
    commanders = state.commanders
    commander_keys = state.encode_realm_region(commanders.realm, commanders.region)
    commander = np.flatnonzero(np.isin(commander_keys, location_keys))
    group = np.searchsorted(location_keys, commander_keys[commander])
    available = sum_by_group(group, commanders.stores[commander], len(location_keys))
    consumed = np.minimum(available, shortfall)
    remaining = (commanders.stores[commander] * (1 - consumed / np.maximum(available, 1))[group]).astype(np.int64)
    stores = np.where(is_supplied[group], compute_store_capacity(state)[commander], remaining)
    state = state.replace_fields(commanders=commanders.replace_rows(commander, stores=stores))
    realm, region = state.decode_realm_region(location_keys[consumed > 0])
    state = state.add_entries(
        ReportEntryKind.ATE_STORES, realm, region=region, figure=(available - consumed)[consumed > 0]
    )
    return state, shortfall - consumed


def _apply_hunger(state: CampaignTurnState, unit: IntArray, shortfall_share: FloatArray) -> CampaignTurnState:
    """Lower the morale of each `unit`. One whose morale is already at most `starving_morale` loses men too."""
    rules, units = state.rules.supply, state.units
    is_starving = units.morale[unit] <= rules.starving_morale
    loss_share = shortfall_share * rules.starvation * compute_desertion_factor(state, unit) * is_starving
    men_lost = state.context.roll_share(units.men[unit], loss_share, units.tag[unit], CampaignRollPurpose.STARVATION)
    state = state.apply_losses(ReportEntryKind.STARVED, unit, men_lost)
    return state.reduce_morale(unit, np.ceil(shortfall_share * rules.hunger_morale).astype(np.int64))


def update_devastation(state: CampaignTurnState, enemy_demand: IntArray | int) -> CampaignTurnState:
    """Raise each region's devastation in proportion to `enemy_demand`, the rations that its owner's enemies need.

    A region recovers if the increase rounds to 0.
    """
    rules = state.rules.supply
    increase = np.rint(rules.devastation * np.minimum(enemy_demand / np.maximum(state.context.base_rations, 1), 1))
    change = np.where(increase > 0, increase.astype(np.int64), -rules.recovery)
    return state.replace_fields(
        regions=state.regions.replace_columns(devastation=np.clip(state.regions.devastation + change, 0, 100))
    )
