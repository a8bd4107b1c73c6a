"""Runs the real `realmwar` command in subprocesses, with a separate data directory."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from tests.support.servers import wait_until

PROJECT_ROOT = Path(__file__).parent.parent.parent


class Installation:
    """A working directory and an environment for commands. Keyword arguments are extra environment variables."""

    def __init__(self, directory, **environment):
        self.directory, self.processes = Path(directory), []
        self.directory.mkdir(parents=True, exist_ok=True)
        self.home = self.directory / "home"
        excluded_variables = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE")
        self.env = {name: value for name, value in os.environ.items() if name not in excluded_variables}
        self.env |= {
            "REALMWAR_HOME": str(self.home),
            "PYTHONPATH": f"{PROJECT_ROOT}{os.pathsep}{PROJECT_ROOT / 'engine'}",
        } | environment

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        self.kill_all_processes()

    def build_command_line(self, arguments):
        return [sys.executable, str(PROJECT_ROOT / "manage.py"), *map(str, arguments)]

    def run_command(self, *arguments, status=0, input=None, **environment):
        """Run a command to completion, assert that it exits with `status`, and return the CompletedProcess."""
        result = subprocess.run(
            self.build_command_line(arguments),
            env=self.env | environment,
            cwd=self.directory,
            input=input,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def run_json_command(self, *arguments, **environment):
        return json.loads(self.run_command(*arguments, "--json", **environment).stdout)

    def write_world_file(self, world_file, name="world.json"):
        (self.directory / name).write_text(json.dumps(world_file))
        return self.directory / name

    def start_command(self, *arguments, **environment):
        """Start a command in a new process group. The returned process has `log`, the path of its output file."""
        log_path = self.directory / f"{arguments[0]}-{len(self.processes)}.log"
        with log_path.open("w") as log_file:
            process = subprocess.Popen(
                self.build_command_line(arguments),
                env=self.env | environment,
                cwd=self.directory,
                stdout=log_file,
                stderr=log_file,
                start_new_session=True,
            )
        process.log = log_path
        self.processes.append(process)
        return process

    def wait_for_output(self, process, pattern):
        def search_log():
            assert process.poll() is None, process.log.read_text()
            return re.search(pattern, process.log.read_text())

        return wait_until(search_log, f"{pattern} in {process.log}", timeout_seconds=120)

    def start_server(self, **environment):
        """Start `realmwar serve` on a free port, and return its base URL."""
        return self.wait_for_output(
            self.start_command("serve", "--port", 0, **environment), r"http://127\.0\.0\.1:\d+"
        )[0]

    def start_worker(self, processes=2, **environment):
        process = self.start_command("worker", "--processes", processes, **environment)
        self.wait_for_output(process, r" ready\.")
        return process

    def kill_process(self, process):
        """Send SIGKILL to the process group of `process`, and wait for `process` to exit."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self.processes[self.processes.index(process)] = None

    def kill_all_processes(self):
        for process in filter(None, self.processes):
            self.kill_process(process)
