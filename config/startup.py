"""Starts Django for the command line, the WSGI application and Celery workers."""

import importlib
import os

import django

from common.database.auto_migration import apply_pending_migrations
from realmwar.core.errors import RequestError, ValidationError, format_value

_SETTINGS_VARIABLE = "DJANGO_SETTINGS_MODULE"


def start_django(*, migrate: bool = True) -> None:
    """Load the settings and the apps. With `migrate`, also create or migrate the database's tables."""
    _select_settings_module()
    django.setup()
    if migrate:
        apply_pending_migrations()


def _select_settings_module() -> None:
    """Accept realmwar's settings or a module that extends them, and refuse another site's."""
    module_name = os.environ[_SETTINGS_VARIABLE] = os.environ.get(_SETTINGS_VARIABLE) or "config.settings"
    if module_name == "config.settings":
        return
    try:
        installed_apps = getattr(importlib.import_module(module_name), "INSTALLED_APPS", ())
    except RequestError:
        raise
    except Exception as error:
        message = f"{format_value(module_name)} cannot be imported ({error}); unset the variable"
        raise ValidationError(message, _SETTINGS_VARIABLE) from None
    if not {"config", "realms"}.issubset(installed_apps):
        message = f"{format_value(module_name)} does not extend realmwar's config.settings; unset the variable"
        raise ValidationError(message, _SETTINGS_VARIABLE)
