"""Commands from start to exit, on a small world and on one of 100,000 units."""

from benchmarks.results import (
    BenchmarkResult,
    make_baseline_result,
    make_millisecond_result,
    time_call,
    time_median_call,
)
from benchmarks.worlds import make_war_world
from realmwar.formats.shipped import BORDER_WAR_PATH
from tests.support.installation import Installation


def run_benchmark(output_directory):
    installation = Installation(output_directory)
    yield make_millisecond_result(
        "sides, small", time_median_call(lambda: installation.run_command("sides", BORDER_WAR_PATH), 9), 500
    )
    first_run_seconds = time_call(
        Installation(output_directory / "first").run_command, "demo", REALMWAR_KERNELS=str(output_directory / "kernels")
    )
    yield BenchmarkResult(
        "The first demo, compiling and migrating", f"{first_run_seconds:.1f} s", "30 s", first_run_seconds <= 30
    )
    installation.run_command("game", "list")
    for size, path in (("small", BORDER_WAR_PATH), ("100,000 units", installation.write_world_file(make_war_world()))):
        key = size[:3]
        commands = [
            ["check", path],
            ["sides", path, "--json"],
            ["odds", path, "--runs", 1000 if size == "small" else 10, "--json"],
            ["resolve", path, "--json"],
            ["game", "create", path, "--key", key],
            ["turn", key],
            ["verify", key],
            ["game", "export", key],
            ["backup", output_directory / f"{key}.backup"],
            ["rollback", key, "--to", 1],
        ]
        for command in commands:
            size_before = get_database_size(installation)
            name = " ".join(command[:2]) if command[0] == "game" else command[0]
            seconds = time_call(installation.run_command, *command)
            size_note = (
                f"{(get_database_size(installation) - size_before) / 1e6:.2f} MB stored" if name == "turn" else ""
            )
            yield make_baseline_result(f"{name}, {size}", seconds, note=size_note)


def get_database_size(installation):
    return sum(path.stat().st_size for path in installation.home.glob("realmwar.sqlite3*"))
