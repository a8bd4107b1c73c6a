"""The Celery app."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Celery prefers these to its settings, so values inherited from another site would send jobs to that site's broker.
for _suffix in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND", "CONFIG_MODULE", "LOADER"):
    os.environ.pop(f"CELERY_{_suffix}", None)

app = Celery("realmwar")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Web threads queue jobs too, and Celery's current app is otherwise per thread.
app.set_default()


@signals.worker_init.connect
def _prepare_worker(**_: Any) -> None:
    """Migrate the database and compile the battle kernel once, before the worker forks its child processes."""
    from django.db import connections

    from config.startup import start_django
    from realmwar.battles.resolution import warm_up_kernel

    start_django()
    connections.close_all()
    warm_up_kernel()


@signals.setup_logging.connect
def _disable_celery_logging_setup(**_: Any) -> None:
    """Keep Django's logging configuration: Celery replaces it unless this signal has a receiver."""


@signals.task_prerun.connect
def _close_stale_connections(task: Any, **_: Any) -> None:
    """A worker reuses its database connection, so check it before each task, as Django does before each request."""
    from django.db import close_old_connections

    if not task.request.is_eager:
        close_old_connections()
