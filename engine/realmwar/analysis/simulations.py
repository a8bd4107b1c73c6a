"""The odds and the next turn of a world that is not stored. The library, the commands and the HTTP API share these."""

import os
import time
from collections.abc import Callable
from typing import Any

from realmwar.analysis.sides import build_next_turn_context
from realmwar.battles.batch import BattleBatchInput
from realmwar.battles.odds import SimulationRuns, iter_run_batches, summarize_odds
from realmwar.battles.resolution import resolve_battles, warm_up_kernel
from realmwar.battles.ruleset import CombatRules
from realmwar.core.errors import ValidationError, format_value
from realmwar.diplomacy.parties import describe_sides
from realmwar.diplomacy.sides import form_confrontations
from realmwar.formats.world_files.pending import get_next_turn
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.resolution import TurnResolution, compute_turn
from realmwar.turns.waves import build_battle_batch
from realmwar.turns.world import World, get_first_turn_orders

MAX_RUNS = 1_000_000
MAX_BATTLE_RUNS = 10_000_000

ProgressCallback = Callable[[int, int], None]
"""Called with the completed count and the total count."""


def get_thread_count() -> int:
    """Return the number of threads that the battle engine may use: REALMWAR_THREADS, or one per core."""
    setting = os.environ.get("REALMWAR_THREADS", "").strip()
    if setting and not (setting.isdecimal() and int(setting) > 0):
        raise ValidationError(f"must be a whole number from 1 up, not {format_value(setting)}", "REALMWAR_THREADS")
    return int(setting or os.cpu_count() or 1)


def simulate_odds(world: World, secret: bytes, runs: int, progress: ProgressCallback | None = None) -> dict[str, Any]:
    """Fight each confrontation of `world` `runs` times, and return what `realmwar odds --json` prints."""
    context, rules = build_next_turn_context(world, secret), world.rules.diplomacy
    sides = form_confrontations(context, rules)
    if runs * len(sides.confrontations) > MAX_BATTLE_RUNS:
        raise ValidationError(
            f"{runs:,} runs of {len(sides.confrontations):,} confrontations are over the limit of "
            f"{MAX_BATTLE_RUNS:,} battles; ask for fewer runs"
        )
    batches, seconds = _simulate_runs(build_battle_batch(context, sides), world.rules, runs, progress)
    confrontations = [
        {"region": region["region"], "region_name": region["name"]}
        | {field: confrontation[field] for field in ("forces", "attackers", "defenders")}
        for region in describe_sides(context, rules, sides)
        for confrontation in region["confrontations"]
    ]
    return {
        "runs": runs,
        "seconds": seconds,
        "unit_rounds": sum(int(batch.unit_rounds.sum()) for batch in batches),
        "confrontations": [
            confrontation | odds
            for confrontation, odds in zip(confrontations, summarize_odds(batches, runs), strict=True)
        ],
    }


def _simulate_runs(
    battles: BattleBatchInput, rules: CombatRules, runs: int, progress: ProgressCallback | None = None
) -> tuple[list[SimulationRuns], float]:
    """Return the outcomes by batch, and the seconds spent in the battle engine, not counting compilation."""
    if rules.battle.model == "tactical" and not battles.battles.at_sea.all():
        warm_up_kernel()
    batches, seconds = [], 0.0
    for batch in iter_run_batches(battles, runs):
        start_time = time.perf_counter()
        outcome = resolve_battles(batch, rules, record=False, threads=get_thread_count())
        seconds += time.perf_counter() - start_time
        batches.append(SimulationRuns.from_batch_output(batch, outcome))
        if progress:
            progress(sum(map(len, batches)), runs * len(battles.battles))
    return batches, seconds


def simulate_turn(world: World, secret: bytes) -> dict[str, Any]:
    """Resolve the next turn of `world`, and return what `realmwar resolve --json` prints."""
    return describe_turn(world, compute_next_turn(world, secret))


def compute_next_turn(world: World, secret: bytes) -> TurnResolution:
    """Resolve the next turn of `world` with its pending orders, as a stored game with `secret` would."""
    return compute_turn(world, get_first_turn_orders(world), secret, get_next_turn(world), get_thread_count())


def describe_turn(world: World, resolution: TurnResolution) -> dict[str, Any]:
    """Return the digest, the battle reports, and the final state of each unit of `world`, the input of `resolution`."""
    men = resolution.get_column_by_original_unit("men")
    columns = {
        "key": world.units.key,
        "men": men,
        "lost": (world.units.men - men).clip(0),
        "morale": resolution.get_column_by_original_unit("morale"),
        "must_retreat": resolution.get_column_by_original_unit("must_retreat"),
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return {
        "digest": compute_turn_digest(resolution),
        "battles": resolution.battle_result.battles.build_report_documents(get_next_turn(world)),
        "units": [dict(zip(columns, row, strict=True)) for row in rows],
    }
