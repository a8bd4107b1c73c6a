"""Invariants of every batch: the result is independent of row order, chunks and threads, and extreme inputs work."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from realmwar.battles.batch import BattleModel, UnitFate
from realmwar.battles.plans.schema import Plan
from realmwar.battles.reports.record import read_replay, read_timeline
from realmwar.battles.resolution import resolve_battles
from realmwar.battles.tactical import runner
from realmwar.core.table import to_bool_array
from realmwar.state.units import MAX_MEN
from tests.battles.armies import (
    RULES,
    attach_plans,
    compute_win_rate,
    make_army,
    make_batch,
    make_mixed_army,
    make_rules,
    run_battles,
)
from tests.battles.digests import compute_digest, make_random_batch, make_varied_batch


def normalize_output(batch, output):
    keys = batch.units.key[batch.fighters.unit]
    fates = zip(batch.fighters.battle, keys, output.fates.lost, output.fates.fate, strict=True)
    timelines = [read_timeline(blob, keys[batch.fighters.battle == index]) for index, blob in enumerate(output.records)]
    return sorted(fates), [column.tolist() for column in output.results.get_columns().values()], timelines


@pytest.mark.parametrize("rules", [RULES, make_rules(most_units=4), make_rules(model="strategic")])
def test_result_is_independent_of_row_order(rules):
    batch, generator = make_varied_batch(12), np.random.default_rng(1)
    units, fighters = batch.units, batch.fighters
    permutation = generator.permutation(len(units))
    fighters = fighters.replace_columns(
        unit=np.argsort(permutation)[fighters.unit], plan=np.where(fighters.plan < 0, -1, 1 - fighters.plan)
    )
    shuffled_batch = replace(
        batch,
        units=units.take_rows(permutation).replace_columns(realm=9 - units.realm[permutation]),
        fighters=fighters.take_rows(np.lexsort((generator.random(len(fighters)), fighters.battle))),
        plans=batch.plans[::-1],
    )
    assert normalize_output(shuffled_batch, resolve_battles(shuffled_batch, rules, record=True)) == normalize_output(
        batch, resolve_battles(batch, rules, record=True)
    )


def test_result_is_independent_of_threads_chunks_and_recording(monkeypatch):
    batch = make_varied_batch(40)
    expected = resolve_battles(batch, RULES, record=True)
    monkeypatch.setattr(runner, "UNITS_PER_CHUNK", 1)
    assert compute_digest(resolve_battles(batch, RULES, record=True, threads=3)) == compute_digest(expected)
    assert compute_digest(resolve_battles(batch, RULES, record=False)) == compute_digest(replace(expected, records=[]))


def test_land_battle_is_unaffected_by_sea_battles_in_its_batch():
    batch = make_varied_batch(6)
    land_output = resolve_battles(batch, RULES, record=True)
    at_sea = to_bool_array([True, False, True, True, False, False])
    mixed_output = resolve_battles(
        replace(batch, battles=batch.battles.replace_columns(at_sea=at_sea)), RULES, record=True
    )
    assert (mixed_output.results.model == np.where(at_sea, BattleModel.STRATEGIC, BattleModel.TACTICAL)).all()
    assert mixed_output.records == [
        b"" if is_at_sea else blob for is_at_sea, blob in zip(at_sea, land_output.records, strict=True)
    ]
    is_on_land = ~at_sea[batch.fighters.battle]
    assert (mixed_output.fates.lost[is_on_land] == land_output.fates.lost[is_on_land]).all()


def test_plain_python_gives_the_same_bytes_as_compiled_code():
    process = subprocess.run(
        [sys.executable, "-m", "tests.battles.digests"],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONWARNINGS": "error::RuntimeWarning"},
        capture_output=True,
        text=True,
    )
    assert process.stdout.strip() == compute_digest(resolve_battles(make_varied_batch(2), RULES, record=True)), (
        process.stderr
    )


def test_only_one_signature_is_compiled():
    resolve_battles(make_varied_batch(2), make_rules(most_units=3, melee={"reach_m": 7}), record=True)
    run_battles(make_army(), make_army())
    assert len(runner.compiled_kernel.dispatcher.signatures) == 1


def test_importing_the_engine_imports_no_numba():
    code = "import sys, realmwar.battles.resolution, realmwar.battles.reports.record; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_empty_batch_has_an_empty_outcome():
    output = run_battles(make_army(), make_army(), 0, record=True)
    assert (len(output.results), len(output.fates), output.records) == (0, 0, [])


@pytest.mark.parametrize("seed", range(40))
def test_losses_stay_within_unit_size_for_extreme_inputs(seed):
    batch = make_random_batch(seed)
    output, men = resolve_battles(batch, RULES, record=True), batch.units.men[batch.fighters.unit]
    assert ((output.fates.lost >= 0) & (output.fates.lost <= men)).all()
    assert ((output.fates.fate == UnitFate.DESTROYED) == (output.fates.lost == men)).all()
    assert all(entry["text"] for entry in read_timeline(output.records[0], batch.units.key))
    assert read_replay(output.records[0], batch.units.key)["frames"][-1]["minute"] == output.results.minutes[0]


@pytest.mark.parametrize("men", [1, 200, MAX_MEN])
def test_armies_of_any_size_lose_a_similar_fraction_and_the_winner_is_never_destroyed(men):
    output = run_battles(make_army(men=men), make_army(men=men), 2000)
    assert 0.15 < output.fates.lost.mean() / men < 0.3
    lost, winner = output.fates.lost.reshape(-1, 2), output.results.winner
    assert (lost[winner == 0, 0] < men).all()


def test_similar_units_merge_above_most_units():
    rules, large_army = make_rules(most_units=10), make_army(60, men=40) + make_army(30, "archers", 20)
    batch = make_batch(large_army, make_mixed_army(), 200)
    output = resolve_battles(batch, rules, record=True)
    units = read_replay(output.records[0], batch.units.key)["units"]
    assert len(units) == 7 + 4 + 10
    assert sorted(key for unit in units for key in [unit["key"], *unit["merged"]]) == sorted(batch.units.key)
    assert sum(unit["men"] for unit in units) == batch.units.men.sum()
    assert compute_win_rate(output) == pytest.approx(
        compute_win_rate(run_battles(large_army, make_mixed_army(), 200)), abs=0.2
    )


def test_plan_with_only_absent_units_has_no_effect():
    batch = make_batch(make_mixed_army(), make_mixed_army(), 5)
    stale_batch = attach_plans(batch, {0: Plan(units=[{"key": "gone", "order": "withdraw"}]), 1: Plan()})
    assert compute_digest(resolve_battles(stale_batch, RULES, record=True)) == compute_digest(
        resolve_battles(batch, RULES, record=True)
    )
