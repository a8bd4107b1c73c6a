from django.apps import AppConfig
from django.db.backends.signals import connection_created

from common.database.connections import prepare_connection


class ProjectConfig(AppConfig):
    """Installed as an app so that `ready` runs under every entry point, including `django-admin`."""

    name = "config"

    def ready(self) -> None:
        from config import celery  # noqa: F401 (creates the Celery app, which must exist before a task is queued)

        connection_created.connect(prepare_connection)
