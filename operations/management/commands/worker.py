"""`realmwar worker`: runs a Celery worker."""

from argparse import ArgumentParser
from typing import Any

from celery import current_app
from django.conf import settings

from cli.arguments import make_integer_parser
from cli.commands import COMMAND_SUMMARIES
from common.management.base import DatabaseCommand
from operations.logs import enable_progress_logging
from realmwar.core.errors import RequestError, format_unknown_name

QUEUE_NAMES = ("turns", "odds")


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["worker"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--processes",
            dest="process_count",
            metavar="PROCESSES",
            type=make_integer_parser(1, 1024),
            default=2,
            help="jobs at once; default 2",
        )
        parser.add_argument("--queues", default="turns,odds", help="default turns,odds")

    def handle(self, *, process_count: int, queues: str, **options: Any) -> None:
        queue_names = [name.strip() for name in queues.split(",")]
        if unknown_names := [name for name in queue_names if name not in QUEUE_NAMES]:
            raise RequestError(format_unknown_name("queue", unknown_names[0], QUEUE_NAMES))
        if not settings.REDIS_URL:
            raise RequestError("a worker needs REDIS_URL; without it, jobs run in the process that asks for them")
        flags = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        enable_progress_logging()
        current_app.worker_main(
            ["--quiet", "worker", f"--concurrency={process_count}", f"--queues={','.join(queue_names)}", *flags]
        )
