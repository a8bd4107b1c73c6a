"""Decides which confrontations become battles, and what the units in the others do."""

from dataclasses import dataclass

import numpy as np

from realmwar.campaign.commanders.side_command import (
    SideCommand,
    compute_effective_skill,
    compute_required_odds,
    determine_side_command,
)
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.intelligence import estimate_foreign_men, estimate_foreign_strength
from realmwar.campaign.movement.blocking import build_forces
from realmwar.campaign.movement.retreats import find_retreat_regions
from realmwar.campaign.reports.entries import ReportEntries, ReportEntryKind
from realmwar.campaign.turn_state import STRENGTH_SCALE, ArrivalMode, CampaignTurnState, Posture
from realmwar.core import rng
from realmwar.core.groups import is_group_start, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray, Table, to_object_array
from realmwar.diplomacy.sides import Sides
from realmwar.state.units import Stance


@dataclass(frozen=True)
class Standoffs(Table):
    """One row for each unit in each confrontation that ended without a battle. Stored by field name."""

    unit: IntArray
    posture: IntArray
    refuge: IntArray
    """The region to which the unit retreats, or NO_INDEX."""
    harassed: FloatArray
    """The share of its men that the unit loses to a manoeuvring enemy."""


class EngagedArmies:
    """The armies of one wave, given the pre-battle `state` and each unit's current `men`.

    An army is one side of a confrontation: index `2 * confrontation` attacks, and the next index defends. A party is
    one realm's share of an army. `unit`, `army`, `men` and `party` are indexed by row of `sides.members`, the
    `party_` arrays by party, and all other arrays and results by army.
    """

    def __init__(self, state: CampaignTurnState, sides: Sides, men: IntArray) -> None:
        confrontations, members = sides.confrontations, sides.members
        self.state = state
        self.unit = members.unit
        self.army = members.confrontation * 2 + members.side
        self.men = men[self.unit]
        self.theatre = np.repeat(confrontations.theatre, 2)
        self.region = self.theatre // 2
        self.leader = np.column_stack([confrontations.attacker, confrontations.defender]).ravel()
        self.enemy = np.arange(len(self.leader)) ^ 1
        realm_count = max(len(state.realms), 1)
        party_keys, self.party = np.unique(self.army * realm_count + state.units.realm[self.unit], return_inverse=True)
        self.party_army, self.party_realm = np.divmod(party_keys, realm_count)
        self.party_men = sum_by_group(self.party, self.men, len(party_keys))
        self.command: SideCommand = determine_side_command(
            state, self.region, self.leader, self.party_army, self.party_realm, self.party_men
        )

    def sum_by_army(self, values: IntArray | BoolArray) -> IntArray:
        return sum_by_group(self.army, values, len(self.leader))

    def compute_unit_skill(self) -> FloatArray:
        """Return the leader skill of each element of `unit`, adjusted by its army's commander."""
        return compute_effective_skill(self.state, self.unit, self.command.commander[self.army])

    def compute_perceived_odds(self) -> FloatArray:
        """Return each army's true strength divided by its leading realm's estimate of the enemy's."""
        state, unit = self.state, self.unit
        true_strength = self.sum_by_army(state.compute_strength(unit, self.men, state.unit_state.strength[unit]))
        estimated_men = estimate_foreign_men(state, self.leader[self.army ^ 1], unit, self.men)
        estimated_strength = self.sum_by_army(estimate_foreign_strength(state, unit, estimated_men))
        odds: FloatArray = true_strength / np.maximum(estimated_strength[self.enemy], 1)
        return odds

    def has_non_evasive_units(self) -> BoolArray:
        return self.sum_by_army(self.state.side_forming_input.units.stance[self.unit] != Stance.EVASIVE) > 0

    def decide_battle_offers(self, odds: FloatArray) -> BoolArray:
        """Return whether each army offers battle at its perceived `odds`. A wholly evasive army never does."""
        required_odds = compute_required_odds(self.state, self.command, self.state.rules.engagement.odds)
        return self.has_non_evasive_units() & (odds >= required_odds)

    def compute_mobility(self) -> FloatArray:
        """Return each army's mean mobility, weighted by men and multiplied by `STRENGTH_SCALE`."""
        weighted_mobility = np.rint(self.men * self.state.unit_state.mobility[self.unit] * STRENGTH_SCALE)
        return self.sum_by_army(weighted_mobility.astype(np.int64)) / self.sum_by_army(self.men)

    def roll_uniform(self, purpose: CampaignRollPurpose) -> FloatArray:
        own_tags = self.state.hash_realm_region(self.leader, self.region)
        enemy_tags = self.state.hash_realm_region(self.leader[self.enemy], self.region)
        tags = rng.derive_stream(rng.mix_bits(own_tags), enemy_tags)
        return self.state.context.roll_uniform(tags, purpose, self.theatre % 2)


