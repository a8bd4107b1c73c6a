"""Background threads of a web server: the sweep, if there is no Celery beat, and the webhook senders."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread

from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections, connection

from common import task_dispatch
from operations.actions.deliveries import create_missing_deliveries, deliver_next_batch, filter_due_deliveries
from turns.tasks import sweep_turns_task

MAX_SENDER_THREADS = 8

logger = logging.getLogger(__name__)
_sender_threads: dict[int, Thread] = {}


def start_background_threads() -> None:
    """Start daemon threads. Their work can be interrupted at any point, so they need no shutdown."""
    task_dispatch.start_thread_executors()
    if not settings.REDIS_URL:
        Thread(target=_run_periodically, args=["The sweep", sweep_turns_task.run], daemon=True).start()
    Thread(target=_run_periodically, args=["The webhook poller", _start_senders], daemon=True).start()


def _run_periodically(log_subject: str, callback: Callable[[], None]) -> None:
    while True:
        with _log_errors(log_subject):
            close_old_connections()
            callback()
        time.sleep(settings.SWEEP_SECONDS)


def _start_senders() -> None:
    """Senders are threads rather than tasks, so that a slow receiver cannot occupy a worker that turns need."""
    create_missing_deliveries()
    for webhook_id in filter_due_deliveries().values_list("webhook", flat=True):
        if webhook_id not in _sender_threads and len(_sender_threads) < MAX_SENDER_THREADS:
            _sender_threads[webhook_id] = sender = Thread(target=_send_due_batches, args=[webhook_id], daemon=True)
            sender.start()


def _send_due_batches(webhook_id: int) -> None:
    with _log_errors(f"Webhook {webhook_id}"):
        while deliver_next_batch(webhook_id):
            pass
    connection.close()
    del _sender_threads[webhook_id]


@contextmanager
def _log_errors(log_subject: str) -> Iterator[None]:
    try:
        yield
    except (InterfaceError, OperationalError) as error:
        logger.warning("%s could not use the database: %s", log_subject, error)
    except Exception:
        logger.exception("%s failed", log_subject)
