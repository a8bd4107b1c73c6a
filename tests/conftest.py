import os
import shutil

import pytest
from filelock import FileLock

from realmwar.battles.kernel_cache import get_kernel_cache_directory
from realmwar.battles.resolution import warm_up_kernel
from tests.support.installation import Installation
from tests.support.servers import MissingProgramError, PostgresServer, RedisServer
from tests.support.worlds import parse_world_file


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped, which CI does not allow: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def compiled_kernel():
    """Compile the battle kernel once for all test processes."""
    cache_directory = get_kernel_cache_directory()
    cache_directory.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_directory / "lock"):
        if not any(cache_directory.rglob("*.nbc")):
            warm_up_kernel()


def _run_server(server_class):
    try:
        server = server_class().start_process()
    except MissingProgramError as error:
        pytest.skip(str(error))
    yield server
    server.stop_and_delete()


@pytest.fixture(scope="session")
def postgres():
    yield from _run_server(PostgresServer)


@pytest.fixture
def redis_server():
    yield from _run_server(RedisServer)


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """A data directory with a migrated SQLite database, for tests to copy."""
    installation = Installation(tmp_path_factory.mktemp("template"))
    installation.run_command("game", "list")
    return installation.home


@pytest.fixture(scope="session")
def migrated_postgres(postgres, tmp_path_factory):
    """The name of a migrated PostgreSQL database, for use as a template."""
    url = postgres.create_database()
    Installation(tmp_path_factory.mktemp("template"), DATABASE_URL=url).run_command("game", "list")
    return url.rpartition("/")[2]


@pytest.fixture
def fresh_installation(tmp_path):
    """An installation that has never been run."""
    installation = Installation(tmp_path / "fresh_installation")
    yield installation
    installation.kill_all_processes()


@pytest.fixture
def sqlite_installation(tmp_path, migrated_home):
    """An installation on SQLite, with no games."""
    installation = Installation(tmp_path / "sqlite_installation")
    shutil.copytree(migrated_home, installation.home)
    yield installation
    installation.kill_all_processes()


@pytest.fixture
def postgres_installation(tmp_path, postgres, migrated_postgres):
    """An installation on PostgreSQL, with no games. Its jobs run in process."""
    installation = Installation(tmp_path / "postgres", DATABASE_URL=postgres.create_database(migrated_postgres))
    yield installation
    installation.kill_all_processes()


@pytest.fixture
def celery_installation(postgres_installation, redis_server):
    """An installation on PostgreSQL and Redis. Its jobs wait for `start_worker()`."""
    postgres_installation.env["REDIS_URL"] = redis_server.get_url()
    yield postgres_installation
    postgres_installation.kill_all_processes()


@pytest.fixture
def create_test_game(db):
    """A function that creates a game in the test database from a world file's data."""
    from turns.actions.games import create_game

    return lambda world_file, key="game", seed=1: create_game(key, parse_world_file(world_file), seed)


@pytest.fixture
def play_next_turn(db, django_capture_on_commit_callbacks):
    """A function that resolves the next turn of `game` through its task, refreshes `game` and returns the turn."""
    from turns.tasks import start_turn

    def play_turn(game):
        with django_capture_on_commit_callbacks(execute=True):
            turn = start_turn(game)
        turn.refresh_from_db()
        game.refresh_from_db()
        return turn

    return play_turn
