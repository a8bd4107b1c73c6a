"""A whole turn, from sealing to the commit of its reports, on both databases."""

import json
import subprocess
import sys

from benchmarks.results import BenchmarkResult, make_baseline_result, make_millisecond_result
from benchmarks.worlds import make_war_world
from tests.support.installation import Installation
from tests.support.servers import MissingProgramError, PostgresServer

WORLD_LABEL = "100,000 units in 5,000 battles"


def time_first_turn(installation, world, games=3):
    """Return the seconds by phase of the median first turn of `games` copies of `world`, in a warm process."""
    command = [sys.executable, "-m", "benchmarks.warm_turns", installation.write_world_file(world), str(games)]
    return json.loads(subprocess.run(command, env=installation.env, stdout=subprocess.PIPE, check=True).stdout)


def make_turn_result(label, seconds, max_baselines=None):
    phases = ", ".join(f"{phase} {seconds[phase]:.2f}" for phase in ("load", "resolve", "store"))
    return make_baseline_result(label, seconds["total"], max_baselines, phases)


def run_benchmark(output_directory):
    world, sqlite_installation = make_war_world(), Installation(output_directory / "sqlite")
    yield make_turn_result(f"{WORLD_LABEL}, SQLite", time_first_turn(sqlite_installation, world), 7)
    yield make_millisecond_result(
        "200 units in 10 battles, SQLite",
        time_first_turn(sqlite_installation, make_war_world(battles=10), games=41)["total"],
        30,
    )
    try:
        server = PostgresServer(durable=True).start_process()
    except MissingProgramError as error:
        yield BenchmarkResult(f"{WORLD_LABEL}, PostgreSQL", f"not run: {error}")
        return
    try:
        installation = Installation(output_directory / "postgres", DATABASE_URL=server.create_database())
        yield make_turn_result(f"{WORLD_LABEL}, PostgreSQL", time_first_turn(installation, world), 12)
    finally:
        server.stop_and_delete()
