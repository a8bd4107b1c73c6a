"""Performance settings of the interpreter and of third-party libraries."""

import atexit
import gc
import os


def configure_runtime() -> None:
    """Call this before NumPy and pydantic are imported, since they read the environment variables set here."""
    # Imports and bulk reads allocate many objects without cycles, which the default threshold would scan repeatedly.
    gc.set_threshold(200_000)
    # Skip the garbage collection at interpreter exit.
    atexit.register(gc.freeze)
    # BLAS threads and pydantic plugins are unused, and both increase the startup time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
