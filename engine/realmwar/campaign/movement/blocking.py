"""Groups units into forces, and finds the hostile forces that block movement or supply."""

import numpy as np

from realmwar.campaign.turn_state import ArrivalMode, CampaignTurnState
from realmwar.core.groups import find_all_matches, get_first_by_group, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray
from realmwar.diplomacy.forces import Forces, group_forces
from realmwar.diplomacy.relations import Relation


def build_forces(state: CampaignTurnState, unit_mask: BoolArray | bool = True) -> tuple[Forces, IntArray, IntArray]:
    """Group the units in `unit_mask` that have men by theatre and realm.

    Return the forces (largest first in each theatre), the indices of those units, and the force of each.
    """
    unit = np.flatnonzero((state.units.men > 0) & unit_mask)
    forces, force = group_forces(state.side_forming_input, unit)
    return forces, unit, force


def find_opponents(
    state: CampaignTurnState, candidates: Forces, own_forces: Forces, *, include_enemies: bool = False
) -> IntArray:
    """Return for each of `own_forces` the largest hostile, non-negligible candidate in its theatre, or NO_INDEX.

    Two forces are hostile if either's stance would attack the other or, with `include_enemies`, if their realms are at
    war. `candidates` must be sorted as by `build_forces`.
    """
    own_force, candidate = find_all_matches(candidates.theatre, own_forces.theatre)
    relation = state.relations[own_forces.realm[own_force], candidates.realm[candidate]]
    stances = candidates.stance_mask[candidate] | own_forces.stance_mask[own_force]
    is_opponent = stances & state.context.attack_masks[relation] != 0
    is_opponent |= include_enemies & (relation <= Relation.WAR)
    is_opponent &= ~state.is_negligible_force(candidates.men[candidate], own_forces.men[own_force])
    return get_first_by_group(own_force[is_opponent], candidate[is_opponent], len(own_forces))


def is_blocked(
    state: CampaignTurnState, forces: Forces, theatre: IntArray, realm: IntArray, men: IntArray
) -> BoolArray:
    """Return whether `men` men of each `realm` would meet one of `forces` in `theatre` that is at war or attacks."""
    moving_forces = Forces(theatre, realm, men, np.zeros_like(men))
    has_opponent: BoolArray = find_opponents(state, forces, moving_forces, include_enemies=True) != NO_INDEX
    return has_opponent


def is_reinforced(state: CampaignTurnState, arrival: ArrivalMode) -> BoolArray:
    """Return whether a non-negligible part of each region's friendly land troops came by `arrival` this turn."""
    units, region_count = state.units, len(state.regions)
    men = units.men * (state.is_friendly(units.realm, units.region) & ~state.unit_state.is_naval)
    arrived_men = sum_by_group(units.region, men * (state.unit_state.arrival == arrival), region_count)
    return ~state.is_negligible_force(arrived_men, sum_by_group(units.region, men, region_count))
