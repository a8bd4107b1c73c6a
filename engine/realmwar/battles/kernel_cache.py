"""Compilation of the battle kernel, and its cache on disk. Importing this module does not import Numba."""

import contextlib
import hashlib
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PACKAGE_DIRECTORY = Path(__file__).parent.parent
KERNEL_SOURCES = (
    "battles/kernel/**/*.py",
    "battles/batch.py",
    "diplomacy/relations.py",
    "core/rng.py",
    "core/table.py",
    "state/units.py",
)
"""The files whose functions or constants are compiled into the kernel.

Numba checks only the file of the entry function, so the cache directory is named after a hash of all of these.
"""


@dataclass
class _CacheSettings:
    directory: Path | None = None
    on_compile: Callable[[], None] | None = None


_settings = _CacheSettings()


def configure_kernel_cache(directory: str | Path | None = None, on_compile: Callable[[], None] | None = None) -> None:
    """Set where this process caches the compiled kernel. It has no effect after the first tactical battle.

    `directory` defaults to `realmwar/kernels` in the user's cache directory. If it is unwritable the default is used,
    and if that is unwritable too, each process compiles the kernel again. `on_compile` is called before a compilation
    that an empty cache makes necessary.
    """
    _settings.directory = None if directory is None else Path(directory).absolute()
    _settings.on_compile = on_compile


def get_kernel_cache_directory() -> Path:
    """Return the subdirectory of the configured cache directory for this Python version and these kernel sources."""
    return (_settings.directory or _get_default_directory()) / _compute_cache_key()


def _get_default_directory() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("realmwar", appauthor=False) / "kernels"


def _compute_cache_key() -> str:
    paths = (path for pattern in KERNEL_SOURCES for path in sorted(PACKAGE_DIRECTORY.glob(pattern)))
    source_hash = hashlib.sha256(b"".join(path.read_bytes() for path in paths))
    return f"{sys.implementation.cache_tag}-{source_hash.hexdigest()[:16]}"


class CachedKernel:
    """Calls `function` compiled by Numba with `options`. The first call compiles it or loads it from the cache."""

    def __init__(self, function: Callable[..., None], options: Mapping[str, Any]) -> None:
        self._function = function
        self._options = options
        self._lock = threading.Lock()
        self.dispatcher: Any = None

    def __call__(self, **arguments: Any) -> None:
        with self._lock:
            if self.dispatcher is None:
                self.dispatcher = self._create_dispatcher()
        try:
            self.dispatcher(**arguments)
        except OSError:
            # The kernel does no I/O, so the cache failed before it ran. If saving failed, as on a full disk, the
            # compiled code is still in memory. If loading failed, compile without the cache.
            if not self.dispatcher.signatures:
                self.dispatcher = self._create_uncached_dispatcher()
            self.dispatcher(**arguments)

    def _create_uncached_dispatcher(self) -> Any:
        import numba

        return numba.njit(**self._options)(self._function)

    def _create_dispatcher(self) -> Any:
        import numba

        dispatcher = self._create_uncached_dispatcher()
        if numba.config.DISABLE_JIT:
            return dispatcher
        # Numba's own cache key omits NUMBA_BOUNDSCHECK.
        cache_key = _compute_cache_key() + ("-boundscheck" if numba.config.BOUNDSCHECK else "")
        is_cached = False
        for directory in filter(None, (_settings.directory, _get_default_directory())):
            with contextlib.suppress(RuntimeError):
                dispatcher = self._create_caching_dispatcher(directory / cache_key)
                is_cached = any(Path(dispatcher.stats.cache_path).glob("*.nbc"))
                break
        if _settings.on_compile and not is_cached:
            _settings.on_compile()
        return dispatcher

    def _create_caching_dispatcher(self, directory: Path) -> Any:
        """Return a dispatcher that caches in `directory`. Raise RuntimeError if `directory` is unwritable.

        Numba has no cache directory per function. It reads its two settings only while it decorates a function, so
        they are restored at once, and the host program's functions keep their own cache.
        """
        import numba

        config = numba.config
        host_settings = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(directory), "UserProvidedCacheLocator"
        try:
            return numba.njit(cache=True, **self._options)(self._function)
        finally:
            config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = host_settings
