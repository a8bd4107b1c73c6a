"""Side forming for all regions at once: the leaders, their supporters, and the units that fight."""

from dataclasses import dataclass

import numpy as np

from realmwar.core.groups import is_group_start
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, to_int_array
from realmwar.diplomacy.choices import ChoiceReason, Confrontations, ConfrontationUnits, SideChoices
from realmwar.diplomacy.forces import Forces, HostilePairs, SideFormingInput, find_hostile_pairs, group_forces
from realmwar.diplomacy.relations import Side
from realmwar.diplomacy.ruleset import OWN_COLUMN_INDEX, DiplomacyRules
from realmwar.diplomacy.support import choose_sides
from realmwar.state.units import Stance


@dataclass(frozen=True)
class Sides:
    """One wave of confrontations. No unit is in two of them."""

    forces: Forces
    confrontations: Confrontations
    """Sorted by theatre, then in the order in which they formed."""
    choices: SideChoices
    """Sorted by confrontation, NO_INDEX first. Within one: the lead attacker, the lead defender, then the others."""
    members: ConfrontationUnits


def form_confrontations(
    inputs: SideFormingInput,
    rules: DiplomacyRules,
    eligible_units: BoolArray | None = None,
    past_encounters: IntArray | None = None,
) -> Sides:
    """Form one wave of confrontations in every theatre.

    `eligible_units` masks the units that may take part; by default all may. `past_encounters` holds the sorted
    `encode_encounter` keys of the pairs of realms that may not oppose each other again.
    """
    unit_indices = np.flatnonzero((inputs.units.men > 0) & (True if eligible_units is None else eligible_units))
    forces, force_indices = group_forces(inputs, unit_indices)
    hostile_pairs = find_hostile_pairs(forces, inputs.relations, rules.build_attack_masks())
    confrontations, choices = _assign_forces(
        inputs, rules, forces, hostile_pairs, to_int_array([]) if past_encounters is None else past_encounters
    )
    joining_choices = choices.take_rows(choices.side != Side.NEUTRAL)
    force_confrontations, force_sides = np.full((2, len(forces)), NO_INDEX)
    force_confrontations[joining_choices.force] = joining_choices.confrontation
    force_sides[joining_choices.force] = joining_choices.side
    candidates = ConfrontationUnits(
        confrontation=force_confrontations[force_indices],
        unit=unit_indices,
        side=force_sides[force_indices],
        started=np.zeros(len(unit_indices), np.bool_),
    )
    is_threatened = _find_threatened_forces(hostile_pairs, force_confrontations, force_sides)[force_indices]
    has_side = candidates.confrontation != NO_INDEX
    members = _select_members(inputs, rules, confrontations, candidates.take_rows(has_side), is_threatened[has_side])
    all_choices = SideChoices.concatenate_rows([_build_peaceful_choices(forces, confrontations), choices])
    return Sides(forces, confrontations, all_choices, members)


def _assign_forces(
    inputs: SideFormingInput, rules: DiplomacyRules, forces: Forces, pairs: HostilePairs, past_encounters: IntArray
) -> tuple[Confrontations, SideChoices]:
    """Form one confrontation per theatre, and repeat among the unassigned forces until none of `pairs` is left."""
    larger, smaller = pairs.larger, pairs.smaller
    pairs = pairs.take_rows(
        ~inputs.has_encountered(past_encounters, forces.theatre[larger], forces.realm[larger], forces.realm[smaller])
    )
    if rules.method == "lowest_relations":
        pairs = pairs.take_rows(np.lexsort((pairs.relation, forces.theatre[pairs.larger])))
    is_unassigned = np.ones(len(forces), np.bool_)
    confrontation_tables: list[Confrontations] = []
    choice_tables: list[SideChoices] = []
    while not confrontation_tables or len(pairs):
        leading_pairs = pairs.take_rows(is_group_start(forces.theatre[pairs.larger]))
        confrontations, leaders = _assign_leaders(inputs, rules, forces, leading_pairs)
        is_unassigned[leaders.force] = False
        supporters = choose_sides(inputs, rules, forces, is_unassigned, confrontations, past_encounters)
        choices = SideChoices.concatenate_rows([leaders, *supporters])
        is_unassigned[choices.force[choices.side != Side.NEUTRAL]] = False
        index_offset = sum(map(len, confrontation_tables))
        choice_tables.append(choices.replace_columns(confrontation=choices.confrontation + index_offset))
        confrontation_tables.append(confrontations)
        pairs = pairs.take_rows(is_unassigned[pairs.larger] & is_unassigned[pairs.smaller])
    return _sort_by_theatre(
        Confrontations.concatenate_rows(confrontation_tables), SideChoices.concatenate_rows(choice_tables)
    )


