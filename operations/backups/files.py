"""Creates and restores backup files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import zstandard
from django.conf import settings
from django.contrib.auth.models import User
from django.db import DEFAULT_DB_ALIAS, connection, transaction

from common.bulk import read_transaction
from operations.actions.restoring import continue_event_numbers, disable_imported_webhooks
from operations.backups.compatibility import BackupCompatibility, migrate_backup
from operations.backups.copying import copy_all_rows, migrate_database, open_sqlite_database
from operations.backups.locking import lock_all_tables
from operations.backups.scratch import create_scratch_directory
from operations.models import Webhook
from realms.models import Game
from realmwar.core.errors import ConflictError, ValidationError

BACKUP_FORMAT_VERSION = 1
BACKUP_TARGET_ALIAS, RESTORE_SOURCE_ALIAS = "draft", "unpacked"
"""The database aliases of a backup that is being written, and of one that is being restored."""
_MAGIC = b"realmwar backup "
_HEADER = b"%s%d\n" % (_MAGIC, BACKUP_FORMAT_VERSION)


def create_backup(path: Path, *, overwrite: bool = False) -> None:
    """Write a consistent snapshot of the database to `path` atomically, without blocking writers.

    Raise ConflictError if `path` is a file of the installation, a directory, or an existing file without `overwrite`.
    """
    if _is_installation_file(path):
        raise ConflictError(f"{path} is one of this installation's own files; choose another name")
    if path.is_dir() or (path.exists() and not overwrite):
        raise ConflictError(f"{path} exists already; choose another name{'' if path.is_dir() else ', or add --force'}")
    with create_scratch_directory(path.parent) as scratch_directory:
        database_path, compressed_path = scratch_directory / "database", scratch_directory / "backup"
        _copy_database(database_path)
        with database_path.open("rb") as database_file, compressed_path.open("wb") as backup_file:
            os.fchmod(backup_file.fileno(), 0o600)
            backup_file.write(_HEADER)
            zstandard.ZstdCompressor(write_checksum=True, threads=-1).copy_stream(database_file, backup_file)
            backup_file.flush()
            os.fsync(backup_file.fileno())
        compressed_path.replace(path)


@contextmanager
def open_backup(path: Path, scratch_parent: Path) -> Iterator[BackupCompatibility]:
    """Unpack the backup `path` under `scratch_parent`, migrate it, and keep it open for `restore_backup`."""
    with create_scratch_directory(scratch_parent) as scratch_directory:
        _decompress_backup(path, scratch_directory / "database")
        with open_sqlite_database(scratch_directory / "database", RESTORE_SOURCE_ALIAS):
            yield migrate_backup(RESTORE_SOURCE_ALIAS, str(path))


def restore_backup(compatibility: BackupCompatibility, *, replace: bool, keep_webhooks: bool) -> None:
    """Copy the backup that `open_backup` has opened into the default database, in one transaction.

    Without `replace`, raise ConflictError if the database has data. Without `keep_webhooks`, disable imported webhooks.
    """
    with transaction.atomic():
        lock_all_tables()
        if not replace and has_existing_data():
            raise ConflictError("this database already holds games or accounts; use an empty one, or add --replace")
        with continue_event_numbers(), nullcontext() if keep_webhooks else disable_imported_webhooks():
            copy_all_rows(RESTORE_SOURCE_ALIAS, DEFAULT_DB_ALIAS, compatibility.omitted_models)


def has_existing_data() -> bool:
    return any(model._default_manager.exists() for model in (Game, User, Webhook))


def _is_installation_file(path: Path) -> bool:
    database_name = connection.settings_dict["NAME"]
    database_paths = [Path(f"{database_name}{suffix}") for suffix in ("", "-wal", "-shm")]
    return any(path.resolve() == own_path.resolve() for own_path in (settings.HOME / "secret_key", *database_paths))


def _copy_database(path: Path) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(path)])
    else:
        with open_sqlite_database(path, BACKUP_TARGET_ALIAS):
            migrate_database(BACKUP_TARGET_ALIAS)
            with read_transaction():
                copy_all_rows(DEFAULT_DB_ALIAS, BACKUP_TARGET_ALIAS)


def _decompress_backup(path: Path, database_path: Path) -> None:
    with path.open("rb") as backup_file, database_path.open("wb") as database_file:
        header = backup_file.readline(64)
        if header != _HEADER:
            message = "was made by a later release" if header.startswith(_MAGIC) else "is not a realmwar backup"
            raise ValidationError(message, str(path))
        decompressor = zstandard.ZstdDecompressor().decompressobj()
        try:
            while chunk := backup_file.read(1 << 20):
                database_file.write(decompressor.decompress(chunk))
        except zstandard.ZstdError as error:
            raise ValidationError(f"is damaged ({error})", str(path)) from None
        if not decompressor.eof:
            raise ValidationError("is truncated", str(path))
