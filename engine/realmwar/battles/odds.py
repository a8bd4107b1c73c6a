"""Monte Carlo odds: the same battles resolved many times with different seeds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from realmwar.battles.batch import BattleBatchInput, BattleBatchOutput
from realmwar.core import rng
from realmwar.core.groups import compute_group_bounds, expand_ranges, sum_by_group
from realmwar.core.table import BoolArray, FloatArray, IntArray, Table
from realmwar.diplomacy.relations import Side

MAX_FIGHTERS_PER_BATCH = 100_000
Z_95 = 1.959964
"""The standard normal quantile of a two-sided 95% interval."""


@dataclass(frozen=True)
class SimulationRuns(Table):
    """One row per run, sorted by battle."""

    winner: IntArray
    loss: FloatArray
    """The share of its men that each side lost, in two columns indexed by `Side`."""
    unit_rounds: IntArray

    @classmethod
    def from_batch_output(cls, batch: BattleBatchInput, output: BattleBatchOutput) -> "SimulationRuns":
        side_indices = batch.fighters.battle * 2 + batch.fighters.side
        side_men = sum_by_group(side_indices, batch.units.men[batch.fighters.unit], 2 * len(batch.battles))
        loss_shares = sum_by_group(side_indices, output.fates.lost, len(side_men)) / side_men
        return cls(output.results.winner, loss_shares.reshape(-1, 2), output.results.unit_rounds)


def iter_run_batches(batch: BattleBatchInput, run_count: int) -> Iterator[BattleBatchInput]:
    """Yield `run_count` copies of each battle in `batch`, in batches of about `MAX_FIGHTERS_PER_BATCH` fighters.

    A battle's first run keeps its seed, and each later run has a seed derived from it.
    """
    bounds = compute_group_bounds(batch.fighters.battle, len(batch.battles))
    fighter_counts = np.diff(bounds)
    battle_by_run = np.repeat(np.arange(len(fighter_counts)), run_count)
    batch_by_run = np.cumsum(fighter_counts[battle_by_run]) // MAX_FIGHTERS_PER_BATCH
    for run_indices in np.split(np.arange(len(battle_by_run)), np.flatnonzero(np.diff(batch_by_run)) + 1):
        battle_rows = battle_by_run[run_indices]
        battles = batch.battles.take_rows(battle_rows)
        new_battle_indices, fighter_rows = expand_ranges(bounds[battle_rows], fighter_counts[battle_rows])
        yield replace(
            batch,
            battles=battles.replace_columns(seed=battles.seed ^ rng.mix_bits(run_indices % run_count)),
            fighters=batch.fighters.take_rows(fighter_rows).replace_columns(battle=new_battle_indices),
        )


def summarize_odds(batches: Sequence[SimulationRuns], run_count: int) -> list[dict[str, Any]]:
    """Return the statistics of each battle. `batches` holds the results of `iter_run_batches`, in order."""
    runs = SimulationRuns.concatenate_rows(batches)
    winner, loss = runs.winner.reshape(-1, run_count), runs.loss.reshape(-1, run_count, 2)
    attacker_wins, defender_wins, draws = ((winner == side).sum(axis=1).tolist() for side in Side)
    is_attacker_win, has_winner = winner == Side.ATTACKER, winner != Side.NEUTRAL
    attacker_loss, defender_loss = loss[..., Side.ATTACKER], loss[..., Side.DEFENDER]
    columns = {
        "attacker_wins": attacker_wins,
        "defender_wins": defender_wins,
        "draws": draws,
        "attacker_interval": [compute_wilson_interval(win_count, run_count) for win_count in attacker_wins],
        "defender_interval": [compute_wilson_interval(win_count, run_count) for win_count in defender_wins],
        "attacker_loss": attacker_loss.mean(axis=1).tolist(),
        "defender_loss": defender_loss.mean(axis=1).tolist(),
        "winner_loss_median": _compute_medians(np.where(is_attacker_win, attacker_loss, defender_loss), has_winner),
        "loser_loss_median": _compute_medians(np.where(is_attacker_win, defender_loss, attacker_loss), has_winner),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _compute_medians(values: FloatArray, mask: BoolArray) -> list[float | None]:
    """Return the median of each row's `values` where `mask` is true, or None for a row without any."""
    sorted_values, counts = np.sort(np.where(mask, values, np.inf), axis=1), mask.sum(axis=1)
    medians = np.take_along_axis(sorted_values, np.column_stack([(counts - 1) // 2, counts // 2]), axis=1).mean(axis=1)
    return [median if count else None for median, count in zip(medians.tolist(), counts, strict=True)]


def compute_wilson_interval(win_count: int, run_count: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval for the probability of a win."""
    centre = (win_count + Z_95**2 / 2) / (run_count + Z_95**2)
    half_width = Z_95 * math.sqrt(win_count * (run_count - win_count) / run_count + Z_95**2 / 4) / (run_count + Z_95**2)
    return round(max(centre - half_width, 0), 6), round(min(centre + half_width, 1), 6)
