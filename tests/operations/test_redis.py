"""Redis with TLS, with URL options, over its memory limit and stopped."""

import json
import signal
import subprocess

import pytest
import redis

from tests.support.servers import MissingProgramError, RedisServer, find_executable, find_free_port, wait_until


class TlsRedisServer(RedisServer):
    """Also listens on `tls_port`, with a self-signed certificate that is valid only for 127.0.0.1."""

    def __init__(self):
        openssl = find_executable("openssl")
        super().__init__()
        self.tls_port, self.certificate = find_free_port(), self.directory / "certificate.pem"
        arguments = (
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out certificate.pem"
            " -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        )
        subprocess.run([openssl, *arguments.split()], cwd=self.directory, check=True, capture_output=True)

    def build_command_line(self):
        arguments = "--tls-cert-file certificate.pem --tls-key-file key.pem --tls-auth-clients no"
        return [*super().build_command_line(), "--tls-port", str(self.tls_port), *arguments.split()]


@pytest.fixture(scope="module")
def tls_redis():
    try:
        server = TlsRedisServer().start_process()
    except MissingProgramError as error:
        pytest.skip(str(error))
    yield server
    server.stop_and_delete()


def get_health(installation, url, exit_status, **environment):
    return json.loads(
        installation.run_command("health", "--json", status=exit_status, REDIS_URL=url, **environment).stdout
    )


def count_queued_jobs(server):
    with redis.Redis.from_url(server.get_url()) as client:
        return client.llen("turns")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("rediss://127.0.0.1:{port}/0", "certificate verify failed"),
        ("rediss://localhost:{port}/0?ssl_ca_certs={certificate}", "Hostname mismatch"),
    ],
)
def test_rediss_refuses_an_untrusted_certificate(sqlite_installation, tls_redis, url, expected):
    report = get_health(sqlite_installation, url.format(port=tls_redis.tls_port, certificate=tls_redis.certificate), 1)
    assert (report["status"], report["redis"]) == ("degraded", "down")
    assert expected in report["redis_error"]


@pytest.mark.parametrize("query", ["ssl_ca_certs={certificate}&socket_timeout=5", "ssl_cert_reqs=none"])
def test_rediss_connects_with_a_trusted_certificate_or_with_verification_disabled(
    sqlite_installation, tls_redis, query
):
    url = f"rediss://127.0.0.1:{tls_redis.tls_port}/0?{query.format(certificate=tls_redis.certificate)}"
    assert get_health(sqlite_installation, url, 0)["redis"] == "ok"


def test_a_password_may_contain_a_semicolon(sqlite_installation, redis_server):
    with redis.Redis.from_url(redis_server.get_url()) as client:
        client.config_set("requirepass", "a;b")
    assert get_health(sqlite_installation, redis_server.get_url().replace("//", "//:a;b@"), 0)["redis"] == "ok"


def test_the_broker_url_of_another_celery_site_is_ignored(sqlite_installation, redis_server):
    other_broker_url = f"redis://127.0.0.1:{find_free_port()}/0"
    assert (
        get_health(sqlite_installation, redis_server.get_url(), 0, CELERY_BROKER_URL=other_broker_url)["redis"] == "ok"
    )


def test_health_is_degraded_while_redis_is_over_maxmemory(sqlite_installation, redis_server):
    with redis.Redis.from_url(redis_server.get_url()) as client:
        client.config_set("maxmemory", 1)
    report = get_health(sqlite_installation, redis_server.get_url(), 1)
    assert (report["status"], report["redis"]) == ("degraded", "down")
    assert "maxmemory" in report["redis_error"]


def test_beat_logs_one_line_for_an_outage_and_then_resumes(sqlite_installation, redis_server):
    beat_process = sqlite_installation.start_command(
        "beat", REDIS_URL=redis_server.get_url(), REALMWAR_SWEEP_SECONDS="0.05"
    )
    wait_until(lambda: count_queued_jobs(redis_server), "a sweep before the outage")
    log_offset = len(beat_process.log.read_text())
    redis_server.stop_process()
    sqlite_installation.wait_for_output(beat_process, "WARNING|ERROR")
    # Otherwise a sweep could be accepted between the restart and the memory limit, which would end the outage.
    beat_process.send_signal(signal.SIGSTOP)
    redis_server.start_process()
    with redis.Redis.from_url(redis_server.get_url()) as client:
        client.config_set("maxmemory", 1)
        client.flushall()
        beat_process.send_signal(signal.SIGCONT)
        wait_until(lambda: client.info("errorstats").get("errorstat_OOM", {}).get("count", 0) > 8, "rejected sweeps")
        client.config_set("maxmemory", 0)
    wait_until(lambda: count_queued_jobs(redis_server) > 1, "sweeps after the outage")
    lines = beat_process.log.read_text()[log_offset:].splitlines()
    assert [line.split()[2:3] for line in lines] == [["WARNING"], ["INFO"]], lines


def test_a_worker_over_tls_survives_a_restart_and_a_full_redis_without_tracebacks(
    sqlite_installation, tls_redis, duel_world_file
):
    sqlite_installation.env["REDIS_URL"] = (
        f"rediss://127.0.0.1:{tls_redis.tls_port}/0?ssl_ca_certs={tls_redis.certificate}"
    )
    sqlite_installation.run_command(
        "game", "create", sqlite_installation.write_world_file(duel_world_file), "--key", "g"
    )
    worker = sqlite_installation.start_worker(1, NUMBA_DISABLE_JIT="1")
    tls_redis.stop_process()
    sqlite_installation.wait_for_output(worker, "Connection to broker lost")
    worker.send_signal(signal.SIGSTOP)
    tls_redis.start_process()
    with redis.Redis.from_url(tls_redis.get_url()) as client:
        client.config_set("maxmemory", 1)
        worker.send_signal(signal.SIGCONT)
        wait_until(
            lambda: "errorstat_OOM" in client.info("errorstats") or client.info("clients")["blocked_clients"],
            "the worker to reconnect",
        )
        client.config_set("maxmemory", 0)
    assert sqlite_installation.run_json_command("turn", "g", "--wait", 60)["turns"][0]["turn"] == 1
    assert "Traceback" not in worker.log.read_text()
