"""The usual turn at ten times the size, and a fanned-out turn against a single job."""

import itertools
import json
import os
import subprocess

from benchmarks.results import BenchmarkResult
from benchmarks.turn import make_turn_result, time_first_turn
from benchmarks.worlds import make_war_world
from tests.support.installation import Installation
from tests.support.servers import PostgresServer, RedisServer


def measure_turn_and_peak_memory(installation, world):
    """Run the `turn` command in its own process, and return its seconds by phase and its peak bytes."""
    installation.run_command("game", "create", installation.write_world_file(world), "--key", "game", "--seed", 1)
    command = installation.build_command_line(["turn", "game", "--json"])
    with subprocess.Popen(command, env=installation.env, stdout=subprocess.PIPE) as process:
        [turn] = json.load(process.stdout)["turns"]
        return turn["seconds"], os.wait4(process.pid, 0)[2].ru_maxrss * 1024


def run_benchmark(output_directory):
    reference_seconds = time_first_turn(Installation(output_directory / "usual"), make_war_world())
    seconds, peak_bytes = measure_turn_and_peak_memory(
        Installation(output_directory / "tenfold"), make_war_world(battles=50_000)
    )
    time_ratio = seconds["total"] / reference_seconds["total"]
    yield make_turn_result("1,000,000 units in 50,000 battles, SQLite", seconds)
    yield BenchmarkResult("Its time against a tenth of it", f"{time_ratio:.1f} times", "12 times", time_ratio <= 12)
    yield BenchmarkResult("Its peak memory", f"{peak_bytes / 1e9:.2f} GB", "2 GB", peak_bytes < 2e9)
    yield from measure_fan_out(output_directory)


def measure_fan_out(output_directory):
    postgres, redis = PostgresServer(durable=True).start_process(), RedisServer().start_process()
    thresholds_by_mode = {"in one job": "0", "in two jobs on two workers": "1"}
    try:
        for units, (mode, fan_out_threshold) in itertools.product((100_000, 500_000), thresholds_by_mode.items()):
            settings = {"REALMWAR_FAN_OUT_UNITS": fan_out_threshold, "REALMWAR_BATCH_UNITS": str(units // 2)}
            urls = {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.get_url()}
            with Installation(output_directory / f"{units}-{fan_out_threshold}", **urls, **settings) as installation:
                installation.start_worker(processes=2)
                seconds = time_first_turn(installation, make_war_world(battles=units // 20), games=1)
            yield make_turn_result(f"{units:,} units on PostgreSQL and Redis, {mode}", seconds)
    finally:
        postgres.stop_and_delete()
        redis.stop_and_delete()
