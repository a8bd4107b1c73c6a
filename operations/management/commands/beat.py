"""`realmwar beat`: queues the periodic sweep for Celery workers, and sends webhooks."""

import logging
from argparse import ArgumentParser
from typing import Any

from celery import current_app
from celery.beat import Scheduler, SchedulingError
from django.conf import settings

from cli.commands import COMMAND_SUMMARIES
from common.management.base import DatabaseCommand
from operations.background_threads import start_background_threads
from operations.logs import enable_progress_logging
from realmwar.core.errors import RequestError

logger = logging.getLogger("celery.beat")


class OutageLoggingScheduler(Scheduler):
    """Logs one line when Redis stops accepting jobs and one when it recovers, instead of a traceback per sweep."""

    # Without a producer of its own, the scheduler does not block while connecting, and publishes through the pool.
    producer: Any = None
    _is_broker_down = False

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            self.apply_async(entry, advance=False)
        except SchedulingError as error:
            if not self._is_broker_down:
                logger.warning("Redis accepts no jobs, so no sweep runs until it recovers: %s", error)
            self._is_broker_down = True
        else:
            if self._is_broker_down:
                logger.info("Redis accepts jobs again")
            self._is_broker_down = False


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["beat"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.epilog = "It queues the sweep and sends webhooks. It keeps no state, and a second one does no harm."

    def handle(self, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise RequestError("beat needs REDIS_URL; without it, `realmwar serve` runs the schedule itself")
        enable_progress_logging()
        start_background_threads()
        current_app.start(["--quiet", "beat", f"--scheduler={__name__}:{OutageLoggingScheduler.__name__}"])