def resolve_engagements(
    state: CampaignTurnState, sides: Sides, men: IntArray
) -> tuple[BoolArray, Standoffs, ReportEntries]:
    """Return whether each confrontation in `sides` is fought, the standoffs of the others, and the report entries.

    `men` is each unit's current men, after any earlier waves.
    """
    armies, rules = EngagedArmies(state, sides, men), state.rules.engagement
    odds, army_men, enemy = armies.compute_perceived_odds(), armies.sum_by_army(armies.men), armies.enemy
    offers_battle = armies.decide_battle_offers(odds)
    declines_battle = ~offers_battle & ~state.is_negligible_force(army_men[enemy], army_men)
    posture, refuge = _choose_postures(armies, declines_battle)
    leader_posture = posture[armies.party_realm == armies.leader[armies.party_army]]
    mobility = armies.compute_mobility()
    catch_chance = np.select(
        [leader_posture == Posture.MANOEUVRE, leader_posture == Posture.RETREAT],
        [rules.manoeuvre_caught, rules.retreat_caught],
    )
    is_caught = armies.roll_uniform(CampaignRollPurpose.CAUGHT) < catch_chance * mobility[enemy] / mobility
    is_forced = (leader_posture == Posture.DEFEND) & (_has_relief_force(armies) | (not state.rules.sieges.enabled))
    # An army that stays in the field only because the enemy is negligible fights if that enemy offers battle.
    must_fight = ~offers_battle & offers_battle[enemy] & (is_caught | is_forced | ~declines_battle)
    is_fought = (offers_battle & offers_battle[enemy]) | must_fight | must_fight[enemy]
    entry_kind = np.select(
        [must_fight & is_forced, must_fight & is_caught, ~is_fought & ~offers_battle, ~is_fought],
        [
            ReportEntryKind.FORCED_TO_FIGHT,
            ReportEntryKind.CAUGHT,
            ReportEntryKind.DECLINED,
            ReportEntryKind.ENEMY_DECLINED,
        ],
        NO_INDEX,
    )
    return (
        is_fought[::2],
        _build_standoffs(armies, ~is_fought, posture, refuge),
        _build_entries(armies, entry_kind, odds * armies.has_non_evasive_units()),
    )


def _choose_postures(armies: EngagedArmies, declines_battle: BoolArray) -> tuple[IntArray, IntArray]:
    """Return each party's posture and refuge. A party follows its army's fallback as far as its position allows."""
    state, army, realm = armies.state, armies.party_army, armies.party_realm
    region = armies.region[army]
    posture = np.where(declines_battle[army], armies.command.fallback[army], Posture.STAND)
    can_defend = state.is_friendly(realm, region) & state.has_city[region]
    is_besieged = can_defend & (state.regions.siege_turns[region] > 0) & (armies.theatre[army] % 2 == 0)
    posture = np.where(is_besieged & declines_battle[army], Posture.DEFEND, posture)
    is_leaving = (posture == Posture.RETREAT) | ((posture == Posture.DEFEND) & ~can_defend)
    refuge = np.full(len(army), NO_INDEX)
    if is_leaving.any():
        theatre, men = armies.theatre[army[is_leaving]], armies.party_men[is_leaving]
        refuge[is_leaving] = find_retreat_regions(state, build_forces(state)[0], theatre, realm[is_leaving], men, 0)
    trapped_posture = np.where(can_defend, Posture.DEFEND, Posture.MANOEUVRE)
    return np.where(is_leaving, np.where(refuge != NO_INDEX, Posture.RETREAT, trapped_posture), posture), refuge


