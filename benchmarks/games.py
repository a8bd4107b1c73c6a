"""1,000 small games whose deadlines have all passed when `realmwar serve` starts."""

import sqlite3
import statistics
import time
from contextlib import closing
from datetime import datetime

from benchmarks.api import KeepAliveClient
from benchmarks.results import make_baseline_result, make_millisecond_result, time_call
from tests.support.installation import Installation

GAME_COUNT = 1000
PROGRESS_QUERY = "SELECT count(done_at), sum(failures), min(sealed_at), max(sealed_at), max(done_at) FROM turns_turn"


def run_seeding_call(installation, call):
    """Evaluate `call` on `benchmarks.seeding` in the installation, and return its standard output."""
    return installation.run_command("shell", "-v0", "-c", f"from benchmarks import seeding; seeding.{call}").stdout


def run_benchmark(output_directory):
    with Installation(output_directory) as installation:
        run_seeding_call(installation, f"create_due_games({GAME_COUNT})")
        token = installation.run_json_command("master", "add", "gm", "--game", "game-0")["token"]
        master, latencies = KeepAliveClient(installation.start_server(), token), []
        with closing(sqlite3.connect(installation.home / "realmwar.sqlite3")) as database:
            while (progress := database.execute(PROGRESS_QUERY).fetchone())[0] < GAME_COUNT:
                assert not progress[1], "a turn has failed"
                stance = {"stance": ("aggressive", "normal")[len(latencies) % 2]}
                latencies.append(time_call(master, "PATCH", "/api/v1/games/game-0/units/unit-0/", stance))
                time.sleep(0.25)
    start, sealed, done = (datetime.fromisoformat(timestamp).timestamp() for timestamp in progress[2:])
    yield make_baseline_result(f"Sealing {GAME_COUNT:,} games of 40 units that are due at once", sealed - start)
    yield make_baseline_result("Until the last of their turns is stored", done - start)
    yield make_millisecond_result("For each game", (done - start) / GAME_COUNT)
    yield make_millisecond_result("A stance change meanwhile", statistics.median(latencies))
    yield make_millisecond_result("The slowest of those", max(latencies))
