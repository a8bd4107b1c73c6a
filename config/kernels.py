"""The server's settings for the cache of the compiled battle kernel."""

import os
import sys
from pathlib import Path

from config.home import ensure_data_directory
from realmwar.battles import kernel_cache

_is_notice_enabled = False


def configure_kernel_cache() -> None:
    """Cache the kernel in `REALMWAR_KERNELS`, or by default in `kernels` in the data directory."""
    directory = Path(os.environ.get("REALMWAR_KERNELS") or ensure_data_directory() / "kernels")
    kernel_cache.configure_kernel_cache(directory, on_compile=_print_compilation_notice)


def enable_compilation_notice() -> None:
    """Print one line to standard error if this process has to compile the kernel."""
    global _is_notice_enabled
    _is_notice_enabled = True


def _print_compilation_notice() -> None:
    if _is_notice_enabled:
        print("Compiling the battle engine. This happens once, and takes under a minute.", file=sys.stderr)
