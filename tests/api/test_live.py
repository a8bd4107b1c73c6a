"""Tests against real servers: the tutorials, generated requests, and state that processes share."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import requests

from tests.api.scenario import make_scenario_world
from tests.support.installation import PROJECT_ROOT, Installation
from tests.support.servers import wait_until
from tests.support.worlds import make_unit, make_world_file

BLOCK_SEPARATOR = "=== next block ==="
SCHEMATHESIS_CONFIG = """
[parameters]
"path.game" = "game"
"header.Realmwar-Realm" = "aldor"

[[operations]]
include-operation-id = "revoke_token"
parameters = {key = "not-the-fuzzers-own"}
"""


@pytest.fixture(scope="module")
def live_installation(tmp_path_factory, migrated_home):
    installation = Installation(tmp_path_factory.mktemp("live"), REALMWAR_SIGN_IN_RATE="0")
    shutil.copytree(migrated_home, installation.home)
    installation.address = installation.start_server()
    yield installation
    installation.kill_all_processes()


def create_http_session(installation, *command):
    session = requests.Session()
    session.headers["Authorization"] = f"Bearer {installation.run_json_command(*command)['token']}"
    return session


@pytest.fixture(scope="module")
def master(live_installation):
    return create_http_session(live_installation, "master", "add", "tester")


def is_excerpt_of(excerpt, document):
    if isinstance(excerpt, dict):
        return all(name in document and is_excerpt_of(value, document[name]) for name, value in excerpt.items())
    if isinstance(excerpt, list) and excerpt:
        items = iter(document)
        return all(any(is_excerpt_of(excerpt_item, item) for item in items) for excerpt_item in excerpt)
    return excerpt == document


@pytest.mark.parametrize("file_name", ["tutorial-battles.md", "tutorial-game.md"])
def test_tutorial_commands_print_the_documented_output(live_installation, file_name):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    blocks = re.findall(r"```(sh|json)\n(.*?)```", (PROJECT_ROOT / "docs" / file_name).read_text(), re.DOTALL)
    script = f'realmwar() {{ "{sys.executable}" "{PROJECT_ROOT}/manage.py" "$@"; }}\n'
    script += "".join(text if kind == "sh" else f"echo '{BLOCK_SEPARATOR}'\n" for kind, text in blocks)
    env = live_installation.env | {"URL": live_installation.address}
    process = subprocess.run(
        ["bash", "-ec", script], env=env, cwd=live_installation.directory, capture_output=True, text=True, timeout=300
    )
    assert process.returncode == 0, process.stderr
    excerpts = [text for kind, text in blocks if kind == "json"]
    for excerpt, output in zip(excerpts, process.stdout.split(BLOCK_SEPARATOR)[:-1], strict=True):
        assert is_excerpt_of(json.loads(excerpt), json.loads(output)), output


def test_a_chunked_body_is_accepted_up_to_the_size_limit(live_installation, master):
    tokens_url = f"{live_installation.address}/api/v1/tokens/"
    assert master.post(tokens_url, data=iter([b'{"days"', b": 2}"])).json()["expires"]
    assert master.post(tokens_url, data=iter([b" " * 2**20] * 2 + [b"{}"])).json()["code"] == "too_large"


def test_generated_requests_find_no_server_error_and_no_mismatch_with_the_schema(live_installation, master):
    api_root = f"{live_installation.address}/api/v1"
    master.post(
        f"{api_root}/games/", json={"key": "game", "world": make_scenario_world(), "seed": 1}
    ).raise_for_status()
    master.post(f"{api_root}/games/game/turns/", json={"expect": 1}).raise_for_status()
    (live_installation.directory / "schemathesis.toml").write_text(SCHEMATHESIS_CONFIG)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--phases=fuzzing", "--max-examples=3", "--seed=1", "--generation-database=none", f"--checks={checks}"]
    options += ["--request-timeout=300"]  # The first battle may have to compile the engine.
    header = ["--header", f"Authorization: {master.headers['Authorization']}"]
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{live_installation.address}/api/schema/",
        *options,
        *header,
    ]
    process = subprocess.run(command, cwd=live_installation.directory, capture_output=True, text=True, timeout=600)
    assert process.returncode == 0, process.stdout + process.stderr
    assert master.get(f"{api_root}/me/").ok
    assert re.search(r"(\d{3,}) generated, \1 passed", process.stdout), process.stdout


def test_a_worker_shows_a_jobs_progress_and_web_processes_share_their_rate_limits(celery_installation):
    master = create_http_session(celery_installation, "master", "add", "gm")
    celery_installation.start_command("worker", "--processes", 1, "--queues", "odds")
    first_api_root, second_api_root = (
        f"{celery_installation.start_server(REALMWAR_STUDY_RATE='2')}/api/v1" for _ in range(2)
    )
    world_file = make_world_file([make_unit(realm) for realm in "ab" for _ in range(10)], {"a b": "war"})
    async_headers = {"Prefer": "respond-async"}
    job = master.post(
        f"{first_api_root}/odds/", json={"world": world_file, "runs": 10**6}, headers=async_headers
    ).json()
    statuses = [
        master.post(f"{api_root}/sides/", json={"world": {}}).status_code
        for api_root in (second_api_root, first_api_root, second_api_root)
    ]
    assert statuses == [200, 429, 429]
    assert wait_until(lambda: master.get(job["url"]).json()["progress"], "progress") < 1
    assert master.delete(job["url"]).status_code == 204
