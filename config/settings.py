"""Django settings, read from environment variables. The defaults are SQLite, one process and loopback hosts only."""

import os
from datetime import timedelta
from typing import Any

import django_stubs_ext

from config import environment
from config.api_settings import *  # noqa: F403
from config.home import ensure_data_directory, get_or_create_secret_key
from config.kernels import configure_kernel_cache
from config.redis_url import parse_redis_url

django_stubs_ext.monkeypatch()
configure_kernel_cache()

HOME = ensure_data_directory()
DEBUG = environment.get_boolean("REALMWAR_DEBUG")
SECRET_KEY = os.environ.get("REALMWAR_SECRET_KEY") or get_or_create_secret_key()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *environment.get_list("REALMWAR_HOSTS")]

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
    "common",
    "realms",
    "accounts",
    "diplomacy",
    "battles",
    "campaign",
    "turns",
    "rulesets",
    "operations",
    "console",
    "config",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

PUBLIC_URL = os.environ.get("REALMWAR_URL", "").strip().rstrip("/").lower()
"""The server's public URL behind a reverse proxy. Setting it enables the HTTPS settings below."""
PROXIES = environment.get_number("REALMWAR_PROXIES", 1 if PUBLIC_URL else 0)
if PROXIES:
    MIDDLEWARE.insert(0, "operations.middleware.client_address_middleware")
if PUBLIC_URL:
    ALLOWED_HOSTS.append(environment.parse_public_host(PUBLIC_URL))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 86400
    # These checks require HSTS for subdomains and preloading, which would force HTTPS on the operator's other sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

# Static files are served from the installed packages, so `collectstatic` is not needed.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]] = {
    "default": environment.parse_database_url(url)
    if (url := os.environ.get("DATABASE_URL", "").strip())
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "realmwar.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA synchronous=FULL; PRAGMA cache_size=-65536; PRAGMA journal_size_limit=67108864",
    }
else:
    # Keepalives detect an unreachable server on an idle socket; tcp_user_timeout does while data is unacknowledged.
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 10,
        "keepalives_idle": 30,
        "keepalives_interval": 10,
        "keepalives_count": 3,
        "tcp_user_timeout": 60_000,
        **DATABASES["default"].get("OPTIONS", {}),
    }

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True

REDIS_URL = os.environ.get("REDIS_URL", "").strip()
_broker = parse_redis_url(REDIS_URL)
CELERY_BROKER_URL = _broker.url
CELERY_BROKER_USE_SSL = _broker.tls_options or False
CELERY_TASK_ALWAYS_EAGER = not REDIS_URL
CELERY_TASK_EAGER_PROPAGATES = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_POOL = "operations.worker_pool:PatchedTaskPool"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# Otherwise a worker exits if Redis is over maxmemory or read-only when it connects.
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_BROKER_TRANSPORT_OPTIONS = {
    # The sweep recovers lost tasks, so Redis need not track them. If it did, a worker whose tasks all finished during a
    # Redis outage could not acknowledge them, would stay at its prefetch limit, and would never receive another.
    "ack_emulation": False,
    "socket_connect_timeout": 3,
    "socket_timeout": 10,
    "socket_keepalive": True,
    **_broker.transport_options,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_DB_REUSE_MAX = 1000
CELERY_TASK_DEFAULT_QUEUE = "turns"

SWEEP_SECONDS = environment.get_number("REALMWAR_SWEEP_SECONDS", 2.0, minimum=0.01)
LEASE_SECONDS = environment.get_number("REALMWAR_LEASE_SECONDS", 30.0, minimum=0.01)
CELERY_BEAT_SCHEDULE = {
    # Sweeps that stay queued while all workers are busy expire, since any later sweep does the same work.
    "sweep": {"task": "turns.tasks.sweep_turns_task", "schedule": SWEEP_SECONDS, "options": {"expires": 300}}
}

FAN_OUT_UNITS = environment.get_number("REALMWAR_FAN_OUT_UNITS", 0)
"""The minimum unit count at which a turn's battles are queued as separate tasks. 0 disables this."""
BATCH_UNITS = environment.get_number("REALMWAR_BATCH_UNITS", 100_000, minimum=1)

LOG_LEVEL = environment.get_log_level()
PROGRESS_LOGGERS = ("common", "turns", "operations")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "cli.log_formatter.EscapingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        **{name: {"level": LOG_LEVEL or None} for name in PROGRESS_LOGGERS},
    },
}
