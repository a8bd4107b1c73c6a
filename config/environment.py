"""Parses environment variables for the settings. An invalid value raises a ValidationError that names the variable."""

import logging
import math
import os
import warnings
from typing import Any, TypeVar
from urllib.parse import urlsplit

import environ

from realmwar.core.errors import ValidationError, format_unknown_name, format_value

NumberT = TypeVar("NumberT", int, float)

_TRUE_VALUES = ("true", "on", "ok", "yes", "y", "1")
_FALSE_VALUES = ("false", "off", "no", "n", "0", "")
_DJANGO_POSTGRESQL_OPTIONS = ("assume_role", "isolation_level", "prepare_threshold", "server_side_binding")


def get_number(name: str, default: NumberT, minimum: float = 0) -> NumberT:
    """Parse the variable `name` as a finite number of the type of `default`, not less than `minimum`.

    An empty value counts as unset, because Compose passes unset variables as empty strings.
    """
    text, number_type = os.environ.get(name, "").strip(), type(default)
    try:
        if minimum <= (value := number_type(text or default)) < math.inf:
            return value
    except ValueError:
        pass
    raise ValidationError(
        f"must be a {'whole ' if number_type is int else ''}number from {minimum} up, not {format_value(text)}", name
    )


def get_log_level() -> str:
    """Return REALMWAR_LOG_LEVEL in upper case, or "" if it is unset."""
    level, levels = os.environ.get("REALMWAR_LOG_LEVEL", "").strip(), logging.getLevelNamesMapping()
    if level and level.upper() not in levels:
        raise ValidationError(format_unknown_name("level", level, map(str.lower, levels)), "REALMWAR_LOG_LEVEL")
    return level.upper()


def get_boolean(name: str) -> bool:
    """Parse the variable `name` as a boolean, which is False if it is unset or empty."""
    text = os.environ.get(name, "").strip()
    if text.lower() not in _TRUE_VALUES + _FALSE_VALUES:
        raise ValidationError(f"must be true or false, not {format_value(text)}", name)
    return text.lower() in _TRUE_VALUES


def get_list(name: str) -> list[str]:
    """Return the non-empty items of the comma-separated variable `name`."""
    return [item for text in os.environ.get(name, "").split(",") if (item := text.strip())]


def parse_public_host(url: str) -> str:
    """Return the host name of `url`, the value of REALMWAR_URL, which must be an HTTPS origin."""
    url_parts = urlsplit(url)
    if url_parts.scheme != "https" or not url_parts.hostname or url != f"https://{url_parts.netloc}":
        raise ValidationError(
            f"must be like https://war.example.com, with no path, not {format_value(url)}", "REALMWAR_URL"
        )
    return url_parts.hostname


def parse_database_url(url: str) -> dict[str, Any]:
    """Return the `DATABASES` entry for `url`. Error messages omit the URL, since it may contain a password."""
    try:
        with warnings.catch_warnings(action="ignore"):
            config: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        config = {}
    options = config.get("OPTIONS", {})
    if config.get("ENGINE") == "django.db.backends.postgresql" and (config["NAME"] or "service" in options):
        known_options = _list_postgresql_options()
        if unknown_options := [name for name in options if name not in known_options]:
            raise ValidationError(format_unknown_name("option", unknown_options[0], known_options), "DATABASE_URL")
    # An in-memory database would lose every game when the process exits.
    elif config.get("ENGINE") != "django.db.backends.sqlite3" or config["NAME"] == ":memory:":
        raise ValidationError("must be like postgres://USER:PASSWORD@HOST/DATABASE", "DATABASE_URL")
    elif options:
        raise ValidationError(f"SQLite takes no options, but got {format_value(next(iter(options)))}", "DATABASE_URL")
    return config


def _list_postgresql_options() -> list[str]:
    from psycopg.pq import Conninfo

    return [*(option.keyword.decode() for option in Conninfo.get_defaults()), *_DJANGO_POSTGRESQL_OPTIONS]
