"""The base class of realmwar's management commands."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from django.core.management.base import BaseCommand
from django.db import OperationalError, connections
from kombu.exceptions import OperationalError as BrokerError

from cli.arguments import has_help_option
from cli.errors import exit_with_error, handle_command_errors
from common.database.auto_migration import apply_pending_migrations


class DatabaseCommand(BaseCommand):
    """A command that needs the database. It prints through `cli.terminal`, which escapes users' text.

    On a command line it migrates the database first and turns errors into exit statuses. `call_command` does neither.
    """

    # System checks import every URL and view, which would slow down the start of each command.
    requires_system_checks = []

    def run_from_argv(self, argv: list[str]) -> None:
        with handle_command_errors(), handle_service_errors():
            if not has_help_option(argv):
                apply_pending_migrations()
            super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> str | None:
        """Send the output to the `stdout` and `stderr` options of `call_command`, if they are set."""
        with redirect_stdout(options.get("stdout") or sys.stdout), redirect_stderr(options.get("stderr") or sys.stderr):
            return super().execute(*args, **options)


@contextmanager
def handle_service_errors() -> Iterator[None]:
    """Exit with status 1 if the database or Redis fails. Always close the database connections."""
    try:
        yield
    except OperationalError as error:
        exit_with_error(1, f"the database failed: {error}")
    except BrokerError as error:
        exit_with_error(1, f"Redis cannot be reached: {error}")
    finally:
        # Closing the last SQLite connection checkpoints the WAL, so a copy of the database file alone is complete.
        connections.close_all()
