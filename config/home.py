"""The data directory, which contains the embedded database, the secret key and the compiled kernels."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

from realmwar.core.errors import RequestError


def ensure_data_directory() -> Path:
    directory = Path(os.environ.get("REALMWAR_HOME") or platformdirs.user_data_dir("realmwar")).expanduser().absolute()
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise RequestError(
            f"cannot create the data directory {directory}: {error.strerror}; check REALMWAR_HOME"
        ) from None
    return directory


def get_or_create_secret_key() -> str:
    """Return the installation's SECRET_KEY, which is generated on first use."""
    path = ensure_data_directory() / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as temporary_file, contextlib.suppress(FileExistsError):
            temporary_file.write(secrets.token_urlsafe(50))
            temporary_file.flush()
            os.fsync(temporary_file.fileno())
            # The link is atomic and fails if `path` exists, so concurrent processes all read the same complete key.
            os.link(temporary_file.name, path)
    return path.read_text()
