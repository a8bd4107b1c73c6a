"""Whether a game slows down with age: the same work after 20 turns and after 1,000, of 100 battles each."""

import json
from functools import partial

from benchmarks.admin import GAME_FILTER
from benchmarks.api import KeepAliveClient
from benchmarks.games import run_seeding_call
from benchmarks.results import BenchmarkResult, time_call, time_median_call
from benchmarks.worlds import make_war_world
from tests.support.admin import AdminSession
from tests.support.installation import Installation

SHORT_HISTORY_TURNS, LONG_HISTORY_TURNS, BATTLE_COUNT = 20, 1000, 100


def make_stalemate_world():
    """Battles end before the infantry meet, so that two realms fight everywhere in every turn."""
    world = make_war_world(BATTLE_COUNT, realms=2, per_side=1) | {"rules": {"battle": {"time_limit_minutes": 1}}}
    return world | {"units": [unit | {"type": "heavy_infantry"} for unit in world["units"]]}


def run_benchmark(output_directory):
    with Installation(output_directory) as installation:
        installation.run_command(
            "game", "create", installation.write_world_file(make_stalemate_world()), "--key", "old", "--seed", 1
        )
        token = installation.run_json_command("player", "add", "old", "realm-0", "ruler")["token"]
        server_url = installation.start_server()
        admin, timings = AdminSession(installation, server_url), []
        for played_count, turn_count in ((0, SHORT_HISTORY_TURNS), (SHORT_HISTORY_TURNS, LONG_HISTORY_TURNS)):
            turn_seconds = json.loads(run_seeding_call(installation, f"play_turns('old', {turn_count - played_count})"))
            timings.append(
                {"A turn": turn_seconds}
                | dict(time_operations(installation, KeepAliveClient(server_url, token), admin, turn_count))
            )
    for label, early_seconds in timings[0].items():
        late_seconds = timings[1][label]
        durations = f"{early_seconds * 1000:,.1f} ms, then {late_seconds * 1000:,.1f} ms"
        yield BenchmarkResult(label, f"{durations}: {late_seconds / early_seconds:.1f} times")


def time_operations(installation, ruler, admin, turn_count):
    lists = {
        "A page of units": "units/",
        "A page of battles": "battles/",
        "A region's last 20 battles": "battles/?region=region-7&limit=20",
        "The last turn's battles": f"battles/?turn={turn_count}",
        "The last 20 turns": "turns/?limit=20",
        "The treaties that are pending": "treaties/?pending=true",
        "The relations": "relations/",
        "The feed from the last turn on": f"events/?from_turn={turn_count}",
        "The feed from the second turn on": "events/?from_turn=2",
        "A poll of the feed": f"events/?after={json.loads(ruler('GET', '/api/v1/games/old/'))['feed_start']}",
    }
    pages = {
        "The admin's overview": "realms/game/1/change/",
        "The admin's battles": f"battles/battle/{GAME_FILTER}",
        "The admin's battles of a realm": f"battles/battle/{GAME_FILTER}&realm__id__exact=1",
        "The admin's events": f"realms/event/{GAME_FILTER}",
        "A search of them": f"realms/event/{GAME_FILTER}&q=ruler",
    }
    commands = {
        "game export": ["game", "export", "old"],
        "backup": ["backup", installation.directory / f"{turn_count}.backup"],
        "rollback of one turn": ["rollback", "old", "--to", turn_count],
    }
    for label, path in lists.items():
        yield label, time_median_call(partial(ruler, "GET", f"/api/v1/games/old/{path}"))
    for label, path in pages.items():
        yield label, time_median_call(partial(admin.get, f"/admin/{path}"), 3)
    for label, arguments in commands.items():
        yield label, time_call(installation.run_command, *arguments)
    installation.run_command("turn", "old")
