"""Migrating an unpacked backup to the installed versions of realmwar and of its third-party apps."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.apps import apps
from django.db import DatabaseError, connections
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from operations.backups.copying import LOGIN_RECORDS_APP, migrate_database
from realmwar.core.errors import ValidationError

THIRD_PARTY_PACKAGES = {
    "admin": "django",
    "auth": "django",
    "contenttypes": "django",
    "sessions": "django",
    "axes": "django-axes",
    "corsheaders": "django-cors-headers",
    "drf_spectacular": "drf-spectacular",
    "knox": "django-rest-knox",
    "rest_framework": "djangorestframework",
}
"""Package names by app label. An unknown migration of any other app means a later release of realmwar."""


@dataclass
class BackupCompatibility:
    """The models whose rows cannot be restored from a backup, and notices about version differences."""

    omitted_models: list[type[Model]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def migrate_backup(alias: str, file_name: str) -> BackupCompatibility:
    """Apply missing migrations to the database `alias`, and check that the installed models can read it."""
    newer_apps = _find_newer_apps(alias, file_name)
    if not newer_apps <= THIRD_PARTY_PACKAGES.keys():
        raise ValidationError("was made by a later release; upgrade realmwar first", file_name)
    migrate_database(alias)
    compatibility = BackupCompatibility()
    for app_label in sorted(newer_apps):
        package = THIRD_PARTY_PACKAGES[app_label]
        models = list(apps.get_app_config(app_label).get_models(include_auto_created=True))
        missing_column = _find_missing_column(alias, models)
        if missing_column is None:
            consequence = f"only the {app_label} tables and columns of the installed version were restored"
        elif app_label == LOGIN_RECORDS_APP:
            compatibility.omitted_models += models
            consequence = "its login records were not restored"
        else:
            # A default value could be unsafe: a token without `expiry` never expires.
            message = f"was made with a newer {package} and has no column {missing_column}; upgrade {package} first"
            raise ValidationError(message, file_name)
        compatibility.notices.append(f"The backup was made with a newer {package}; {consequence}.")
    return compatibility


def _find_newer_apps(alias: str, file_name: str) -> set[str]:
    """Return the labels of apps with an applied migration that is not installed."""
    try:
        loader = MigrationLoader(connections[alias])
    except DatabaseError as error:
        raise ValidationError(f"is damaged ({error})", file_name) from None
    squashed_migrations = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    unknown_migrations = set(loader.applied_migrations) - set(loader.disk_migrations) - squashed_migrations
    return {app_label for app_label, _ in unknown_migrations}


def _find_missing_column(alias: str, models: Iterable[type[Model]]) -> str | None:
    with connections[alias].cursor() as cursor:
        for model in models:
            table = model._meta.db_table
            cursor.execute("SELECT name FROM pragma_table_info(%s)", [table])
            columns = {name for (name,) in cursor.fetchall()}
            for model_field in model._meta.concrete_fields:
                if model_field.column not in columns:
                    return f"{table}.{model_field.column}"
    return None
