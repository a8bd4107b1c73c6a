"""The project's settings, isolated from the developer's own data directory, database and Redis.

With REALMWAR_TEST_POSTGRES set, the test process's own database is on a temporary PostgreSQL server.
"""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

import environ

from tests.support.servers import PostgresServer

_INHERITED_VARIABLES = ("REALMWAR_KERNELS", "REALMWAR_CHROMIUM", "REALMWAR_TEST_POSTGRES")
for _name in list(os.environ):
    if _name in ("DATABASE_URL", "REDIS_URL") or (_name.startswith("REALMWAR_") and _name not in _INHERITED_VARIABLES):
        del os.environ[_name]
os.environ.setdefault("REALMWAR_KERNELS", str(Path(__file__).parent.parent / ".cache" / "kernels"))
os.environ["REALMWAR_HOME"] = _data_directory = tempfile.mkdtemp(prefix="realmwar-test-")
atexit.register(shutil.rmtree, _data_directory, ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

if os.environ.get("REALMWAR_TEST_POSTGRES"):
    _server = PostgresServer().start_process()
    atexit.register(_server.stop_and_delete)
    DATABASES["default"] = environ.Env.db_url_config(_server.get_url())
else:
    # A file, as in production, so that threads share the database.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_directory}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client scans all static files first.
WHITENOISE_AUTOREFRESH = True
