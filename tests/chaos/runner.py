"""One chaos run. The seed determines the worlds, the orders and the sequence of faults, but not their timing."""

import json
import random
import signal
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import psycopg

from tests.chaos import invariants
from tests.chaos.cluster import FaultInjectingInstallation, WorkerSupervisor
from tests.chaos.fault_injection import PHASES
from tests.chaos.players import PlayerThread
from tests.support.random_worlds import generate_random_world_file
from tests.support.servers import PostgresServer, RedisServer, wait_until

BASE_ENVIRONMENT = {
    "CHAOS_JITTER": "1",
    "REALMWAR_SWEEP_SECONDS": "0.3",
    "REALMWAR_LEASE_SECONDS": "1",
    "REALMWAR_FAN_OUT_UNITS": "60",
    "REALMWAR_BATCH_UNITS": "25",
    "REALMWAR_THREADS": "1",
}
CREATE_GAMES_SCRIPT = """
import json, pathlib
from accounts.actions.users import add_player, create_token, get_or_create_user
from tests.support.worlds import parse_world_file
from turns.actions.games import create_game
from turns.actions.schedules import update_schedule
from turns.timetable import Timetable

tokens = {}
for seed, (game_key, world_file) in enumerate(json.loads(pathlib.Path("games.json").read_text()).items()):
    game, user = create_game(game_key, parse_world_file(world_file), seed), get_or_create_user(game_key)
    update_schedule(game, timetable=Timetable(1))
    add_player(game.realms.get(key=world_file["units"][0]["realm"]), user, "")
    tokens[game_key] = create_token(user)[1]
print(json.dumps(tokens))
"""


@dataclass
class ChaosResult:
    turn_count: int
    order_count: int
    fault_counts: Counter
    violations: list


