"""Concurrent admin requests, against PostgreSQL, Redis and a Celery worker."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.admin.support import make_border_world
from tests.support.admin import AdminSession, extract_draft_fingerprint
from tests.support.servers import wait_until

GAME_URL = "/admin/realms/game/1/"


def test_concurrent_requests_are_neither_lost_nor_duplicated_and_a_worker_runs_the_trial(celery_installation):
    celery_installation.start_command("worker", "--processes", 1)
    admin = AdminSession(celery_installation, celery_installation.start_server())
    admin.post("/admin/realms/game/add/", {"key": "border"}, world=("border.json", json.dumps(make_border_world())))

    def post_concurrently(path, payloads):
        with ThreadPoolExecutor(len(payloads)) as executor:
            responses = executor.map(lambda payload: admin.post(GAME_URL + path, payload), payloads)
            assert {response.status_code for response in responses} == {200}

    post_concurrently("run/", [{"expect": 1}] * 4)
    wait_until(lambda: "Run turn 2" in admin.get(f"{GAME_URL}change/").text, "turn 1", timeout_seconds=300)
    stances = ["defensive", "normal", "aggressive"]
    post_concurrently("rules/", [{f"diplomacy.attack.peace.{stance}": "true"} for stance in stances])
    admin.post(f"{GAME_URL}rules/", {"diplomacy.attack.alliance.murderous": "false"})
    post_concurrently("rules/draft/try/", [{"turns": "1"}] * 3)
    wait_until(
        lambda: "battle averted: 1<" in admin.get(f"{GAME_URL}rules/trial/").text, "the trial", timeout_seconds=120
    )
    post_concurrently(
        "rules/draft/publish/", [{"seal": extract_draft_fingerprint(admin.get(f"{GAME_URL}rules/draft/").text)}] * 3
    )

    assert "Version 3" not in admin.get(f"{GAME_URL}rules/versions/").text
    assert admin.get(f"{GAME_URL}export.json").json()["rules"]["diplomacy"]["attack"]["peace"] == [
        *stances,
        "murderous",
    ]
    assert "Run turn 2" in admin.get(f"{GAME_URL}change/").text
