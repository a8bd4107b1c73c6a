"""Retreats of defeated units, and withdrawals of units that declined battle."""

import numpy as np

from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.movement.blocking import build_forces, find_opponents, is_blocked, is_reinforced
from realmwar.campaign.movement.network import SearchNodes, TravelMode
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.turn_state import ArrivalMode, CampaignTurnState, Posture
from realmwar.core.groups import cumsum_by_group, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray
from realmwar.diplomacy.forces import Forces
from realmwar.diplomacy.relations import Relation


def find_retreat_regions(
    state: CampaignTurnState,
    blocking_forces: Forces,
    theatre: IntArray,
    realm: IntArray,
    men: IntArray,
    max_points: IntArray | int,
) -> IntArray:
    """Return the nearest safe region for `men` men of each `realm` in `theatre`, or NO_INDEX.

    A region is safe if it is friendly, adjacent or within `max_points`, and free of hostile `blocking_forces` of the
    same kind (land or sea). The path passes no such force, and by land no enemy's region.
    """
    at_sea = theatre % 2

    def is_open(nodes: SearchNodes) -> BoolArray:
        force = nodes.search
        return ~is_blocked(state, blocking_forces, nodes.region * 2 + at_sea[force], realm[force], men[force])

    def check_passage(nodes: SearchNodes) -> tuple[BoolArray, BoolArray]:
        relation, is_start = state.get_relation_to_owner(realm[nodes.search], nodes.region), nodes.parent == NO_INDEX
        can_continue = is_open(nodes) & (relation < Relation.ALLIANCE)
        return is_start | (can_continue & (relation > Relation.WAR)), is_start | can_continue

    nodes = state.context.network.search_within_range(
        theatre // 2, np.where(at_sea, TravelMode.SAIL, TravelMode.WALK), max_points, check_passage
    )
    is_safe = (nodes.parent != NO_INDEX) & state.is_friendly(realm[nodes.search], nodes.region) & is_open(nodes)
    return np.append(nodes.region, NO_INDEX)[nodes.find_cheapest(is_safe, len(realm))]


def withdraw_units(
    state: CampaignTurnState, unit: IntArray, refuge: IntArray, kind: ReportEntryKind = ReportEntryKind.RETREATED
) -> CampaignTurnState:
    """Move each `unit` to the region `refuge`, and report it as `kind`.

    If a realm has no land troops left in a region, its commanders there abandon their marches and go with the
    withdrawing land units, or otherwise with the ships.
    """
    if not len(unit):
        return state
    units, commanders = state.units, state.commanders
    origin_keys = state.encode_realm_region(units.realm[unit], units.region[unit])
    moves = np.unique(np.column_stack([origin_keys, state.unit_state.is_naval[unit], refuge]), axis=0)
    reported_keys, reported_refuges = np.unique(moves[:, ::2], axis=0).T
    realm, region = state.decode_realm_region(reported_keys)
    state = state.add_entries(kind, realm, region=region, name=state.context.region_names[reported_refuges])

    units = units.replace_rows(unit, region=refuge)
    is_land_unit = (units.men > 0) & ~state.unit_state.is_naval
    occupied_keys = state.encode_realm_region(units.realm[is_land_unit], units.region[is_land_unit])
    commander_keys = state.encode_realm_region(commanders.realm, commanders.region)
    is_leaving = np.isin(commander_keys, origin_keys) & ~np.isin(commander_keys, occupied_keys)
    state = state.replace_fields(units=units, unit_state=state.unit_state.replace_rows(unit, posture=Posture.IDLE))
    state = abandon_marches(state, is_leaving)
    commander_refuge = moves[np.searchsorted(moves[:, 0], commander_keys[is_leaving]), 2]
    return state.replace_fields(commanders=state.commanders.replace_rows(is_leaving, region=commander_refuge))


def abandon_marches(state: CampaignTurnState, commander_mask: BoolArray) -> CampaignTurnState:
    """Cancel and report the marches of the commanders in `commander_mask`."""
    state = state.add_commander_entries(ReportEntryKind.MARCH_ABANDONED, commander_mask & state.commanders.is_marching)
    return state.cancel_marches(commander_mask)


