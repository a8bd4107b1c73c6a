"""Running the kernel over a batch, in chunks. Importing this module imports Numba."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np

from realmwar.battles.batch import (
    BattleBatchInput,
    BattleBatchOutput,
    BattleModel,
    BattleOutcomes,
    FighterOutcomes,
    UnitFate,
)
from realmwar.battles.kernel.battle import fight_battles
from realmwar.battles.kernel.enums import BattleEventType
from realmwar.battles.kernel.jit import JIT_OPTIONS
from realmwar.battles.kernel.layout.arrays import allocate_records
from realmwar.battles.kernel.layout.battle import ArmyState, Workspace
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.layout.recording import (
    MAX_MINOR_ENTRIES,
    TIMELINE_ENTRY_DTYPE,
    UNIT_FRAME_DTYPE,
    RecordBuffers,
)
from realmwar.battles.kernel_cache import CachedKernel
from realmwar.battles.losses import compute_men_lost
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.battles.tactical.inputs import KernelInput, build_kernel_input
from realmwar.battles.tactical.records import pack_records
from realmwar.core.groups import sum_by_group
from realmwar.diplomacy.relations import Side

UNITS_PER_CHUNK = 8000
"""The units in one call of the kernel: enough to be worth a thread, and few enough to balance the threads' loads."""

compiled_kernel = CachedKernel(fight_battles, JIT_OPTIONS | {"nogil": True})


def resolve_tactical_battles(
    batch: BattleBatchInput, rules: CombatRules, record: bool, thread_count: int
) -> BattleBatchOutput:
    """Fight the non-empty `batch` on up to `thread_count` threads. With `record`, return each battle's record too."""
    kernel_input = build_kernel_input(batch, rules)

    def fight_chunk(chunk: slice) -> list[bytes]:
        capacities = compute_buffer_capacities(kernel_input, chunk, rules.battle) if record else (0, 0)
        buffers = allocate_record_buffers(*capacities)
        run_kernel(kernel_input, chunk, buffers)
        return pack_records(batch, kernel_input, chunk, buffers) if record else []

    starts = np.flatnonzero(np.diff(kernel_input.battles.unit_start // UNITS_PER_CHUNK, prepend=-1)).tolist()
    chunks = [slice(start, stop) for start, stop in pairwise([*starts, len(kernel_input.battles)])]
    if thread_count > 1 and len(chunks) > 1:
        with ThreadPoolExecutor(thread_count) as pool:
            records_by_chunk = list(pool.map(fight_chunk, chunks))
    else:
        records_by_chunk = list(map(fight_chunk, chunks))
    results, fates = _collect_outcomes(batch, kernel_input, rules.battle)
    return BattleBatchOutput(results, fates, [blob for records in records_by_chunk for blob in records])


def run_kernel(kernel_input: KernelInput, chunk: slice, buffers: RecordBuffers) -> None:
    """Fight the battles in `chunk` with working space of their own, so that chunks can run concurrently."""
    battles, plans = kernel_input.battles[chunk], kernel_input.scripts.tables
    workspace = _allocate_workspace(int((battles.unit_stop - battles.unit_start).max()), kernel_input.realm_count)
    plans = plans._replace(
        block_of_slot=plans.block_of_slot.copy(),
        element_values=plans.element_values.copy(),
        element_turned_true=plans.element_turned_true.copy(),
        condition_values=plans.condition_values.copy(),
    )
    compiled_kernel(
        battles=battles,
        all_units=kernel_input.units,
        troop_stats=kernel_input.troop_stats,
        features=kernel_input.features,
        plans=plans,
        batch_workspace=workspace,
        buffers=buffers,
        rules_table=kernel_input.rules_table,
    )


def _allocate_workspace(max_unit_count: int, realm_count: int) -> Workspace:
    return Workspace(
        blocks=allocate_records(Block, max_unit_count + 1),
        armies=allocate_records(ArmyState, 2),
        roster=np.zeros(max_unit_count, np.uint32),
        active_indices=np.zeros(max_unit_count, np.uint32),
        routed_indices=np.zeros(max_unit_count, np.uint32),
        free_indices=np.zeros(max_unit_count, np.uint32),
        contact_indices=np.zeros(max_unit_count, np.uint32),
        shooter_indices=np.zeros(max_unit_count, np.uint32),
        clash_indices=np.zeros(max_unit_count, np.uint32),
        morale_check_indices=np.zeros(max_unit_count, np.uint32),
        sort_keys=np.zeros(max_unit_count, np.int64),
        tie_breakers=np.zeros(max_unit_count, np.int64),
        realm_hashes=np.zeros(realm_count, np.int64),
    )


def compute_buffer_capacities(kernel_input: KernelInput, chunk: slice, rules: BattleRules) -> tuple[int, int]:
    """Return upper bounds on the timeline rows and the replay rows of the battles in `chunk`."""
    battles, plans = kernel_input.battles[chunk], kernel_input.scripts.tables
    unit_count = int(battles.unit_stop[-1] - battles.unit_start[0])
    max_minutes = rules.time_limit_minutes + rules.pursuit.most_minutes
    all_scripts: Any = plans.scripts
    scripts = all_scripts[plans.script_indices[battles.script_start[0] : battles.script_stop[-1]]]
    element_count = int((scripts.element_stop - scripts.element_start).sum())
    unit_entry_count = unit_count * (MAX_MINOR_ENTRIES + 2 * len(BattleEventType))
    # An element can turn true every second minute, and each battle has one DECIDED entry.
    entry_capacity = unit_entry_count + element_count * (max_minutes // 2 + 1) + len(battles)
    max_frame_count = max_minutes // min(rules.frame_minutes, rules.still_frame_minutes) + 2
    return entry_capacity, (unit_count + len(battles)) * max_frame_count


def allocate_record_buffers(entry_capacity: int, frame_capacity: int) -> RecordBuffers:
    """Return uninitialized buffers with these row counts. Rows that are never written use no physical memory."""
    entries: Any = np.empty(entry_capacity, TIMELINE_ENTRY_DTYPE).view(np.recarray)
    frames: Any = np.empty(frame_capacity, UNIT_FRAME_DTYPE).view(np.recarray)
    return RecordBuffers(entries=entries, frames=frames)


def _collect_outcomes(
    batch: BattleBatchInput, kernel_input: KernelInput, rules: BattleRules
) -> tuple[BattleOutcomes, FighterOutcomes]:
    battles, fighters = kernel_input.battles, batch.fighters
    unit_rows = slice(None) if kernel_input.unit_of_fighter is None else kernel_input.unit_of_fighter
    winner, men = battles.winner.copy(), batch.units.men[fighters.unit]
    men_lost = compute_men_lost(batch, kernel_input.units.loss_fraction[unit_rows], winner)
    is_loser = fighters.side == 1 - winner[fighters.battle]
    loser_men_lost = sum_by_group(fighters.battle, men_lost * is_loser, len(battles))
    loser_men = sum_by_group(fighters.battle, men * is_loser, len(battles))
    results = BattleOutcomes(
        model=np.full(len(battles), BattleModel.TACTICAL),
        winner=winner,
        decisive=(winner != Side.NEUTRAL) & (loser_men_lost > loser_men * rules.decisive_loss),
        ending=battles.end_reason.copy(),
        minutes=battles.minute.copy(),
        unit_rounds=battles.unit_rounds.copy(),
    )
    fates = np.where(men_lost == men, UnitFate.DESTROYED, kernel_input.units.fate[unit_rows])
    return results, FighterOutcomes(lost=men_lost, fate=fates)
