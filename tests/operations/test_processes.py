"""The web server, workers and beat, as an operator runs them."""

import os
import runpy
import signal
import sys
from importlib.util import find_spec

import pytest
import requests
from django.core.management import call_command

from operations.middleware import client_address_middleware
from realmwar.analysis.simulations import simulate_turn
from realmwar.core.errors import RequestError
from realmwar.core.rng import derive_secret
from tests.support.random_worlds import generate_random_world_file
from tests.support.worlds import parse_world_file

PUBLIC_URL_ENVIRONMENT = {"REALMWAR_URL": "https://War.example.com/"}


def send_get_request(url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, allow_redirects=False, timeout=60, **options)


def has_process_group_exited(process):
    try:
        os.killpg(process.pid, 0)
    except ProcessLookupError:
        return True
    return False


@pytest.mark.parametrize(("send_signal", "signal_number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_serve_stops_on_ctrl_c_and_sigterm_and_leaves_no_process(sqlite_installation, send_signal, signal_number):
    base_url, server = sqlite_installation.start_server(), sqlite_installation.processes[-1]
    assert send_get_request(f"{base_url}/admin/login/").status_code == 200
    assert send_get_request(f"{base_url}/healthz").status_code == 200
    send_signal(server.pid, signal_number)
    assert server.wait(30) == 0
    assert has_process_group_exited(server)
    assert all(base_url in line for line in server.log.read_text().splitlines()), server.log.read_text()


def test_behind_a_proxy_the_deployment_check_passes_and_only_healthz_allows_plain_http(sqlite_installation):
    sqlite_installation.run_command("check", "--deploy", "--fail-level", "WARNING", **PUBLIC_URL_ENVIRONMENT)
    base_url = sqlite_installation.start_server(**PUBLIC_URL_ENVIRONMENT)
    proxied_response = send_get_request(
        f"{base_url}/admin/login/", headers={"Host": "war.example.com", "X-Forwarded-Proto": "https"}
    )
    assert (proxied_response.status_code, "Strict-Transport-Security" in proxied_response.headers) == (200, True)
    assert "Secure" in proxied_response.headers["Set-Cookie"]
    assert send_get_request(f"{base_url}/admin/").headers["Location"] == "https://war.example.com/admin/"
    assert send_get_request(f"{base_url}/healthz").status_code == 200
    assert "sign-in" not in sqlite_installation.processes[-1].log.read_text()


@pytest.mark.parametrize(
    ("proxy_count", "forwarded_for", "expected_address"),
    [(1, "10.0.0.9, 10.0.0.1", "10.0.0.1"), (2, "x, ::2, ::1", "::2"), (1, "x", "127.0.0.1")],
)
def test_a_client_cannot_spoof_its_address_with_x_forwarded_for(
    rf, settings, proxy_count, forwarded_for, expected_address
):
    settings.PROXIES = proxy_count
    middleware = client_address_middleware(lambda request: request.META["REMOTE_ADDR"])
    assert middleware(rf.get("/", HTTP_X_FORWARDED_FOR=forwarded_for)) == expected_address


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REALMWAR_URL", "war.example.com"),
        ("REALMWAR_LOG_LEVEL", "loud"),
        ("REALMWAR_LEASE_SECONDS", "30s"),
        ("REALMWAR_BATCH_UNITS", "0"),
        ("REALMWAR_SIGN_IN_RATE", "none"),
        ("REALMWAR_HOME", __file__),
        ("DATABASE_URL", "nonsense"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "redis://127.0.0.1:port/0"),
    ],
    ids=lambda text: text[-22:],
)
def test_the_error_for_an_invalid_setting_names_it(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    monkeypatch.delitem(sys.modules, "config.api_settings")
    with pytest.raises(RequestError, match=name):
        runpy.run_path(find_spec("config.settings").origin)


def test_the_worker_command_rejects_an_unknown_queue():
    with pytest.raises(RequestError, match="did you mean 'turns'"):
        call_command("worker", "--queues", "odds, turn")


def test_the_digest_is_the_same_with_one_two_and_eight_workers_and_any_batch_size(celery_installation):
    world_file = generate_random_world_file()
    expected_digest = simulate_turn(parse_world_file(world_file), derive_secret(1))["digest"]
    world_path = celery_installation.write_world_file(world_file)
    for process_count, batch_units in ((1, 1000), (2, 37), (8, 3)):
        worker = celery_installation.start_worker(
            process_count, REALMWAR_FAN_OUT_UNITS="1", REALMWAR_BATCH_UNITS=str(batch_units)
        )
        celery_installation.run_command("game", "create", world_path, "--key", process_count, "--seed", 1)
        assert celery_installation.run_json_command("turn", process_count)["turns"][0]["digest"] == expected_digest
        assert worker.log.read_text().count("Fought batch") >= -(-120 // batch_units)
        celery_installation.kill_process(worker)


def test_the_turn_command_reports_a_missing_worker_or_redis_and_can_run_in_process(
    celery_installation, redis_server, duel_world_file
):
    celery_installation.run_command(
        "game", "create", celery_installation.write_world_file(duel_world_file), "--key", "g"
    )
    assert (
        "no worker has taken turn 1 of g" in celery_installation.run_command("turn", "g", "--wait", 1, status=1).stderr
    )
    redis_server.stop_process()
    assert (
        "Redis cannot be reached, so no turn was started"
        in celery_installation.run_command("turn", "g", status=1).stderr
    )
    assert [
        turn["turn"] for turn in celery_installation.run_json_command("turn", "g", "--here", "--count", 2)["turns"]
    ] == [1, 2]
