"""Queueing tasks for Celery's workers or, without Redis, for threads of this process."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import close_old_connections, transaction
from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError

logger = logging.getLogger(__name__)
_executors: dict[str, ThreadPoolExecutor] = {}
_is_in_process = ContextVar("is_in_process", default=False)


def enqueue_task(task: Any, *arguments: Any, is_recoverable: bool = False) -> None:
    """Queue `task` after the current transaction, if any, has committed.

    `is_recoverable` means that the job has a lease, so an unreachable broker is logged instead of raised.
    """
    transaction.on_commit(
        partial(_submit_to_executor, task, arguments)
        if _executors
        else partial(_send_to_broker, task, arguments, is_recoverable)
    )


def probe_redis() -> str | None:
    """Return why Redis accepts no jobs, or None if it does. A full or read-only server answers PING, so this writes."""
    with current_app.connection_for_write() as broker:
        try:
            broker.ensure_connection(max_retries=0)
            channel: Any = broker.default_channel
            channel.client.set("realmwar:probe", "", ex=1)
        except (BrokerError, RedisError) as error:
            return str(error)
    return None


@contextmanager
def run_tasks_in_process(enabled: bool) -> Iterator[None]:
    """If `enabled`, run the tasks queued in this context synchronously, even if Redis is configured."""
    _is_in_process.set(enabled)
    try:
        yield
    finally:
        _is_in_process.set(False)


def start_thread_executors() -> None:
    """Without Redis, start one thread per queue, so that no web request waits for a task."""
    if not settings.REDIS_URL:
        _executors.update({queue: ThreadPoolExecutor(1, queue) for queue in ("turns", "odds")})


def cancel_queued_tasks() -> None:
    """Drop the executors' pending tasks at shutdown. Their turns stay sealed, and a later sweep recovers them."""
    for executor in _executors.values():
        executor.shutdown(wait=False, cancel_futures=True)


def _send_to_broker(task: Any, arguments: tuple[Any, ...], is_recoverable: bool) -> None:
    try:
        (task if _is_in_process.get() else task.delay)(*arguments)
    except BrokerError as error:
        if not is_recoverable:
            raise
        logger.warning("Redis cannot be reached, so the job %s%s waits for its lease: %s", task.name, arguments, error)


def _submit_to_executor(task: Any, arguments: tuple[Any, ...]) -> None:
    queue = settings.CELERY_TASK_ROUTES.get(task.name, {}).get("queue", "turns")
    with suppress(RuntimeError):  # The executor has shut down, so this task is dropped like the pending ones.
        _executors[queue].submit(_run_in_executor, task, arguments)


def _run_in_executor(task: Any, arguments: tuple[Any, ...]) -> None:
    try:
        task.delay(*arguments)
    except Exception:
        logger.exception("The job %s%s failed", task.name, arguments)
    finally:
        close_old_connections()
