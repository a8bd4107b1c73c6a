"""Throttles with the limits in `settings.RATES_PER_MINUTE`."""

from typing import Any

from django.conf import settings
from rest_framework.exceptions import Throttled
from rest_framework.throttling import BaseThrottle

from common.rate_limits import record_request


class DatabaseRateThrottle(BaseThrottle):
    """Counts in the database. DRF's cache-based throttles are not atomic, so concurrent requests can exceed them."""

    scope: str

    def get_client_key(self, request: Any, view: Any) -> object:
        raise NotImplementedError

    def allow_request(self, request: Any, view: Any) -> bool:
        """Raise Throttled instead of returning False, so that the message can state the limit."""
        max_requests = settings.RATES_PER_MINUTE[self.scope]
        if max_requests and (seconds := record_request(self.scope, self.get_client_key(request, view), max_requests)):
            raise Throttled(seconds, f"This is over the limit of {max_requests} a minute.")
        return True


class SignInThrottle(DatabaseRateThrottle):
    scope = "sign_in"

    def get_client_key(self, request: Any, view: Any) -> object:
        return self.get_ident(request)


class PreviewThrottle(DatabaseRateThrottle):
    scope = "preview"

    def get_client_key(self, request: Any, view: Any) -> object:
        return request.user.pk, view.access.required_realm.pk


class SimulationThrottle(DatabaseRateThrottle):
    scope = "study"

    def get_client_key(self, request: Any, view: Any) -> object:
        return request.user.pk