def _assign_leaders(
    inputs: SideFormingInput, rules: DiplomacyRules, forces: Forces, pairs: HostilePairs
) -> tuple[Confrontations, SideChoices]:
    """Start one confrontation per pair. If both forces would attack, the larger attacks, unless it owns the region."""
    theatre = forces.theatre[pairs.larger]
    larger_owns_region = inputs.regions.owner[theatre // 2] == forces.realm[pairs.larger]
    larger_is_attacker = pairs.larger_attacks & ~(pairs.smaller_attacks & larger_owns_region)
    attacker = np.where(larger_is_attacker, pairs.larger, pairs.smaller)
    defender = np.where(larger_is_attacker, pairs.smaller, pairs.larger)
    is_disowned = rules.build_support_matrix()[pairs.relation, OWN_COLUMN_INDEX] == Side.NEUTRAL
    attack_reason = np.where(is_disowned, ChoiceReason.ATTACKS_DISOWNED, ChoiceReason.ATTACKS)
    indices = np.arange(len(pairs))
    leaders = [
        SideChoices.from_fixed_side(indices, attacker, Side.ATTACKER, attack_reason, pairs.relation),
        SideChoices.from_fixed_side(indices, defender, Side.DEFENDER, ChoiceReason.ATTACKED, pairs.relation),
    ]
    confrontations = Confrontations(
        theatre, forces.realm[attacker], forces.realm[defender], pairs.relation, is_disowned
    )
    return confrontations, SideChoices.concatenate_rows(leaders)


def _sort_by_theatre(confrontations: Confrontations, choices: SideChoices) -> tuple[Confrontations, SideChoices]:
    order = np.argsort(confrontations.theatre, kind="stable")
    new_indices = np.argsort(order)[choices.confrontation]
    sorted_choices = choices.replace_columns(confrontation=new_indices).take_rows(
        np.argsort(new_indices, kind="stable")
    )
    return confrontations.take_rows(order), sorted_choices


def _build_peaceful_choices(forces: Forces, confrontations: Confrontations) -> SideChoices:
    """Return a neutral choice for each force in a theatre without a confrontation."""
    force_indices = np.flatnonzero(~np.isin(forces.theatre, confrontations.theatre))
    is_alone = np.bincount(forces.theatre)[forces.theatre[force_indices]] == 1
    reason = np.where(is_alone, ChoiceReason.ALONE, ChoiceReason.NO_QUARREL)
    return SideChoices.from_fixed_side(np.full(len(force_indices), NO_INDEX), force_indices, Side.NEUTRAL, reason)


def _find_threatened_forces(pairs: HostilePairs, force_confrontations: IntArray, force_sides: IntArray) -> BoolArray:
    """Return, for each force, whether a force on the opposite side of its confrontation would attack it."""
    larger, smaller = pairs.larger, pairs.smaller
    share_confrontation = force_confrontations[larger] == force_confrontations[smaller]
    are_opposed = share_confrontation & (force_sides[larger] != force_sides[smaller])
    is_threatened = np.zeros(len(force_sides), np.bool_)
    is_threatened[smaller[are_opposed & pairs.larger_attacks]] = True
    is_threatened[larger[are_opposed & pairs.smaller_attacks]] = True
    return is_threatened


def _select_members(
    inputs: SideFormingInput,
    rules: DiplomacyRules,
    confrontations: Confrontations,
    candidates: ConfrontationUnits,
    is_threatened: BoolArray,
) -> ConfrontationUnits:
    """Return the `candidates` that fight: those that are willing, and those for which `is_threatened` is true.

    In a disowned attack only the lead attacker's initiating units are willing. Any other unit is, unless evasive.
    """
    unit_confrontations = confrontations.take_rows(candidates.confrontation)
    stance = inputs.units.stance[candidates.unit]
    is_lead_attacker = inputs.units.realm[candidates.unit] == unit_confrontations.attacker
    is_initiator = is_lead_attacker & ((rules.build_attack_masks()[unit_confrontations.relation] >> stance) & 1 == 1)
    is_willing = np.where(is_lead_attacker & unit_confrontations.disowned, is_initiator, stance != Stance.EVASIVE)
    members = candidates.replace_columns(started=is_initiator).take_rows(is_willing | is_threatened)
    return members.take_rows(np.argsort(members.confrontation * 2 + members.side, kind="stable"))
