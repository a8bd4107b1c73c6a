"""Translates `REDIS_URL` into Celery's broker settings. Error messages omit the URL, since it may hold a password."""

import math
import re
import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from realmwar.core.errors import ValidationError, format_unknown_name, format_value

_VARIABLE = "REDIS_URL"
_DURATION_OPTIONS = ("socket_timeout", "socket_connect_timeout", "health_check_interval")
_TLS_PATH_OPTIONS = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_TLS_TEXT_OPTIONS = ("ssl_ca_data", "ssl_ciphers", "ssl_password")
_TLS_CHOICE_OPTIONS: dict[str, dict[str, Any]] = {
    "ssl_cert_reqs": {"required": ssl.CERT_REQUIRED, "optional": ssl.CERT_OPTIONAL, "none": ssl.CERT_NONE},
    "ssl_check_hostname": {"true": True, "false": False},
}
_TLS_OPTIONS = (*_TLS_PATH_OPTIONS, *_TLS_TEXT_OPTIONS, *_TLS_CHOICE_OPTIONS)
_OPTIONS_BY_SCHEME = {
    "redis": _DURATION_OPTIONS,
    "rediss": (*_DURATION_OPTIONS, *_TLS_OPTIONS),
    "redis+socket": (*_DURATION_OPTIONS, "virtual_host"),
}


@dataclass
class BrokerSettings:
    url: str
    transport_options: dict[str, float] = field(default_factory=dict)
    tls_options: dict[str, Any] = field(default_factory=dict)


def parse_redis_url(url: str) -> BrokerSettings:
    """Return the broker settings for `url`, or those of an in-memory broker if it is empty.

    Query options are moved out of the URL, because Kombu fails on most of them. `rediss://` always gets TLS options,
    because Kombu verifies no certificate without them.
    """
    if not url:
        return BrokerSettings("memory://localhost")
    scheme, options = _split_url(url)
    # Kombu splits a URL into failover URLs at each semicolon, even inside a password.
    broker = BrokerSettings(url.partition("?")[0].replace(";", "%3B"))
    if scheme == "rediss":
        broker.tls_options = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    for name, value in options.items():
        _check_option_name(name, scheme)
        if name in _DURATION_OPTIONS:
            broker.transport_options[name] = _parse_seconds(name, value)
        elif name in _TLS_OPTIONS:
            broker.tls_options[name] = _parse_tls_option(name, value)
        elif re.fullmatch("[0-9]+", value):
            broker.url += f"?{name}={value}"
        else:
            raise ValidationError(f"{name} must be a database number, not {format_value(value)}", _VARIABLE)
    return broker


def _split_url(url: str) -> tuple[str, dict[str, str]]:
    """Return the scheme and the query options. Celery would treat an invalid URL as an AMQP host and retry forever."""
    with suppress(ValueError):
        url_parts = urlsplit(url)
        has_valid_path = url_parts.scheme == "redis+socket" or re.fullmatch("/*[0-9]*", url_parts.path)
        if url_parts.scheme in _OPTIONS_BY_SCHEME and "://" in url and url_parts.port != 0 and has_valid_path:
            return url_parts.scheme, dict(parse_qsl(url_parts.query, keep_blank_values=True, strict_parsing=True))
    raise ValidationError("must be like redis://HOST:6379/0", _VARIABLE)


def _check_option_name(name: str, scheme: str) -> None:
    if name in _TLS_OPTIONS and scheme != "rediss":
        raise ValidationError(f"the option {name} requires the scheme rediss://", _VARIABLE)
    if name not in _OPTIONS_BY_SCHEME[scheme]:
        raise ValidationError(format_unknown_name("option", name, _OPTIONS_BY_SCHEME[scheme]), _VARIABLE)


def _parse_seconds(name: str, value: str) -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(value)) < math.inf:
            return seconds
    raise ValidationError(f"{name} must be a positive number of seconds, not {format_value(value)}", _VARIABLE)


def _parse_tls_option(name: str, value: str) -> Any:
    if name in _TLS_PATH_OPTIONS and not Path(value).exists():
        raise ValidationError(f"{name}: the path {format_value(value)} does not exist", _VARIABLE)
    if name not in _TLS_CHOICE_OPTIONS:
        return value
    choices = _TLS_CHOICE_OPTIONS[name]
    if (choice := value.lower().removeprefix("cert_")) not in choices:
        raise ValidationError(f"{name} must be one of {', '.join(choices)}, not {format_value(value)}", _VARIABLE)
    return choices[choice]
