"""An installation whose processes run with fault injection, and a supervisor that restarts its workers."""

import signal
import sys

from tests.support.installation import Installation


class FaultInjectingInstallation(Installation):
    def __init__(self, directory, **environment):
        super().__init__(directory, **environment)
        self.trigger_directory = self.directory / "triggers"
        self.trigger_directory.mkdir()

    def build_command_line(self, arguments):
        return [sys.executable, "-m", "tests.chaos.fault_injection", *map(str, arguments)]

    def create_kill_trigger(self, phase, scope="process"):
        """Kill the next process that reaches `phase`, or its process group if `scope` is "group".

        Return the path of the trigger file, which that process deletes.
        """
        (trigger_path := self.trigger_directory / f"{phase}.{scope}").touch()
        return trigger_path


class WorkerSupervisor:
    def __init__(self, installation, worker_count):
        self.installation = installation
        self.workers = [self._start_worker() for _ in range(worker_count)]

    def _start_worker(self):
        return self.installation.start_command(
            "worker", "--processes", 2, CHAOS_TRIGGER_DIRECTORY=str(self.installation.trigger_directory)
        )

    def restart_exited_workers(self):
        """A worker may exit only on an injected SIGKILL, or because the database is down when it starts."""
        for index, worker in enumerate(self.workers):
            if worker.poll() is not None:
                output = worker.log.read_text()
                assert worker.returncode == -signal.SIGKILL or output.startswith("realmwar: the database failed"), (
                    output
                )
                self.installation.kill_process(worker)
                self.workers[index] = self._start_worker()
