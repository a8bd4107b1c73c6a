"""One turn through the real components: HTTP, the admin, PostgreSQL, Redis and a Celery worker."""

import requests

from tests.support.admin import AdminSession
from tests.support.worlds import make_unit, make_world_file

# Without orders nobody fights: Aldor is neutral to Brenn, and Cael is at peace with both.
WORLD = make_world_file(
    [make_unit("aldor", 400), make_unit("brenn", 300), make_unit("cael", 200)],
    {"aldor cael": "peace", "brenn cael": "peace"},
)


def play_first_turn(installation):
    """Return the turn, its battle report as Aldor's ruler reads it, and all response bodies sent to that ruler."""
    installation.run_command("game", "create", installation.write_world_file(WORLD), "--key", "g", "--seed", 987654321)
    token = installation.run_json_command("player", "add", "g", "aldor", "ann")["token"]
    base_url, session, response_bodies = installation.start_server(), requests.Session(), []
    session.headers["Authorization"] = f"Bearer {token}"
    session.hooks["response"].append(lambda response, **_: response_bodies.append(response.text))
    game_url = f"{base_url}/api/v1/games/g"

    assert requests.get(f"{game_url}/units/").status_code == 401
    assert session.patch(f"{game_url}/units/brenn1/", json={"stance": "evasive"}).status_code == 404
    assert session.patch(f"{game_url}/units/aldor1/", json={"stance": "aggressive"}).json()["effective_turn"] == 1
    AdminSession(installation, base_url).publish_rules(1, {"diplomacy.support.peace.peace": "defender"})
    [turn] = installation.run_json_command("turn", "g")["turns"]
    [battle_summary] = session.get(f"{game_url}/battles/").json()["results"]
    return turn, session.get(f"{game_url}/battles/{battle_summary['key']}/").json(), "".join(response_bodies)


def test_a_stance_and_a_table_cell_reach_the_report_through_a_real_worker(celery_installation, sqlite_installation):
    worker = celery_installation.start_worker(REALMWAR_LOG_LEVEL="INFO")
    turn, report, response_bodies = play_first_turn(celery_installation)
    celery_installation.wait_for_output(worker, "Stored turn 1 of g")

    aldor, _, cael = report["realms"]
    assert (report["attackers"], report["defenders"]) == (["aldor"], ["brenn", "cael"])
    assert aldor["cell"] == {"table": "attack", "row": "neutral", "columns": ["aggressive"]}
    assert (cael["reason"], cael["cell"]) == (
        "support_table",
        {"table": "support", "row": "peace", "columns": ["peace"]},
    )
    assert [unit["stance"] for unit in report["units"]] == ["aggressive", None, None]
    assert not any(forbidden_text in response_bodies for forbidden_text in ("secret", "seed", "987654321"))

    sqlite_turn, sqlite_report, _ = play_first_turn(sqlite_installation)
    assert (sqlite_turn["digest"], sqlite_report) == (turn["digest"], report)
