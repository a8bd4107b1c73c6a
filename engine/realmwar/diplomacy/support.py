"""The choice of side by the forces that do not lead a confrontation, and the vetoes that keep them neutral.

Forces choose in sequence, and all confrontations advance together. In each iteration every undecided force evaluates
the current sides. The choices up to and including the first one that joins a side are final; the remaining forces
evaluate the sides again with the new member.
"""

from dataclasses import dataclass

import numpy as np

from realmwar.core.groups import is_group_start
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, Table
from realmwar.diplomacy.choices import ChoiceReason, Confrontations, SideChoices
from realmwar.diplomacy.forces import Forces, SideFormingInput
from realmwar.diplomacy.relations import Relation, Side
from realmwar.diplomacy.ruleset import DiplomacyRules


@dataclass(frozen=True)
class UndecidedForces(Table):
    """The forces that have yet to choose, in order, with their relations to the current members of both sides."""

    confrontation: IntArray
    force: IntArray
    theatre: IntArray
    realm: IntArray
    is_evasive: BoolArray
    is_attack_disowned: BoolArray
    to_attacker: IntArray
    to_defender: IntArray
    relation_counts: IntArray
    """By side and relation: the number of realms on that side with which the force has that relation."""
    enemy_realm: IntArray
    """By side: the first member that is an enemy of the force, or NO_INDEX."""
    federated_realm: IntArray
    """By side: the first member that is federated with the force, or NO_INDEX."""
    encountered_realm: IntArray
    """By side: the first member that opposed the force in an earlier wave, or NO_INDEX."""


def choose_sides(
    inputs: SideFormingInput,
    rules: DiplomacyRules,
    forces: Forces,
    is_unassigned: BoolArray,
    confrontations: Confrontations,
    past_encounters: IntArray,
) -> list[SideChoices]:
    """Return the choices of the `forces` masked by `is_unassigned`, as one table per iteration.

    `confrontations` has at most one row per theatre. `past_encounters` holds sorted `encode_encounter` keys.
    """
    undecided = _build_undecided_forces(inputs, forces, is_unassigned, confrontations)
    for side, leaders in ((Side.ATTACKER, confrontations.attacker), (Side.DEFENDER, confrontations.defender)):
        leader_sides = np.full(len(undecided), side)
        undecided = _add_side_member(inputs, undecided, leaders[undecided.confrontation], leader_sides, past_encounters)
    choice_tables = []
    while len(undecided):
        if rules.method == "largest_army":
            preferences = _choose_by_support_table(undecided, rules)
        else:
            preferences = _choose_by_relations(undecided)
        choices = _apply_vetoes(undecided, preferences)
        joining_rows = np.flatnonzero(choices.side != Side.NEUTRAL)
        joining_rows = joining_rows[is_group_start(undecided.confrontation[joining_rows])]
        first_joining_rows = np.full(len(confrontations), len(undecided))
        first_joining_rows[undecided.confrontation[joining_rows]] = joining_rows
        member_rows = first_joining_rows[undecided.confrontation]
        must_choose_again = np.arange(len(undecided)) > member_rows
        choice_tables.append(choices.take_rows(~must_choose_again))
        member_rows = member_rows[must_choose_again]
        undecided = _add_side_member(
            inputs,
            undecided.take_rows(must_choose_again),
            undecided.realm[member_rows],
            choices.side[member_rows],
            past_encounters,
        )
    return choice_tables


def _build_undecided_forces(
    inputs: SideFormingInput, forces: Forces, is_unassigned: BoolArray, confrontations: Confrontations
) -> UndecidedForces:
    """List the unassigned forces: first those allied or federated with a leader, each group by descending size."""
    force = np.flatnonzero(is_unassigned & np.isin(forces.theatre, confrontations.theatre))
    theatre, realm = forces.theatre[force], forces.realm[force]
    confrontation = np.searchsorted(confrontations.theatre, theatre)
    to_attacker = inputs.relations[realm, confrontations.attacker[confrontation]].astype(np.int64)
    to_defender = inputs.relations[realm, confrontations.defender[confrontation]].astype(np.int64)
    no_realms = np.full((len(force), 2), NO_INDEX)
    undecided = UndecidedForces(
        confrontation=confrontation,
        force=force,
        theatre=theatre,
        realm=realm,
        is_evasive=forces.is_fully_evasive[force],
        is_attack_disowned=confrontations.disowned[confrontation],
        to_attacker=to_attacker,
        to_defender=to_defender,
        relation_counts=np.zeros((len(force), 2, len(Relation)), np.int64),
        enemy_realm=no_realms,
        federated_realm=no_realms,
        encountered_realm=no_realms,
    )
    return undecided.take_rows(np.lexsort((np.maximum(to_attacker, to_defender) < Relation.ALLIANCE, confrontation)))


