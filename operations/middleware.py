"""Middleware for running behind reverse proxies."""

import ipaddress
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest, HttpResponse

RequestHandler = Callable[[HttpRequest], HttpResponse]


def client_address_middleware(get_response: RequestHandler) -> RequestHandler:
    """Set REMOTE_ADDR to the client's IP address, which rate limits and login lockouts use as their key.

    Each of the `settings.PROXIES` trusted proxies appends one entry to X-Forwarded-For. Earlier entries come from the
    client and are ignored.
    """

    def handle_request(request: HttpRequest) -> HttpResponse:
        with suppress(ValueError):
            client_address = request.headers.get("X-Forwarded-For", "").split(",")[-settings.PROXIES :][0]
            request.META["REMOTE_ADDR"] = str(ipaddress.ip_address(client_address.strip()))
        return get_response(request)

    return handle_request