class ChaosRunner:
    def __init__(self, directory, seed, game_count, disabled_safeguard=""):
        self.directory, self.disabled_safeguard = directory, disabled_safeguard
        self.rng, self.fault_counts = random.Random(seed), Counter()
        # Games with an odd index have more units than REALMWAR_FAN_OUT_UNITS.
        self.world_files = {
            f"game-{index}": generate_random_world_file(seed + index, 4, 6, 70 if index % 2 else 30)
            for index in range(game_count)
        }

    def run_games(self, min_turn_count, group_kill_count):
        """Inject rounds of faults, at least one, until `min_turn_count` turns are stored. Return a ChaosResult.

        A round injects every fault once, and kills a worker's whole process group in `group_kill_count` random phases.
        """
        with ExitStack() as exit_stack:
            self._start_cluster(exit_stack)
            while not self.fault_counts or self._count_stored_turns() < min_turn_count:
                injectors = self._build_fault_injectors(group_kill_count)
                for fault_name in self.rng.sample(list(injectors), len(injectors)):
                    injectors[fault_name]()
                    self.fault_counts[fault_name] += 1
                    self._wait_for_next_turn()
            return self._finish_games()

    def _start_cluster(self, exit_stack):
        self.postgres = PostgresServer(durable=True).start_process()
        exit_stack.callback(self.postgres.stop_and_delete)
        self.redis = RedisServer().start_process()
        exit_stack.callback(self.redis.stop_and_delete)
        self.database_url = self.postgres.create_database()
        self.installation = installation = FaultInjectingInstallation(
            self.directory,
            DATABASE_URL=self.database_url,
            REDIS_URL=self.redis.get_url(),
            CHAOS_WITHOUT=self.disabled_safeguard,
            **BASE_ENVIRONMENT,
        )
        exit_stack.callback(installation.kill_all_processes)
        installation.write_world_file(self.world_files, "games.json")
        tokens = json.loads(installation.run_command("shell", "--no-imports", "-c", CREATE_GAMES_SCRIPT).stdout)
        self.supervisor = WorkerSupervisor(installation, 2)
        self.beat_processes = [installation.start_command("beat") for _ in range(2)]
        base_url, self.players = installation.start_server(), []
        for game_key, world_file in self.world_files.items():
            realm_key = world_file["units"][0]["realm"]
            unit_keys = [unit["key"] for unit in world_file["units"] if unit["realm"] == realm_key]
            player = PlayerThread(base_url, game_key, tokens[game_key], unit_keys, self.rng.random())
            self.players.append(player)
            player.start()
            exit_stack.callback(player.stop_event.set)
        self._wait_for_next_turn()

    def _build_fault_injectors(self, group_kill_count):
        """Return the function that injects each fault of a round, by fault name."""
        group_kill_phases = self.rng.sample(list(PHASES), group_kill_count)
        return {
            **{f"kill in {phase}": partial(self._kill_in_phase, phase, "process") for phase in PHASES},
            **{
                f"kill a process group in {phase}": partial(self._kill_in_phase, phase, "group")
                for phase in group_kill_phases
            },
            "flush Redis": self._flush_redis,
            "restart Redis": partial(self._restart_server, self.redis, signal.SIGKILL),
            "restart Redis while every worker is busy": self._restart_redis_while_workers_are_busy,
            # PostgreSQL treats SIGQUIT as a crash, and recovers from its write-ahead log.
            "restart PostgreSQL": partial(self._restart_server, self.postgres, signal.SIGQUIT),
        }

    def _kill_in_phase(self, phase, scope):
        trigger_path = self.installation.create_kill_trigger(phase, scope)
        self._supervise_until(lambda: not trigger_path.exists(), f"a worker to reach {phase}")

    def _flush_redis(self):
        for _ in range(10):
            self.redis.delete_all_keys()
            time.sleep(0.05)

    def _restart_redis_while_workers_are_busy(self):
        """Block all worker processes in a task, and let the tasks end while Redis is down and no worker is polling."""
        directory = self.installation.trigger_directory
        for marker_path in directory.glob("*.waiting"):
            marker_path.unlink()
        (directory / "gate").touch()
        self._supervise_until(lambda: len(list(directory.glob("*.waiting"))) == 4, "all four processes to be busy")
        self._restart_server(self.redis, signal.SIGKILL, on_stopped=(directory / "gate").unlink)

    def _restart_server(self, server, stop_signal, on_stopped=lambda: None):
        server.process.send_signal(stop_signal)
        server.process.wait()
        on_stopped()
        time.sleep(0.5)
        server.start_process()

    def _supervise_until(self, condition, description):
        """Restart exited workers until `condition()` is true. `description` goes into the TimeoutError."""

        def poll_condition():
            self.supervisor.restart_exited_workers()
            time.sleep(0.1)
            return condition()

        wait_until(poll_condition, description, timeout_seconds=90)

    def _wait_for_next_turn(self):
        initial_count = self._count_stored_turns()
        self._supervise_until(lambda: self._count_stored_turns() > initial_count, "the next turn")

    def _fetch_rows(self, query):
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            return connection.execute(query).fetchall()

    def _count_stored_turns(self):
        return self._fetch_rows("SELECT count(*) FROM turns_turn WHERE state = 'done'")[0][0]

    def _finish_games(self):
        for player in self.players:
            player.stop_event.set()
        for player in self.players:
            player.join()
        # The turn of every acknowledged order must be resolved, and sealed turns must finish without intervention.
        last_order_turns = {player.game_key: player.orders[-1].effective_turn for player in self.players}
        progress_query = "SELECT key, resolved_turn FROM realms_game"
        self._supervise_until(
            lambda: all(turn >= last_order_turns[game_key] for game_key, turn in self._fetch_rows(progress_query)),
            "the turns of the last orders",
        )
        violations = [
            f"a beat process exited: {process.log.read_text()[-500:]}"
            for process in self.beat_processes
            if process.poll() is not None
        ]
        with psycopg.connect(self.database_url) as connection:
            connection.execute("SELECT FROM realms_game FOR NO KEY UPDATE")
            connection.execute("UPDATE turns_schedule SET paused = true")
        self._supervise_until(
            lambda: not self._fetch_rows("SELECT id FROM turns_turn WHERE state = 'sealed'"), "the sealed turns"
        )
        violations += self._check_invariants()
        order_count = sum(len(player.orders) for player in self.players)
        return ChaosResult(self._count_stored_turns(), order_count, self.fault_counts, violations)

    def _check_invariants(self):
        with psycopg.connect(self.database_url) as connection:
            for seed, player in enumerate(self.players):
                yield from player.unexpected_responses
                yield from invariants.check_turns_committed_once(connection, player.game_key)
                yield from invariants.check_against_reference_run(
                    connection, player.game_key, self.world_files[player.game_key], seed, player.orders
                )
        yield from invariants.check_failures_are_outages(self.directory.glob("*.log"))
