from django.apps import AppConfig
from django.db.backends.signals import connection_created

from common import sqlite_write_lock


class CommonConfig(AppConfig):
    name = "common"

    def ready(self) -> None:
        from common import lookups  # noqa: F401 (registers the icontains lookup)

        connection_created.connect(sqlite_write_lock.install_write_lock)
