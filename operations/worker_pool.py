"""Celery's prefork pool, with a workaround for a crash in Celery 5.7.

When a worker reconnects to Redis, the pool registers every child process with the event loop again. A killed child that
has not been replaced yet has no file descriptor, and the resulting exception terminates the worker. Celery has no
setting, signal or public method for this step, so a private method is overridden, and pyproject.toml sets an upper
bound on Celery's version. Run tests/operations/test_pool.py before raising it.
"""

from typing import Any

from celery.concurrency import asynpool, prefork


class PatchedAsynPool(asynpool.AsynPool):
    def _track_child_process(self, proc: Any, hub: Any) -> None:
        has_exited = hasattr(proc, "_sentinel_poll") and proc._sentinel_poll is None
        if not has_exited:
            super()._track_child_process(proc, hub)  # type: ignore[misc]


class PatchedTaskPool(prefork.TaskPool):
    Pool = PatchedAsynPool
