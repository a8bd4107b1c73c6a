"""The strategic model, which resolves a battle in one step by comparing the combat values of its two sides.

Arrays with two columns have one row per battle, and are indexed by `Side`.
"""

import numpy as np

from realmwar.battles.batch import (
    BattleBatchInput,
    BattleEndReason,
    BattleModel,
    BattleOutcomes,
    FighterOutcomes,
    UnitFate,
)
from realmwar.battles.kernel.enums import BattleRollPurpose
from realmwar.battles.losses import compute_men_lost
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.ruleset.strategic import StrategicRules
from realmwar.battles.troops import TroopLookup, get_name_indices
from realmwar.core import rng
from realmwar.core.groups import sum_by_group
from realmwar.core.table import BoolArray, FloatArray, IntArray
from realmwar.diplomacy.relations import Side
from realmwar.state.units import AVERAGE_SKILL, MAX_MORALE, Stance


def compute_leadership_factor(skill: FloatArray, morale: IntArray, rules: StrategicRules) -> FloatArray:
    """Return the multiplier on a unit's combat value for its leader's `skill` and its `morale`."""
    return (1 + (skill - AVERAGE_SKILL) * rules.skill_effect) * (1 - (MAX_MORALE - morale) * rules.morale_effect)


def resolve_strategic_battles(batch: BattleBatchInput, rules: CombatRules) -> tuple[BattleOutcomes, FighterOutcomes]:
    fighters, battle_count = batch.fighters, len(batch.battles)
    side_indices = fighters.battle * 2 + fighters.side
    men = batch.units.men[fighters.unit]
    side_men = sum_by_group(side_indices, men, 2 * battle_count).reshape(-1, 2)
    combat_values, mobility = _compute_values_and_mobility(batch, rules, side_indices, side_men)
    is_unit_willing = batch.units.stance[fighters.unit] != Stance.EVASIVE
    is_side_willing = sum_by_group(side_indices, is_unit_willing, side_men.size).reshape(-1, 2) > 0
    winner, ending, loss_shares = _decide_outcomes(combat_values, mobility, is_side_willing, rules.battle.strategic)

    men_lost = compute_men_lost(batch, loss_shares.ravel()[side_indices], winner)
    is_defeated = winner[fighters.battle] == 1 - fighters.side
    fate = np.select([men_lost == men, is_defeated], [UnitFate.DESTROYED, UnitFate.WITHDREW], UnitFate.STOOD)
    zeros = np.zeros(battle_count, np.int64)
    outcomes = BattleOutcomes(
        model=zeros + BattleModel.STRATEGIC,
        winner=winner,
        # In this model a victory is decisive only if the loser is destroyed.
        decisive=(winner != Side.NEUTRAL) & (loss_shares.max(axis=1, initial=0) >= 1),
        ending=ending,
        minutes=zeros,
        unit_rounds=zeros,
    )
    return outcomes, FighterOutcomes(men_lost, fate)


def _compute_values_and_mobility(
    batch: BattleBatchInput, rules: CombatRules, side_indices: IntArray, side_men: IntArray
) -> tuple[FloatArray, FloatArray]:
    """Return each side's combat value, including luck and walls, and the mean mobility of its men."""
    units, battles, fighters, strategic_rules = batch.units, batch.battles, batch.fighters, rules.battle.strategic
    troops, unit_indices = TroopLookup(units, rules), fighters.unit
    terrain_indices = get_name_indices(battles.terrain, rules.terrains)[fighters.battle]
    unit_values = troops.compute_strength(unit_indices, terrain_indices)
    at_sea = battles.at_sea[fighters.battle]
    unit_values[at_sea] = troops.get_values("strength")[unit_indices[at_sea]]
    leadership_factors = compute_leadership_factor(fighters.skill, units.morale[unit_indices], strategic_rules)
    unit_values *= units.men[unit_indices] * fighters.prowess * leadership_factors

    # Floating-point sums depend on the order of their terms, so add in tag order, which row order cannot change.
    order = np.argsort(units.tag[unit_indices], kind="stable")
    side_values = np.bincount(side_indices[order], unit_values[order], side_men.size).reshape(-1, 2)
    weighted_mobility = (troops.get_values("mobility")[unit_indices] * units.men[unit_indices])[order]
    mobility = np.bincount(side_indices[order], weighted_mobility, side_men.size).reshape(-1, 2) / side_men

    streams = rng.derive_stream(battles.seed[:, None], np.array([1, 2]))
    rolls = rng.to_unit_float(rng.draw_bits(streams, 0, BattleRollPurpose.FORTUNE))
    value_factors = 1 + strategic_rules.luck * (2 * rolls - 1)
    value_factors[:, Side.DEFENDER] *= 1 + battles.walls * strategic_rules.walls_effect
    return side_values * value_factors, mobility


def _decide_outcomes(
    combat_values: FloatArray, mobility: FloatArray, is_willing: BoolArray, rules: StrategicRules
) -> tuple[IntArray, IntArray, FloatArray]:
    """Return each battle's winner and end reason, and the share of its men that each side loses.

    `is_willing` is false for a side whose units are all evasive.
    """
    rows = np.arange(len(combat_values))
    one_side_evades, both_sides_evade = is_willing[:, 0] != is_willing[:, 1], ~is_willing.any(axis=1)
    leading_side = np.where(one_side_evades, is_willing.argmax(axis=1), combat_values.argmax(axis=1))
    leading_value, trailing_value = combat_values[rows, leading_side], combat_values[rows, 1 - leading_side]
    max_value = np.maximum(combat_values.max(axis=1), np.finfo(np.float64).tiny)
    mobility_ratio = mobility[rows, leading_side] / mobility[rows, 1 - leading_side]
    difference = (leading_value - trailing_value) / max_value * mobility_ratio
    is_draw = ~one_side_evades & ((difference < rules.draw_below) | both_sides_evade)

    base_loss = np.where(is_willing.all(axis=1), rules.winner_loss * combat_values.min(axis=1) / max_value, 0)
    loss_shares = np.stack([base_loss, base_loss], axis=1)
    loss_shares[rows, 1 - leading_side] = np.select(
        [one_side_evades, is_draw, difference > rules.destroys_above],
        [rules.evader_loss * mobility_ratio * leading_value / max_value, base_loss, 1],
        difference * rules.loser_loss,
    )
    ending = np.select(
        [one_side_evades, both_sides_evade, is_draw],
        [BattleEndReason.EVADED, BattleEndReason.BOTH_EVADED, BattleEndReason.EVENLY_MATCHED],
        BattleEndReason.OUTMATCHED,
    )
    return np.where(is_draw, Side.NEUTRAL, leading_side), ending, np.minimum(loss_shares, 1)
