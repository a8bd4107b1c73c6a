"""Determines each region's besiegers and garrison, and the field forces that prevent a siege."""

from dataclasses import dataclass

import numpy as np

from realmwar.battles.strategic import compute_leadership_factor
from realmwar.campaign.commanders.side_command import SideCommand, compute_effective_skill, determine_side_command
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.movement.blocking import build_forces
from realmwar.campaign.turn_state import STRENGTH_SCALE, CampaignTurnState, Posture
from realmwar.core.groups import get_first_by_group, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray
from realmwar.diplomacy.relations import Relation
from realmwar.state.units import Stance


@dataclass(frozen=True)
class SiegeCamp:
    """The besiegers, or the garrisons, of all regions. Results are indexed by region unless stated otherwise."""

    state: CampaignTurnState
    unit: IntArray
    leader: IntArray
    """By region: the leading realm, or NO_INDEX."""

    @property
    def region(self) -> IntArray:
        """The region of each element of `unit`."""
        return self.state.units.region[self.unit]

    def sum_by_region(self, values: IntArray | BoolArray) -> IntArray:
        return sum_by_group(self.region, values, len(self.leader))

    def count_land_troops(self) -> IntArray:
        return self.sum_by_region(self.state.units.men[self.unit] * ~self.state.unit_state.is_naval[self.unit])

    def compute_strength(
        self, field_name: str, factors: FloatArray | float = 1, men: IntArray | None = None
    ) -> IntArray:
        """Sum the troops' "assault" or "siege" values. `factors` and `men` (default: actual) align with `unit`."""
        state = self.state
        type_values = state.context.get_troop_type_values(field_name)[state.unit_state.troop_type[self.unit]]
        value_per_man = type_values * state.get_prowess(self.unit) * factors
        men = state.units.men[self.unit] if men is None else men
        return self.sum_by_region(np.rint(men * value_per_man * STRENGTH_SCALE).astype(np.int64))

    def get_command(self) -> SideCommand:
        realm, region, party = self.state.group_by_realm_region(self.unit)
        men = sum_by_group(party, self.state.units.men[self.unit], len(realm))
        return determine_side_command(self.state, np.arange(len(self.leader)), self.leader, region, realm, men)

    def compute_leadership_factors(self, command: SideCommand) -> FloatArray:
        """Return the factor that skill and morale apply to the strength of each element of `unit`."""
        skill = compute_effective_skill(self.state, self.unit, command.commander[self.region])
        return compute_leadership_factor(
            skill, self.state.units.morale[self.unit], self.state.context.combat.battle.strategic
        )

    def filter_regions(self, region_mask: BoolArray) -> "SiegeCamp":
        return SiegeCamp(self.state, self.unit[region_mask[self.region]], self.leader)


def build_siege_camps(state: CampaignTurnState) -> tuple[SiegeCamp, SiegeCamp, BoolArray]:
    """Return the besiegers, the garrisons, and by region whether a besieger's stance would attack the owner.

    The owner's enemy with the largest land force leads, and is the one to capture the region. The owner's other
    enemies join it unless they are at war with it.
    """
    units, posture, region_count = state.side_forming_input.units, state.unit_state.posture, len(state.regions)
    relation = state.get_relation_to_owner(units.realm, units.region)
    is_unowned = state.regions.owner[units.region] == NO_INDEX
    can_capture = (relation <= Relation.WAR) | (is_unowned & state.rules.sieges.claim_unowned)
    can_capture &= (posture >= Posture.IDLE) & (units.stance != Stance.EVASIVE)
    forces, unit, _ = build_forces(state, can_capture)
    land_forces = forces.take_rows(forces.theatre % 2 == 0)
    leader = get_first_by_group(land_forces.theatre // 2, land_forces.realm, region_count)
    leader_by_unit = leader[units.region[unit]]
    unit = unit[(leader_by_unit != NO_INDEX) & (state.relations[units.realm[unit], leader_by_unit] > Relation.WAR)]
    would_attack = (state.context.attack_masks[relation[unit]] >> units.stance[unit]) & 1
    is_defender = (units.men > 0) & (relation >= Relation.ALLIANCE) & (leader[units.region] != NO_INDEX)
    garrison = SiegeCamp(state, np.flatnonzero(is_defender & (posture != Posture.MANOEUVRE)), state.regions.owner)
    return SiegeCamp(state, unit, leader), garrison, sum_by_group(units.region[unit], would_attack, region_count) > 0


def find_siege_opposition(state: CampaignTurnState, besiegers: SiegeCamp) -> tuple[BoolArray, BoolArray]:
    """Return by region whether a force in the field opposes `besiegers`, and whether a manoeuvring one diverts them."""
    units, context, region_count = state.units, state.context, len(state.regions)
    unit = np.flatnonzero((besiegers.leader[units.region] != NO_INDEX) & ~state.unit_state.is_naval)
    realm, region, posture = units.realm[unit], units.region[unit], state.unit_state.posture[unit]
    is_friendly = state.is_friendly(realm, region)
    is_opponent = is_friendly | (state.relations[realm, besiegers.leader[region]] <= Relation.WAR)
    in_field = np.where(is_friendly & state.has_city[region], posture == Posture.STAND, posture >= Posture.IDLE)
    opposing_men = units.men[unit] * is_opponent
    field_men = sum_by_group(region, opposing_men * in_field, region_count)
    manoeuvring_men = sum_by_group(region, opposing_men * (posture == Posture.MANOEUVRE), region_count)
    besieger_men = besiegers.count_land_troops()
    distraction_chance = manoeuvring_men / np.maximum(besieger_men, 1) / state.rules.engagement.attention_share
    is_distracted = context.roll_uniform(context.region_tags, CampaignRollPurpose.ATTENTION) < distraction_chance
    return (
        ~state.is_negligible_force(field_men, besieger_men),
        is_distracted & ~state.is_negligible_force(manoeuvring_men, besieger_men),
    )
