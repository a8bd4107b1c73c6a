"""Turns a command's exceptions into a one-line message and an exit status."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from cli.terminal import print_error
from realmwar.core.errors import RequestError


@contextmanager
def handle_command_errors() -> Iterator[None]:
    """Exit with status 2 on a RequestError, 130 on Ctrl-C, and 141 if the reader of standard output has closed it."""
    # Names can contain any character, so output is UTF-8 in every locale and never raises an encoding error.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except RequestError as error:
        exit_with_error(2, str(error))
    except KeyboardInterrupt:
        exit_with_error(130, "interrupted")
    except BrokenPipeError:
        # Python flushes standard output at exit, which would raise the error again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def exit_with_error(exit_status: int, message: str) -> NoReturn:
    print_error(f"realmwar: {message}")
    sys.exit(exit_status)
