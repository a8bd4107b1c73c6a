"""A private temporary directory for a copy of the database, which is deleted even if the process is killed."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_DIRECTORY_PREFIX = ".realmwar-scratch-"
_CLEANUP_SCRIPT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"
"""Runs in a child process, whose standard input closes when the parent finishes or dies."""


@contextmanager
def create_scratch_directory(parent: Path) -> Iterator[Path]:
    """Yield a new directory under `parent`. The system's temporary directory is often too small for a database."""
    with _lock_parent_directory(parent), tempfile.TemporaryDirectory(prefix=_DIRECTORY_PREFIX, dir=parent) as directory:
        cleanup_command = [sys.executable, "-I", "-S", "-c", _CLEANUP_SCRIPT, directory]
        with subprocess.Popen(cleanup_command, stdin=subprocess.PIPE, start_new_session=True):
            yield Path(directory)


@contextmanager
def _lock_parent_directory(parent: Path) -> Iterator[None]:
    """Hold a shared lock on `parent`.

    If no other process holds one, first delete the scratch directories left by a power failure or a killed container.
    """
    with ExitStack() as stack:
        # Some file systems do not support locking a directory.
        with suppress(OSError):
            stack.callback(os.close, descriptor := os.open(parent, os.O_RDONLY))
            with suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for stale_directory in parent.glob(f"{_DIRECTORY_PREFIX}*"):
                    shutil.rmtree(stale_directory, ignore_errors=True)
            fcntl.flock(descriptor, fcntl.LOCK_SH)
        yield