def retreat_defeated_units(state: CampaignTurnState) -> CampaignTurnState:
    """Clear `must_retreat`, and retreat those units that still face an undefeated opponent.

    They go into a friendly city, otherwise to the nearest safe region, otherwise aboard ships; the rest lose all men.
    """
    is_defeated = state.units.must_retreat
    state = state.replace_fields(units=state.units.replace_columns(must_retreat=np.zeros_like(is_defeated)))
    if not is_defeated.any():
        return state
    defeated_forces, unit, force = build_forces(state, is_defeated)
    undefeated_forces, region = build_forces(state, ~is_defeated)[0], defeated_forces.theatre // 2
    has_opponent = find_opponents(state, undefeated_forces, defeated_forces, include_enemies=True) != NO_INDEX
    enters_city = has_opponent & state.is_friendly(defeated_forces.realm, region) & state.has_city[region]
    state = _retreat_into_cities(state, unit[enters_city[force]])

    rules, must_leave = state.rules.retreats, has_opponent & ~enters_city
    leaving_forces, refuge = defeated_forces.take_rows(must_leave), np.full(len(defeated_forces), NO_INDEX)
    max_points = np.where(leaving_forces.theatre % 2, rules.sea_points, rules.land_points)
    refuge[must_leave] = find_retreat_regions(
        state, undefeated_forces, leaving_forces.theatre, leaving_forces.realm, leaving_forces.men, max_points
    )
    has_refuge = refuge[force] != NO_INDEX
    state, trapped_units = _evacuate_by_sea(
        state, undefeated_forces, unit[must_leave[force] & ~has_refuge], ~is_defeated
    )
    state = state.apply_losses(ReportEntryKind.CUT_OFF, trapped_units, state.units.men[trapped_units])
    return withdraw_units(state, unit[has_refuge], refuge[force[has_refuge]])


def _retreat_into_cities(state: CampaignTurnState, unit: IntArray) -> CampaignTurnState:
    """Put each `unit` behind its region's walls. A relief force loses its stores, and sets `relief_failed`."""
    state = state.replace_fields(unit_state=state.unit_state.replace_rows(unit, posture=Posture.DEFEND))
    state = state.add_force_entries(ReportEntryKind.TOOK_SHELTER, unit)
    units, commanders = state.units, state.commanders
    commander_keys = state.encode_realm_region(commanders.realm, commanders.region)
    unit_keys = state.encode_realm_region(units.realm[unit], units.region[unit])
    state = abandon_marches(state, np.isin(commander_keys, unit_keys[~state.unit_state.is_naval[unit]]))
    has_relief_force = is_reinforced(state, ArrivalMode.BY_LAND) & (state.regions.siege_turns > 0)
    is_relief = (state.unit_state.arrival[unit] == ArrivalMode.BY_LAND) & has_relief_force[units.region[unit]]
    return state.add_force_entries(ReportEntryKind.RELIEF_FAILED, unit[is_relief]).replace_fields(
        commanders=state.commanders.replace_rows(np.isin(commander_keys, unit_keys[is_relief]), stores=0),
        regions=state.regions.replace_rows(units.region[unit[is_relief]], relief_failed=True),
    )


def _evacuate_by_sea(
    state: CampaignTurnState, undefeated_forces: Forces, trapped_units: IntArray, is_undefeated: BoolArray
) -> tuple[CampaignTurnState, IntArray]:
    """Embark whole `trapped_units`, in random order, on their realm's undefeated ships until the berths are full.

    The ships sail to a safe region, or stay if there is none. Also return the units that did not embark.
    """
    units, is_naval = state.units, state.unit_state.is_naval
    location_keys = state.encode_realm_region(units.realm, units.region)
    land_units = trapped_units[~is_naval[trapped_units]]
    ships = np.flatnonzero(
        is_naval & is_undefeated & (units.men > 0) & np.isin(location_keys, location_keys[land_units])
    )
    if not len(ships):
        return state, trapped_units
    fleet_keys, ship_fleet = np.unique(location_keys[ships], return_inverse=True)
    land_units = land_units[np.isin(location_keys[land_units], fleet_keys)]
    rolls = state.context.roll_uniform(units.tag[land_units], CampaignRollPurpose.BOARDING)
    land_units = land_units[np.lexsort((rolls, location_keys[land_units]))]
    passenger_fleet = np.searchsorted(fleet_keys, location_keys[land_units])
    capacity = sum_by_group(ship_fleet, state.scale_by_men("carries", ships), len(fleet_keys))
    has_berths = cumsum_by_group(passenger_fleet, state.scale_by_men("berths", land_units)) <= capacity[passenger_fleet]

    realm, region = state.decode_realm_region(fleet_keys)
    fleet_men = sum_by_group(ship_fleet, units.men[ships], len(fleet_keys))
    max_points = state.rules.retreats.sea_points
    refuge = find_retreat_regions(state, undefeated_forces, region * 2 + 1, realm, fleet_men, max_points)
    refuge = np.where(refuge == NO_INDEX, region, refuge)

    remaining_units = np.setdiff1d(trapped_units, land_units[has_berths])
    # These losses come before the withdrawal, so that the commanders leave with the ships.
    stranded_units = np.intersect1d(remaining_units, land_units)
    state = state.apply_losses(ReportEntryKind.CUT_OFF, stranded_units, units.men[stranded_units])
    is_sailing = np.isin(ship_fleet, passenger_fleet[has_berths])
    evacuated_units = np.append(land_units[has_berths], ships[is_sailing])
    fleet = np.append(passenger_fleet[has_berths], ship_fleet[is_sailing])
    state = withdraw_units(state, evacuated_units, refuge[fleet], ReportEntryKind.TOOK_SHIP)
    unit_state = state.unit_state.replace_rows(evacuated_units, posture=Posture.RETREAT)
    return state.replace_fields(unit_state=unit_state), remaining_units
