"""Log levels of server processes, which log each turn. Other commands log only warnings and errors."""

import logging

from django.conf import settings


def enable_progress_logging() -> None:
    """Set `settings.PROGRESS_LOGGERS` to INFO, or to `settings.LOG_LEVEL` if that is set.

    Celery logs only its startup and shutdown at INFO: its other loggers would write two lines for every sweep.
    """
    for logger_name in settings.PROGRESS_LOGGERS:
        logging.getLogger(logger_name).setLevel(settings.LOG_LEVEL or logging.INFO)
    for logger_name in ("celery.apps.worker", "celery.beat"):
        logging.getLogger(logger_name).setLevel(logging.INFO)
    logging.getLogger("celery.worker.consumer.consumer").addFilter(_omit_reconnection_traceback)


def _omit_reconnection_traceback(record: logging.LogRecord) -> bool:
    """A worker recovers from a lost connection to Redis by itself, so one line is enough."""
    if "Connection to broker lost" in str(record.msg):
        record.exc_info = None
    return True