def _has_relief_force(armies: EngagedArmies) -> BoolArray:
    """Return whether each army is in a besieged region, and a non-negligible part of it arrived by land this turn."""
    state = armies.state
    arrived_men = armies.sum_by_army(armies.men * (state.unit_state.arrival[armies.unit] == ArrivalMode.BY_LAND))
    is_besieged = state.regions.siege_turns[armies.region] > 0
    has_relief: BoolArray = is_besieged & ~state.is_negligible_force(arrived_men, armies.sum_by_army(armies.men))
    return has_relief


def _build_standoffs(armies: EngagedArmies, army_mask: BoolArray, posture: IntArray, refuge: IntArray) -> Standoffs:
    """Return the standoffs of the armies in `army_mask`. `posture` and `refuge` are indexed by party."""
    unit_posture = posture[armies.party]
    harassing_men = armies.sum_by_army(armies.men * (unit_posture == Posture.MANOEUVRE))[armies.enemy]
    rolls = armies.roll_uniform(CampaignRollPurpose.HARASSMENT)
    men_lost = harassing_men * armies.state.rules.engagement.harassment * rolls
    is_exposed = unit_posture >= Posture.MANOEUVRE
    loss_share = (men_lost / armies.sum_by_army(armies.men))[armies.army] * is_exposed
    return Standoffs(armies.unit, unit_posture, refuge[armies.party], loss_share).take_rows(army_mask[armies.army])


def _build_entries(armies: EngagedArmies, entry_kind: IntArray, odds: FloatArray) -> ReportEntries:
    """Return an entry for each party of an army whose `entry_kind` is not NO_INDEX.

    `odds` is reported only to a realm that is alone in its army, because it would reveal its allies' true strength.
    """
    army, realm = armies.party_army, armies.party_realm
    is_alone = np.bincount(army, minlength=len(entry_kind))[army] == 1
    entries = ReportEntries.from_columns(
        entry_kind[army],
        realm,
        region=armies.region[army],
        other=armies.leader[army ^ 1],
        name=to_object_array(["side", "fleet"])[armies.theatre[army] % 2],
        figure=np.where(is_alone, np.minimum(odds[army] * 100, 1e9), 0).astype(np.int64),
    )
    return entries.take_rows(entry_kind[army] != NO_INDEX)


def apply_standoffs(state: CampaignTurnState, standoffs: Standoffs) -> CampaignTurnState:
    """Set the postures in `standoffs`, and apply the losses of harassed units and of manoeuvring units.

    A unit in several standoffs keeps its least aggressive posture, so that standing against a negligible force does
    not cancel its retreat from a larger one.
    """
    context = state.context
    harassed_share = np.bincount(standoffs.unit, standoffs.harassed).astype(np.float64)
    standoffs = standoffs.take_rows(np.lexsort((standoffs.posture, standoffs.unit)))
    standoffs = standoffs.take_rows(is_group_start(standoffs.unit))
    unit = standoffs.unit
    state = state.replace_fields(unit_state=state.unit_state.replace_rows(unit, posture=standoffs.posture))
    men_lost = context.roll_share(
        state.units.men[unit], harassed_share[unit], state.units.tag[unit], CampaignRollPurpose.HARASSMENT
    )
    state = state.apply_losses(ReportEntryKind.HARASSED, unit, men_lost)

    units, unit = state.units, unit[standoffs.posture == Posture.MANOEUVRE]
    force_tags = state.hash_realm_region(units.realm[unit], units.region[unit])
    loss_share = context.roll_uniform(force_tags, CampaignRollPurpose.MANOEUVRE) * state.rules.engagement.manoeuvre_loss
    men_lost = context.roll_share(units.men[unit], loss_share, units.tag[unit], CampaignRollPurpose.MANOEUVRE)
    state = state.replace_fields(units=units.replace_rows(unit, men=units.men[unit] - men_lost))
    return state.add_force_entries(ReportEntryKind.MANOEUVRED, unit, -men_lost)
