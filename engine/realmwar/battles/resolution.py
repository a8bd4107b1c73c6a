"""Resolution of a batch of battles, each by the tactical or the strategic model."""

import dataclasses

import numpy as np

from realmwar.battles.batch import (
    BattleBatchInput,
    BattleBatchOutput,
    BattleOutcomes,
    BattleSetups,
    FighterOutcomes,
    Fighters,
)
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.strategic import resolve_strategic_battles
from realmwar.battles.troops import make_blank_units
from realmwar.core.table import BoolArray, IntArray, to_float_array, to_int_array, to_object_array


def resolve_battles(
    batch: BattleBatchInput, rules: CombatRules, *, record: bool, threads: int = 1
) -> BattleBatchOutput:
    """Fight the battles of `batch`: at sea by the strategic model, and on land by the model that `rules` selects.

    With `record`, the output includes each battle's timeline and replay. It depends neither on the order of rows, nor
    on how battles are batched, nor on the number of `threads`.
    """
    if len(batch.units) > 2 * len(batch.fighters):
        # Troop values are computed for every row of `units`, so drop the rows that do not fight.
        fighters = batch.fighters.replace_columns(unit=np.arange(len(batch.fighters)))
        batch = dataclasses.replace(batch, units=batch.units.take_rows(batch.fighters.unit), fighters=fighters)
    is_strategic = batch.battles.at_sea | (rules.battle.model == "strategic")
    if is_strategic.all():
        return BattleBatchOutput(*resolve_strategic_battles(batch, rules), [b""] * len(is_strategic) if record else [])
    if not is_strategic.any():
        from realmwar.battles.tactical.runner import resolve_tactical_battles  # Numba is slow to import.

        return resolve_tactical_battles(batch, rules, record, threads)

    strategic, tactical = (
        resolve_battles(_select_battles(batch, is_selected), rules, record=record, threads=threads)
        for is_selected in (is_strategic, ~is_strategic)
    )
    battle_rows = _compute_partition_indices(is_strategic)
    fighter_rows = _compute_partition_indices(is_strategic[batch.fighters.battle])
    records = to_object_array(strategic.records + tactical.records)[battle_rows].tolist() if record else []
    return BattleBatchOutput(
        BattleOutcomes.concatenate_rows([strategic.results, tactical.results]).take_rows(battle_rows),
        FighterOutcomes.concatenate_rows([strategic.fates, tactical.fates]).take_rows(fighter_rows),
        records,
    )


def _select_battles(batch: BattleBatchInput, is_selected: BoolArray) -> BattleBatchInput:
    fighters = batch.fighters.take_rows(is_selected[batch.fighters.battle])
    fighters = fighters.replace_columns(battle=(np.cumsum(is_selected) - 1)[fighters.battle])
    return dataclasses.replace(batch, battles=batch.battles.take_rows(is_selected), fighters=fighters)


def _compute_partition_indices(is_selected: BoolArray) -> IntArray:
    """Return the index of each row after a stable partition that puts the rows with `is_selected` first."""
    return np.where(is_selected, np.cumsum(is_selected), is_selected.sum() + np.cumsum(~is_selected)) - 1


def warm_up_kernel() -> None:
    """Compile the kernel, or load it from the cache, by fighting a battle of two men."""
    indices = to_int_array([0, 1])
    units = make_blank_units(
        to_object_array("ab"), realm=indices, type=to_object_array(["heavy_infantry"] * 2), men=to_int_array([1, 1])
    )
    battles = BattleSetups(
        seed=to_int_array([0]), terrain=to_object_array(["plains"]), walls=to_int_array([0]), at_sea=np.array([False])
    )
    ones = to_float_array([1, 1])
    fighters = Fighters(battle=to_int_array([0, 0]), side=indices, unit=indices, skill=ones, prowess=ones)
    resolve_battles(BattleBatchInput(units, battles, fighters), CombatRules(), record=False)
