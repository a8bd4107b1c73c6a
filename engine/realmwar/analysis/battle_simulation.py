"""Simulates the battle of a battle file, once with a full recording or many times."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from realmwar.analysis.simulations import get_thread_count
from realmwar.battles.batch import BattleBatchInput, BattleEndReason, UnitFate
from realmwar.battles.odds import Z_95, SimulationRuns, iter_run_batches, summarize_odds
from realmwar.battles.plans.ai import generate_plan
from realmwar.battles.reports.record import read_replay, read_timeline
from realmwar.battles.resolution import resolve_battles
from realmwar.core import rng
from realmwar.core.table import IntArray
from realmwar.diplomacy.relations import Side
from realmwar.formats.battle_files.reader import BattleScenario
from realmwar.turns.ruleset import apply_overrides

AI_PLAN_COUNT = 200
"""The number of plans that the AI generates for a side. The runs cycle through them."""


@dataclass(frozen=True)
class ScenarioSimulation:
    runs: SimulationRuns
    lost: IntArray
    """The men lost by each unit, summed over the runs."""
    fates: IntArray
    """The number of runs, indexed by unit and fate."""


def derive_battle_seed(seed: int) -> int:
    return int(rng.derive_seeds(rng.derive_secret(seed), 0, ["battle"])[0])


def _iter_scenario_batches(scenario: BattleScenario, seed: int, runs: int) -> Iterator[BattleBatchInput]:
    """Yield the runs in batches. The first run does not depend on `runs`."""
    battle = scenario.build_batch_input(derive_battle_seed(seed))
    plans, plan_count, completed_runs = list(battle.plans), min(runs, AI_PLAN_COUNT), 0
    first_plan = np.zeros(2, np.int64)
    for side_label, order in scenario.file.ai.items():
        side = Side.from_label(side_label)
        army, first_plan[side] = battle.units.take_rows(battle.units.realm == side), len(plans)
        seeds = (battle.battles.seed ^ rng.mix_bits(np.arange(plan_count))).tolist()
        plans += [generate_plan(army, side, scenario.features, scenario.rules, plan_seed, order) for plan_seed in seeds]
    for batch in iter_run_batches(replace(battle, plans=tuple(plans)), runs):
        plan_offset = first_plan[batch.fighters.side]
        plan = np.where(plan_offset > 0, plan_offset + (batch.fighters.battle + completed_runs) % plan_count, 0)
        yield replace(batch, fighters=batch.fighters.replace_columns(plan=plan))
        completed_runs += len(batch.battles)


def simulate_scenario(
    scenario: BattleScenario, seed: int, runs: int, progress: Callable[[int, int], None] | None = None
) -> ScenarioSimulation:
    unit_count, batches = len(scenario.file.units), []
    lost, fates = np.zeros(unit_count, np.int64), np.zeros((unit_count, len(UnitFate)), np.int64)
    for batch in _iter_scenario_batches(scenario, seed, runs):
        outcome = resolve_battles(batch, scenario.rules, record=False, threads=get_thread_count())
        batches.append(SimulationRuns.from_batch_output(batch, outcome))
        lost += outcome.fates.lost.reshape(-1, unit_count).sum(axis=0)
        fates += np.bincount(batch.fighters.unit * len(UnitFate) + outcome.fates.fate, minlength=fates.size).reshape(
            unit_count, -1
        )
        if progress:
            progress(sum(map(len, batches)), runs)
    return ScenarioSimulation(SimulationRuns.concatenate_rows(batches), lost, fates)


def describe_simulation(scenario: BattleScenario, simulation: ScenarioSimulation) -> dict[str, Any]:
    runs = len(simulation.runs)
    units = [
        {"key": unit.key, "side": unit.side, "type": unit.type, "men": unit.men}
        | {
            "lost": lost / runs,
            "survivors": unit.men - lost / runs,
            "fates": dict(zip(UnitFate.get_labels(), fates, strict=True)),
        }
        for unit, lost, fates in zip(
            scenario.file.units, simulation.lost.tolist(), simulation.fates.tolist(), strict=True
        )
    ]
    return {"name": scenario.file.name, "runs": runs, **summarize_odds([simulation.runs], runs)[0], "units": units}


def compare_win_rates(first: ScenarioSimulation, second: ScenarioSimulation) -> dict[str, Any]:
    """Return the change in each side's win rate from `first` to `second`, with a 95% interval from the paired runs.

    The Agresti-Min interval adds half a run to each of the four outcomes, so a few runs never look certain.
    """
    changes = {}
    for side in (Side.ATTACKER, Side.DEFENDER):
        gain = (second.runs.winner == side).astype(np.int64) - (first.runs.winner == side)
        adjusted_runs, net_gain, discordant_count = len(gain) + 2, int(gain.sum()), int(np.count_nonzero(gain)) + 1
        centre = net_gain / adjusted_runs
        margin = Z_95 * math.sqrt(discordant_count - net_gain**2 / adjusted_runs) / adjusted_runs
        interval = [max(centre - margin, -1), min(centre + margin, 1)]
        changes[side.label] = {"change": net_gain / len(gain), "interval": interval}
    return changes


def run_recorded_scenario(scenario: BattleScenario, seed: int) -> dict[str, Any]:
    """Run the battle once, and return its outcome, its timeline and a replay with a frame for every minute."""
    rules = apply_overrides(scenario.rules, {"battle": {"frame_minutes": 1, "still_frame_minutes": 1}})
    batch = next(_iter_scenario_batches(scenario, seed, 1))
    outcome = resolve_battles(batch, rules, record=True)
    results, fates, keys = outcome.results, outcome.fates, batch.units.key.tolist()
    timeline = read_timeline(outcome.records[0], keys)
    fate_counts = np.eye(len(UnitFate), dtype=np.int64)[fates.fate]
    simulation = ScenarioSimulation(SimulationRuns.from_batch_output(batch, outcome), fates.lost, fate_counts)
    return describe_simulation(scenario, simulation) | {
        "winner": None if results.winner[0] == Side.NEUTRAL else Side(results.winner[0]).label,
        "decisive": bool(results.decisive[0]),
        "ending": BattleEndReason(results.ending[0]).label,
        "minutes": int(results.minutes[0]),
        "events": [
            {"minute": entry["minute"], "id": entry["plan_event"]} for entry in timeline if "plan_event" in entry
        ],
        "timeline": timeline,
        "replay": read_replay(outcome.records[0], keys),
    }
