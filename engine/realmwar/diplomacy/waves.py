"""The conditions for fighting again in the same turn, so that a negligible battle cannot prevent a real one."""

import numpy as np

from realmwar.core.groups import compute_group_bounds, expand_ranges, sum_by_group
from realmwar.core.table import BoolArray, IntArray
from realmwar.diplomacy.forces import SideFormingInput, group_forces
from realmwar.diplomacy.relations import Side
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.diplomacy.sides import Sides


def list_encounters(inputs: SideFormingInput, sides: Sides) -> IntArray:
    """Return the unsorted `encode_encounter` keys of all pairs of realms on opposite sides in `sides`."""
    attackers = sides.choices.take_rows(sides.choices.side == Side.ATTACKER)
    defenders = sides.choices.take_rows(sides.choices.side == Side.DEFENDER)
    bounds = compute_group_bounds(defenders.confrontation, len(sides.confrontations))
    attacker_rows, defender_rows = expand_ranges(
        bounds[attackers.confrontation], np.diff(bounds)[attackers.confrontation]
    )
    attacking_forces = sides.forces.take_rows(attackers.force[attacker_rows])
    defending_forces = sides.forces.take_rows(defenders.force[defender_rows])
    return inputs.encode_encounter(attacking_forces.theatre, attacking_forces.realm, defending_forces.realm)


def find_negligible_sides(inputs: SideFormingInput, rules: DiplomacyRules, sides: Sides) -> BoolArray:
    """Return, by confrontation and side, whether the side has under `rules.token_share` of the men in its theatre.

    A unit that withdraws from such a side does not count as defeated. Otherwise one man could drive an evasive army
    away from its real enemy.
    """
    members, confrontations = sides.members, sides.confrontations
    side_indices = members.confrontation * 2 + members.side
    side_men = sum_by_group(side_indices, inputs.units.men[members.unit], 2 * len(confrontations))
    theatre_men = sum_by_group(sides.forces.theatre, sides.forces.men, 2 * len(inputs.regions))[confrontations.theatre]
    return side_men.reshape(-1, 2) / theatre_men[:, None] < rules.token_share


def can_fight_again(inputs: SideFormingInput, rules: DiplomacyRules, sides: Sides, men_lost: IntArray) -> BoolArray:
    """Return, for each unit, whether its force has lost under `rules.token_share` of its men.

    `inputs` holds the units at the start of the turn, `men_lost` each unit's losses since, and `sides` the last wave.
    The result is False except in theatres where that wave had a confrontation and more than two forces, because no
    other theatre can have a new pair.
    """
    theatre_count = 2 * len(inputs.regions)
    has_confrontation = np.bincount(sides.confrontations.theatre, minlength=theatre_count) > 0
    has_third_force = np.bincount(sides.forces.theatre, minlength=theatre_count) > 2
    unit_indices = np.flatnonzero((has_confrontation & has_third_force)[inputs.theatres] & (inputs.units.men > 0))
    forces, force_indices = group_forces(inputs, unit_indices)
    loss_shares = sum_by_group(force_indices, men_lost[unit_indices], len(forces)) / forces.men
    is_eligible = np.zeros(len(men_lost), np.bool_)
    is_eligible[unit_indices] = (loss_shares < rules.token_share)[force_indices]
    return is_eligible
