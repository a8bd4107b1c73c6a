"""Schedules and readiness on PostgreSQL and Redis, with beat and a worker."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import psycopg
import requests

from tests.console.live_server import PASSWORD, LiveServer
from tests.support.servers import wait_until
from tests.support.worlds import make_unit, make_world_file


def test_beat_and_a_worker_respect_manual_deadlines_new_rulers_and_invitations(celery_installation):
    celery_installation.env["REALMWAR_SWEEP_SECONDS"] = "0.5"
    celery_installation.start_command("beat")
    celery_installation.start_command("worker", "--processes", 1)
    server = LiveServer(celery_installation)
    world_file = make_world_file(
        [make_unit(realm, region=f"{realm}-home") for realm in "abc"], rules={"base": "campaign"}
    )
    for realm in world_file["realms"]:
        realm["computer"] = realm["key"] != "a"
    game, control_game = server.create_game(world_file), server.create_game(world_file)

    def wait_for_turn(live_game, turn_number):
        wait_until(
            lambda: live_game.call_api("GET", "")["resolved_turn"] >= turn_number,
            f"turn {turn_number}",
            timeout_seconds=300,
        )

    def get_state_after_sweep():
        """A deadline in `control_game` proves that beat and the worker have swept since the last change."""
        turn_number = control_game.call_api("GET", "")["open_turn"]
        control_game.call_api("PATCH", "schedule/", {"every_seconds": 1})
        wait_for_turn(control_game, turn_number)
        control_game.call_api("PATCH", "schedule/", {"every_seconds": None})
        schedule = game.call_api("GET", "schedule/")
        return schedule["open_turn"], schedule["waiting_for"]

    def invite_ruler(realm):
        return game.call_api("POST", "invitations/", {"realm": realm})

    def declare_ready(realm):
        game.call_api("PUT", "readiness/", {"ready": True}, realm)

    def execute_sql(statement):
        with psycopg.connect(celery_installation.env["DATABASE_URL"]) as connection:
            connection.execute(statement)

    game.call_api("PATCH", "schedule/", {"when_ready": True})
    for realm in "ab":
        server.call_api(
            "POST", "invitations/join/", {"code": invite_ruler(realm)["code"], "username": realm, "password": PASSWORD}
        )
    invitation = invite_ruler("c")
    declare_ready("a")
    assert get_state_after_sweep() == (1, ["b", "c"])
    declare_ready("b")
    assert get_state_after_sweep() == (1, ["c"])
    game.call_api("DELETE", f"invitations/{invitation['key']}/")
    wait_for_turn(game, 1)

    invite_ruler("c")
    declare_ready("a")
    declare_ready("b")
    assert get_state_after_sweep() == (2, ["c"])
    execute_sql("UPDATE accounts_invitation SET expires = now()")
    wait_for_turn(game, 2)

    def declare_ready_for_turn_3(realm):
        url = f"{server.base_url}/api/v1/games/{game.key}/readiness/"
        headers = {"Authorization": f"Bearer {server.master_token}", "Realmwar-Realm": realm}
        return requests.put(url, json={"ready": True, "turn": 3}, headers=headers, timeout=60).status_code

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(declare_ready_for_turn_3, "ababab")) <= {200, 409}
    wait_for_turn(game, 3)
    assert get_state_after_sweep() == (4, ["a", "b"])

    deadline = datetime.now(UTC) + timedelta(days=1)
    game.call_api("PATCH", "schedule/", {"deadline": deadline.isoformat()})
    game.call_api("PATCH", "schedule/", {"every_seconds": 1})
    game.call_api("POST", "schedule/pause/")
    assert datetime.fromisoformat(game.call_api("POST", "schedule/resume/")["deadline"]) == deadline
    assert get_state_after_sweep() == (4, ["a", "b"])
    deadline = datetime.now(UTC) + timedelta(seconds=3)
    game.call_api("PATCH", "schedule/", {"every_seconds": 3600, "deadline": deadline.isoformat()})
    wait_for_turn(game, 4)
    assert datetime.fromisoformat(game.call_api("GET", "turns/4/")["sealed_at"]) >= deadline
    assert get_state_after_sweep() == (5, ["a", "b"])
