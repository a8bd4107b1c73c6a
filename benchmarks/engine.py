"""The tactical engine alone, as a ratio to battlesim 0.3.7, which gets an environment of its own."""

import statistics
import subprocess
import sys
import venv
from functools import partial
from pathlib import Path

from benchmarks.results import BenchmarkResult, make_baseline_result, time_call, time_median_call
from realmwar.analysis.battle_simulation import simulate_scenario
from realmwar.battles.resolution import resolve_battles
from realmwar.formats.battle_files.reader import EXAMPLES_DIRECTORY, parse_scenario
from realmwar.formats.documents import read_document
from tests.battles.armies import RULES, make_army, make_batch, make_mixed_army
from tests.support.installation import Installation

BENCHMARK_DIRECTORY = Path(__file__).parent
PEER_ENVIRONMENT = BENCHMARK_DIRECTORY.parent / ".cache" / "battlesim"


def measure_battlesim_rates():
    """Return battlesim's unit-rounds a second through its public call, and in its compiled loop alone."""
    python = PEER_ENVIRONMENT / "bin" / "python"
    if not (PEER_ENVIRONMENT / "installed").exists():
        venv.create(PEER_ENVIRONMENT, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "battlesim==0.3.7"], check=True, capture_output=True)
        (PEER_ENVIRONMENT / "installed").touch()
    output = subprocess.run([python, BENCHMARK_DIRECTORY / "battlesim_peer.py"], check=True, capture_output=True).stdout
    return map(float, output.split())


def measure_unit_round_rate(attackers, defenders, runs):
    """Return unit-rounds a second, preparation included, on generated plains."""
    battles = make_batch(attackers, defenders, runs, features=None)
    unit_rounds = resolve_battles(battles, RULES, record=False).results.unit_rounds.sum()
    return unit_rounds / time_median_call(lambda: resolve_battles(battles, RULES, record=False), 9)


def measure_two_core_speedup(battles):
    """Time both thread counts in pairs, since a shared machine's speed drifts by more than the target's margin."""
    time_batch = partial(time_call, resolve_battles, battles, RULES, record=False)
    return statistics.median(time_batch(threads=1) / time_batch(threads=2) for _ in range(25))


def make_planned_scenario():
    """The reserve example, with its attackers doubled to make ten a side."""
    document = read_document(EXAMPLES_DIRECTORY / "reserve.yaml")
    units = document.data["units"]
    units += [unit | {"key": f"{unit['key']}b"} for unit in units if unit["side"] == "attacker"]
    return parse_scenario(document)


def time_first_run(output_directory):
    return time_call(
        Installation(output_directory, REALMWAR_KERNELS=str(output_directory / "kernels")).run_command,
        "battle",
        "reserve",
    )


def run_benchmark(output_directory):
    try:
        peer_rate, peer_loop_rate = measure_battlesim_rates()
        yield BenchmarkResult("battlesim 0.3.7 at its best size", f"{peer_rate / 1e6:.1f} million unit-rounds a second")
        yield BenchmarkResult("Its compiled loop alone", f"{peer_loop_rate / 1e6:.1f} million unit-rounds a second")
    except subprocess.CalledProcessError as error:
        peer_rate = None
        print(error.stderr.decode(), file=sys.stderr)
        yield BenchmarkResult("battlesim 0.3.7", "not run")

    def make_peer_result(label, own_rate, target_ratio=None):
        result = f"{own_rate / 1e6:.1f} million unit-rounds a second" + (
            f", {own_rate / peer_rate:.1f} times battlesim" if peer_rate else ""
        )
        return BenchmarkResult(
            label,
            result,
            *((f"{target_ratio} times", own_rate >= target_ratio * peer_rate) if target_ratio and peer_rate else ()),
        )

    small_battle_rate = measure_unit_round_rate(make_mixed_army(), make_mixed_army(), 5000)
    yield make_peer_result("Mixed 10 v 10, one core", small_battle_rate, 8)
    yield make_peer_result(
        "Heavy infantry 10 v 10, one core", measure_unit_round_rate(make_army(10), make_army(10), 5000)
    )
    battles = make_batch(make_mixed_army(), make_mixed_army(), 5000, features=None)
    speedup = measure_two_core_speedup(battles)
    yield BenchmarkResult("Two cores", f"{speedup:.2f} times one", "1.8 times", speedup >= 1.8)
    large_battle_rate = measure_unit_round_rate(make_mixed_army() * 100, make_mixed_army() * 100, 1)
    result = f"{small_battle_rate / large_battle_rate:.1f} times the 10 v 10 cost per unit-round"
    yield BenchmarkResult("One battle of 1,000 v 1,000", result, "3 times", small_battle_rate / large_battle_rate <= 3)

    scenario = make_planned_scenario()
    yield make_baseline_result(
        "10,000 runs of a 10 v 10 with plans and events",
        time_median_call(lambda: simulate_scenario(scenario, 0, 10_000)),
    )
    yield make_baseline_result(
        "5,000 battles with records, one core", time_median_call(lambda: resolve_battles(battles, RULES, record=True))
    )
    seconds = time_first_run(output_directory / "first")
    yield BenchmarkResult("First run, compiling included", f"{seconds:.0f} s", "30 s", seconds <= 30)