def _add_side_member(
    inputs: SideFormingInput, undecided: UndecidedForces, new_realm: IntArray, side: IntArray, past_encounters: IntArray
) -> UndecidedForces:
    """Return `undecided` with each row updated for its `new_realm` having joined its `side`."""
    rows = np.arange(len(undecided))
    relation = inputs.relations[undecided.realm, new_realm]
    relation_counts = undecided.relation_counts.copy()
    relation_counts[rows, side, relation] += 1

    def set_if_unset(realms: IntArray, mask: BoolArray) -> IntArray:
        realms = realms.copy()
        realms[rows, side] = np.where(mask & (realms[rows, side] == NO_INDEX), new_realm, realms[rows, side])
        return realms

    was_encountered = inputs.has_encountered(past_encounters, undecided.theatre, undecided.realm, new_realm)
    return undecided.replace_columns(
        relation_counts=relation_counts,
        enemy_realm=set_if_unset(undecided.enemy_realm, relation <= Relation.WAR),
        federated_realm=set_if_unset(undecided.federated_realm, relation == Relation.FEDERATION),
        encountered_realm=set_if_unset(undecided.encountered_realm, was_encountered),
    )


def _choose_by_support_table(undecided: UndecidedForces, rules: DiplomacyRules) -> SideChoices:
    side = rules.build_support_matrix()[undecided.to_defender, undecided.to_attacker]
    reason = np.where(side == Side.NEUTRAL, ChoiceReason.TABLE_NEUTRAL, ChoiceReason.SUPPORT_TABLE)
    return _build_preferences(undecided, side, reason, undecided.to_attacker, undecided.to_defender)


def _choose_by_relations(undecided: UndecidedForces) -> SideChoices:
    """Sort each force's relations with each side, and choose the side whose list is higher at the first difference.

    The force is neutral if a list ends before any difference.
    """
    cumulative_counts = undecided.relation_counts.cumsum(axis=2)
    attacker_counts, defender_counts = cumulative_counts[:, Side.ATTACKER], cumulative_counts[:, Side.DEFENDER]
    # The lists are equal up to the smaller of the first two cumulative counts that differ.
    mismatch_index = np.where(
        attacker_counts != defender_counts, np.minimum(attacker_counts, defender_counts), np.iinfo(np.int64).max
    ).min(axis=1)
    has_mismatch = mismatch_index < np.minimum(attacker_counts[:, -1], defender_counts[:, -1])
    to_attacker = np.where(has_mismatch, (attacker_counts <= mismatch_index[:, None]).sum(1), undecided.to_attacker)
    to_defender = np.where(has_mismatch, (defender_counts <= mismatch_index[:, None]).sum(1), undecided.to_defender)
    side = np.where(has_mismatch, np.where(to_attacker > to_defender, Side.ATTACKER, Side.DEFENDER), Side.NEUTRAL)
    reason = np.where(has_mismatch, ChoiceReason.BETTER_RELATIONS, ChoiceReason.EVEN_RELATIONS)
    return _build_preferences(undecided, side, reason, to_attacker, to_defender)


def _build_preferences(
    undecided: UndecidedForces, side: IntArray, reason: IntArray, to_attacker: IntArray, to_defender: IntArray
) -> SideChoices:
    return SideChoices(
        confrontation=undecided.confrontation,
        force=undecided.force,
        side=side,
        reason=reason,
        preferred_side=side,
        to_attacker=to_attacker,
        to_defender=to_defender,
        veto_realm=np.full(len(undecided), NO_INDEX),
    )


def _apply_vetoes(undecided: UndecidedForces, preferences: SideChoices) -> SideChoices:
    """Return `preferences` with each vetoed choice made neutral, and its first veto as the reason."""
    rows, side = np.arange(len(undecided)), preferences.side % 2
    realms_by_veto = {
        ChoiceReason.ENEMY_ON_SIDE: undecided.enemy_realm[rows, side],
        ChoiceReason.FEDERATE_OPPOSITE: undecided.federated_realm[rows, 1 - side],
        ChoiceReason.ALREADY_FACED: undecided.encountered_realm[rows, 1 - side],
    }
    reason, veto_realm = preferences.reason.copy(), preferences.veto_realm.copy()
    is_joining = preferences.side != Side.NEUTRAL
    for veto_reason, realm in realms_by_veto.items():
        is_vetoed = is_joining & (realm != NO_INDEX)
        reason[is_vetoed], veto_realm[is_vetoed] = veto_reason, realm[is_vetoed]
        is_joining &= ~is_vetoed
    # Stances are tested last, so that the reason reveals them only when no public fact explains the choice.
    for veto_reason, is_vetoed in (
        (ChoiceReason.ATTACK_DISOWNED, undecided.is_attack_disowned & (side == Side.ATTACKER)),
        (ChoiceReason.EVASIVE, undecided.is_evasive),
    ):
        reason[is_joining & is_vetoed] = veto_reason
        is_joining &= ~is_vetoed
    return preferences.replace_columns(
        side=np.where(is_joining, side, Side.NEUTRAL), reason=reason, veto_realm=veto_realm
    )
