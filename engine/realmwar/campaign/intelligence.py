"""Which regions a realm can see, and its estimates of the foreign forces in them."""

from dataclasses import dataclass

import numpy as np

from realmwar.campaign.movement.blocking import build_forces
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.turn_state import STRENGTH_SCALE, CampaignTurnState
from realmwar.core.groups import compute_group_bounds, expand_ranges, find_first_matches, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, Table, to_int_array
from realmwar.state.estimates import compute_error_factors, derive_estimate_seed, estimate_men


@dataclass(frozen=True)
class Sightings(Table):
    """One row for each foreign force that the realm `viewer` can see. `men` and `strength` are its estimates."""

    viewer: IntArray
    theatre: IntArray
    realm: IntArray
    men: IntArray
    strength: IntArray


def find_visible_regions(state: CampaignTurnState, viewers: IntArray) -> tuple[IntArray, IntArray]:
    """Return the sorted pairs of a realm in `viewers` and a region that it can see, as two arrays.

    A realm sees the regions that it owns or has men in. With intelligence enabled, it also sees their neighbours and
    the regions of its spy networks.
    """
    units, regions = state.units, state.regions
    is_observer = (units.men > 0) & np.isin(units.realm, viewers)
    owned_regions = np.flatnonzero(np.isin(regions.owner, viewers))
    occupied_keys = [
        state.encode_realm_region(units.realm[is_observer], units.region[is_observer]),
        state.encode_realm_region(regions.owner[owned_regions], owned_regions),
    ]
    realm, region = state.decode_realm_region(np.unique(np.concatenate(occupied_keys)))
    if not state.rules.intelligence.enabled:
        return realm, region
    source_rows, edges = state.context.network.get_outgoing_edges(region)
    spies = state.spies.take_rows(np.isin(state.spies.realm, viewers))
    visible_keys = [
        state.encode_realm_region(realm, region),
        state.encode_realm_region(realm[source_rows], edges.end),
        state.encode_realm_region(spies.realm, spies.region),
    ]
    return state.decode_realm_region(np.unique(np.concatenate(visible_keys)))


def estimate_foreign_men(state: CampaignTurnState, viewer: IntArray, unit: IntArray, men: IntArray) -> IntArray:
    """Return each `viewer`'s estimate of a foreign `unit` that has `men` men. The rows must list whole forces."""
    context, units, spy_error = state.context, state.units, state.rules.intelligence.spy_error
    viewers, viewer_index = np.unique(viewer, return_inverse=True)
    seeds = to_int_array(
        derive_estimate_seed(context.secret, key, context.fog, error_scale)
        for key in state.realms.key[viewers]
        for error_scale in (1, spy_error)
    )
    has_spy = has_spies(state, viewer, units.region[unit])
    theatre_ids = state.encode_realm_region(viewer, units.region[unit]) * 2 + state.unit_state.is_naval[unit]
    force_ids = theatre_ids * len(state.realms) + units.realm[unit]
    factor = compute_error_factors(seeds[viewer_index * 2 + has_spy], force_ids, units.tag[unit], men, context.fog)
    return estimate_men(men, np.where(has_spy, 1 + (factor - 1) * spy_error, factor))


def has_spies(state: CampaignTurnState, realm: IntArray, region: IntArray) -> BoolArray:
    has_network: BoolArray = state.find_rows(state.spies, realm, region) != NO_INDEX
    return has_network & state.rules.intelligence.enabled


def estimate_foreign_strength(state: CampaignTurnState, unit: IntArray, men: IntArray) -> IntArray:
    """Return the strength of `men` men of each `unit` as another realm computes it: without the unit's overrides."""
    type_strength = state.context.get_troop_type_values("strength")[state.unit_state.troop_type[unit]]
    return state.compute_strength(unit, men, type_strength)


def compute_sightings(state: CampaignTurnState, viewers: IntArray) -> Sightings:
    """Return the sightings of the realms in `viewers`. Where units cannot be identified, all men count as standard."""
    forces, unit, force = build_forces(state)
    viewer, region = find_visible_regions(state, viewers)
    force_bounds = compute_group_bounds(forces.theatre // 2, len(state.regions))
    pair_rows, sighted_force = expand_ranges(force_bounds[region], np.diff(force_bounds)[region])
    is_foreign = forces.realm[sighted_force] != viewer[pair_rows]
    viewer, sighted_force = viewer[pair_rows[is_foreign]], sighted_force[is_foreign]

    unit_order = np.argsort(force, kind="stable")
    unit_bounds = compute_group_bounds(force[unit_order], len(forces))
    sighting, unit_rows = expand_ranges(unit_bounds[sighted_force], np.diff(unit_bounds)[sighted_force])
    unit = unit[unit_order[unit_rows]]
    unit_men = estimate_foreign_men(state, viewer[sighting], unit, state.units.men[unit])
    men = sum_by_group(sighting, unit_men, len(sighted_force))
    strength = sum_by_group(sighting, estimate_foreign_strength(state, unit, unit_men), len(sighted_force))

    region = forces.theatre[sighted_force] // 2
    location_keys, location = np.unique(state.encode_realm_region(viewer, region), return_inverse=True)
    force_location = find_first_matches(location_keys, state.encode_realm_region(forces.realm, forces.theatre // 2))
    is_observing = force_location != NO_INDEX
    own_men = sum_by_group(force_location[is_observing], forces.men[is_observing], len(location_keys))[location]
    foreign_men = sum_by_group(location, men, len(location_keys))[location]
    strength = np.where(can_identify_units(state, viewer, region, own_men, foreign_men), strength, men * STRENGTH_SCALE)
    return Sightings(viewer, forces.theatre[sighted_force], forces.realm[sighted_force], men, strength)


def can_identify_units(
    state: CampaignTurnState, viewer: IntArray, region: IntArray, own_men: IntArray, foreign_men: IntArray
) -> BoolArray:
    """Return whether each `viewer` sees individual units in `region`, and not only totals.

    It does if it owns the region, has spies there, or has enough `own_men` there relative to `foreign_men`.
    """
    is_owner: BoolArray = state.regions.owner[region] == viewer
    return is_owner | has_spies(state, viewer, region) | state.context.fog.is_detail_visible(own_men, foreign_men)


def report_sightings(state: CampaignTurnState) -> CampaignTurnState:
    sightings = compute_sightings(state, np.arange(len(state.realms)))
    kind = np.where(sightings.theatre % 2, ReportEntryKind.SAW_FLEET, ReportEntryKind.SAW_ARMY)
    return state.add_entries(
        kind, sightings.viewer, region=sightings.theatre // 2, other=sightings.realm, figure=sightings.men
    )
