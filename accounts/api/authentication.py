"""Authentication by token and by password."""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from knox.crypto import hash_token
from knox.models import AuthToken
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, Throttled
from rest_framework.request import Request


class BearerTokenAuthentication(BaseAuthentication):
    """Requires a Knox token, and finds it in one query. Knox's own class reads all of the user's tokens each time."""

    def authenticate(self, request: Request) -> tuple[User, AuthToken]:
        scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated("send the header 'Authorization: Bearer TOKEN'")
        token = AuthToken.objects.filter(digest=hash_token(secret.strip())).select_related("user").first()
        if token is None or not token.user.is_active or (token.expiry and token.expiry < timezone.now()):
            raise AuthenticationFailed("the token is unknown, revoked or expired")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerTokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def authenticate_password(request: HttpRequest, username: str, password: str) -> User | None:
    """Return the user, or None if the credentials are wrong.

    Raise Throttled while `username` is locked out from the request's IP address after consecutive wrong passwords.
    """
    AxesProxyHandler.update_request(request)
    if request.resolver_match and request.resolver_match.kwargs:
        # django-axes stores and logs the path, and the join page's path contains a valid invitation code.
        vars(request)["axes_path_info"] = f"/{request.resolver_match.route}"
    user = authenticate(request, username=username, password=password)
    if vars(request).pop("axes_locked_out", False):
        raise Throttled(settings.AXES_COOLOFF_TIME.total_seconds(), "There have been too many wrong passwords.")
    if user:
        AxesProxyHandler.reset_attempts(ip_address=vars(request)["axes_ip_address"], username=username)
    return user
