"""Temporary PostgreSQL and Redis servers on free loopback ports."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import redis


class MissingProgramError(Exception):
    pass


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, description, timeout_seconds=90):
    """Poll `condition` and return its first truthy result. Raise TimeoutError after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"timed out waiting for {description}")
        time.sleep(0.03)
    return result


def find_executable(name):
    """Search Debian's PostgreSQL directories, which are not on the PATH, and then the PATH."""
    candidates = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}")) or [shutil.which(name)]
    if candidates[-1] is None:
        raise MissingProgramError(f"{name} is not installed")
    return str(candidates[-1])


class TemporaryServer:
    """A server process in a temporary directory. A restart keeps its port and data."""

    user = None
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.directory, self.port, self.process = (
            Path(tempfile.mkdtemp(prefix="realmwar-server-")),
            find_free_port(),
            None,
        )

    def start_process(self):
        with (self.directory / "log").open("a") as log_file:
            self.process = subprocess.Popen(
                self.build_command_line(), user=self.user, cwd=self.directory, stdout=log_file, stderr=log_file
            )
        wait_until(self._is_ready, type(self).__name__)
        return self

    def stop_process(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def stop_and_delete(self):
        self.stop_process()
        shutil.rmtree(self.directory)

    def _is_ready(self):
        assert self.process.poll() is None, (self.directory / "log").read_text()
        try:
            self.check_connection()
        except (psycopg.OperationalError, redis.RedisError):
            return False
        return True


class PostgresServer(TemporaryServer):
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    stop_signal = signal.SIGINT

    def __init__(self, durable=False):
        initdb, self.executable = find_executable("initdb"), find_executable("postgres")
        super().__init__()
        self.durable, self.database_numbers = durable, itertools.count()
        if self.user:
            shutil.chown(self.directory, self.user)
        options = ["--username=realmwar", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        # A linguistic collation, as production databases have. ICU needs no generated system locale.
        options += ["--locale-provider=icu", "--icu-locale=en-US"]
        subprocess.run([initdb, *options, "data"], user=self.user, cwd=self.directory, check=True, capture_output=True)

    def build_command_line(self):
        fsync = "on" if self.durable else "off"
        return [
            self.executable,
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
            "-c",
            f"fsync={fsync}",
        ]

    def get_url(self, database="postgres"):
        return f"postgres://realmwar@127.0.0.1:{self.port}/{database}"

    def check_connection(self):
        psycopg.connect(self.get_url()).close()

    def create_database(self, template="template1"):
        """Create a database from `template`, and return its URL."""
        name = f"game_{next(self.database_numbers)}"
        with psycopg.connect(self.get_url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.get_url(name)


class RedisServer(TemporaryServer):
    def __init__(self):
        self.executable = find_executable("redis-server")
        super().__init__()

    def build_command_line(self):
        return [self.executable, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def get_url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def check_connection(self):
        with redis.Redis.from_url(self.get_url()) as client:
            client.ping()

    def delete_all_keys(self):
        with redis.Redis.from_url(self.get_url()) as client:
            client.flushall()
