"""Recovery of a SQLite installation from SIGKILL and from a full disk."""

import json
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from realmwar.core.rng import derive_secret
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.resolution import compute_turn
from realmwar.turns.world import TurnOrders
from tests.chaos.cluster import FaultInjectingInstallation
from tests.support.random_worlds import generate_random_world_file
from tests.support.worlds import parse_world_file

WORLD_FILE = generate_random_world_file(regions=100, units=2000, rules={"battle": {"model": "strategic"}})


@pytest.fixture
def installation(tmp_path, migrated_home):
    installation = FaultInjectingInstallation(tmp_path)
    shutil.copytree(migrated_home, installation.home)
    installation.run_command("game", "create", installation.write_world_file(WORLD_FILE), "--key", "g", "--seed", 1)
    return installation


def compute_expected_states(turn_count):
    """Return (digests, total battles, total men) after 0 to `turn_count` turns, computed with the library alone."""
    world, digests, battle_count = parse_world_file(WORLD_FILE), [], 0
    states = [([], 0, world.units.men.sum())]
    for turn in range(1, turn_count + 1):
        resolution = compute_turn(world, TurnOrders(), derive_secret(1), turn)
        world, digests = resolution.world, [*digests, compute_turn_digest(resolution)]
        battle_count += len(resolution.battle_result.battles)
        states.append((digests, battle_count, world.units.men.sum()))
    return states


def read_stored_state(installation):
    with closing(sqlite3.connect(installation.home / "realmwar.sqlite3")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        digests = [digest for (digest,) in connection.execute("SELECT digest FROM turns_turn WHERE state = 'done'")]
        totals_query = "SELECT (SELECT count(*) FROM battles_battle), (SELECT sum(men) FROM realms_unit)"
        return digests, *connection.execute(totals_query).fetchone()


def test_a_turn_is_atomic_under_sigkill_in_any_phase_and_the_next_command_recovers(installation):
    states = compute_expected_states(2)
    for phase, stored_turn_count in [("sealing", 0), ("load", 0), ("store", 0), ("stored", 1)]:
        installation.create_kill_trigger(phase)
        installation.run_command(
            "turn", "g", status=-signal.SIGKILL, CHAOS_TRIGGER_DIRECTORY=str(installation.trigger_directory)
        )
        assert read_stored_state(installation) == states[stored_turn_count], phase
    assert installation.run_json_command("turn", "g")["turns"][0]["turn"] == 2
    assert read_stored_state(installation) == states[2]


def test_a_full_disk_leaves_the_state_unchanged_and_the_next_command_recovers(installation):
    """RLIMIT_FSIZE simulates the full disk: the limit is enough to seal the turn but not to store it."""

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    states, command_line = compute_expected_states(1), installation.build_command_line(["turn", "g"])
    result = subprocess.run(
        command_line, env=installation.env, preexec_fn=limit_file_size, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert "turn 1 of g: OperationalError" in result.stderr
    assert read_stored_state(installation) == states[0]
    health_report = json.loads(installation.run_command("health", "--json", status=1).stdout)
    assert "OperationalError" in health_report["troubles"][0]["cause"]
    installation.run_command("turn", "g")
    assert read_stored_state(installation) == states[1]
