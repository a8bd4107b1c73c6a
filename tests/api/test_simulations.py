"""Sides, odds and single turns of posted worlds, and turns of games."""

from datetime import timedelta

import pytest
from django.utils import timezone

from common.models import Job
from tests.api.scenario import GAME_PATH, make_scenario_world
from tests.support.api import create_master_client
from tests.support.worlds import make_unit, make_world_file

SIMULATION = {"world": make_scenario_world(), "seed": 1, "runs": 20}
ASYNC_HEADERS = {"Prefer": "respond-async"}


@pytest.fixture
def game_creator(db):
    return create_master_client()


@pytest.fixture
def run_queued_tasks(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def test_a_simulated_turn_matches_a_game_with_the_same_seed(game_creator, run_queued_tasks):
    simulated_turn = game_creator.post("resolve/", SIMULATION)
    game_creator.post("games/", {"key": "game", "world": make_scenario_world(), "seed": 1})
    with run_queued_tasks():
        response = game_creator.send_request("POST", f"{GAME_PATH}turns/", {"expect": 1})
    assert response.status_code == 202
    assert game_creator.get(response["Location"])["digest"] == simulated_turn["digest"]
    assert [game_creator.get(f"{GAME_PATH}battles/1-ford-1/")] == simulated_turn["battles"]


def test_posting_a_turn_again_runs_it_once(scenario, run_queued_tasks):
    for _ in range(2):
        with run_queued_tasks():
            scenario.master.post(f"{GAME_PATH}turns/", {"expect": 2}, status=202)
    assert scenario.master.get(GAME_PATH)["resolved_turn"] == 2
    assert scenario.master.post(f"{GAME_PATH}turns/", {"expect": 4}, status=409)["code"] == "wrong_turn"


def test_results_vary_without_a_seed(game_creator):
    assert len({game_creator.post("resolve/", {"world": make_scenario_world()})["digest"] for _ in range(5)}) > 1


@pytest.mark.parametrize("kind", ["sides", "odds", "resolve"])
def test_a_jobs_result_equals_the_synchronous_response(game_creator, run_queued_tasks, kind):
    with run_queued_tasks():
        job = game_creator.post(f"{kind}/", SIMULATION, status=202, **ASYNC_HEADERS)
    assert (job["state"], job["result"]) == ("queued", None)
    finished_job = game_creator.get(job["url"])
    assert (finished_job["state"], finished_job["progress"]) == ("done", 1)
    assert finished_job["result"] | {"seconds": 0} == game_creator.post(f"{kind}/", SIMULATION) | {"seconds": 0}


def test_polling_requeues_an_expired_job_up_to_the_attempt_limit(game_creator, run_queued_tasks):
    for attempts, state in ((1, "done"), (3, "failed")):
        job = game_creator.post("odds/", SIMULATION, **ASYNC_HEADERS)
        Job.objects.filter(pk=job["key"]).update(
            state="running", attempts=attempts, lease_until=timezone.now() - timedelta(hours=1)
        )
        with run_queued_tasks():
            game_creator.get(job["url"])
        assert game_creator.get(job["url"])["state"] == state


def test_a_simulation_over_the_limits_is_rejected_with_advice(game_creator):
    large_world = make_world_file([make_unit(realm) for realm in "ab" for _ in range(300)], {"a b": "war"})
    assert "respond-async" in game_creator.post("odds/", {"world": large_world, "runs": 10_000}, status=413)["message"]
    assert "respond-async" in game_creator.post("sides/", {"world": {"units": [{}] * 20_001}}, status=413)["message"]
    assert (
        game_creator.post("odds/", {"world": large_world, "runs": 10**6}, status=413, **ASYNC_HEADERS)["code"]
        == "too_large"
    )
    assert (
        game_creator.post("odds/", {"world": large_world, "runs": 10**6 + 1}, status=400)["problems"][0]["place"]
        == "runs"
    )
    for _ in range(10):
        game_creator.post("odds/", {"world": large_world, "runs": 10_000}, status=202, **ASYNC_HEADERS)
    assert game_creator.post("odds/", SIMULATION, status=409, **ASYNC_HEADERS)["code"] == "too_many_jobs"
