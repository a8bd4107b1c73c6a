"""Environment variables are used literally, and the error for an invalid one names it."""

import json
import runpy
import subprocess
import sys
from importlib.util import find_spec

import pytest

from realmwar.core.errors import RequestError


def test_values_that_start_with_a_dollar_sign_are_not_references(fresh_installation):
    names = ("REALMWAR_SECRET_KEY", "REALMWAR_HOSTS", "REALMWAR_CORS_ORIGINS")
    script = (
        "import json; from config.settings import *;"
        "print(json.dumps([SECRET_KEY, ALLOWED_HOSTS[-1], *CORS_ALLOWED_ORIGINS]))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script], env=fresh_installation.env | dict.fromkeys(names, "$HOME")
    )
    assert json.loads(output) == ["$HOME"] * 3


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("REALMWAR_DEBUG", "ture", "'ture'"),
        ("REALMWAR_URL", "$UNSET", "must be like https://"),
        ("DATABASE_URL", "$UNSET", "must be like postgres://"),
        ("DATABASE_URL", "sqlite://", "must be like postgres://"),
        ("DATABASE_URL", "postgres://user:secret@127.0.0.1/war?ssl_mode=require", "did you mean 'sslmode'"),
        ("REDIS_URL", "redis://:secret@127.0.0.1/0?socket_timout=5", "did you mean 'socket_timeout'"),
        ("REDIS_URL", "redis://:secret@127.0.0.1/0?socket_timeout=soon", "socket_timeout"),
        ("REDIS_URL", "redis://:secret@127.0.0.1/jobs", "must be like redis://"),
        ("REDIS_URL", "redis://:secret@127.0.0.1/0?ssl_cert_reqs=required", "rediss://"),
        ("REDIS_URL", "rediss://:secret@127.0.0.1/0?ssl_cert_reqs=maybe", "ssl_cert_reqs"),
        ("REDIS_URL", "rediss://:secret@127.0.0.1/0?ssl_ca_certs=missing.pem", "ssl_ca_certs"),
    ],
)
def test_an_invalid_value_is_refused_without_its_password(monkeypatch, name, value, expected):
    monkeypatch.setenv(name, value)
    with pytest.raises(RequestError, match=f"^{name}: .*{expected}") as error:
        runpy.run_path(find_spec("config.settings").origin)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("module_name", ["shop.settings", "django.conf.global_settings"])
def test_the_settings_module_of_another_site_is_refused_in_one_line(fresh_installation, module_name):
    error = fresh_installation.run_command("game", "list", status=2, DJANGO_SETTINGS_MODULE=module_name).stderr
    assert error.startswith(f"realmwar: DJANGO_SETTINGS_MODULE: '{module_name}'")
    assert error.count("\n") == 1
