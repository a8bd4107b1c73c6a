"""Sign-in, and the caller's own account and tokens."""

from datetime import datetime, timedelta
from typing import Annotated, Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.db.models.functions import Left
from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from pydantic import Field, StringConstraints
from rest_framework.decorators import action
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.actions.sessions import change_password, create_session
from accounts.actions.sign_in import create_sign_in_link, redeem_sign_in_link
from accounts.actions.users import create_token
from accounts.api.access import can_create_games, filter_active_tokens
from accounts.api.authentication import authenticate_password
from common.api.pagination import PageQuery
from common.api.throttling import SignInThrottle
from common.api.validation import validate_request
from common.api.views import BaseViewSet, get_first_or_404
from realmwar.core.errors import ValidationError, ValidationIssue
from realmwar.core.schema import Name, Schema

DIGEST_PREFIX_LENGTH = 16
"""The key of a token or an invitation is a prefix of its digest, which reveals nothing about the secret."""
CURRENT_TOKEN_KEY = "current"

Password = Annotated[str, StringConstraints(strip_whitespace=False, max_length=1000, pattern=r"^[^\x00]*$")]


class AccountDict(TypedDict):
    username: str
    may_create_games: bool
    has_password: bool


class TokenDict(TypedDict):
    key: str
    created: datetime
    expires: datetime | None
    current: Annotated[bool, Field(description="Whether this request was made with the token.")]


class NewTokenDict(TokenDict):
    token: Annotated[str, Field(description="The secret, which only this response contains.")]
    username: str


class LinkDict(TypedDict):
    url: str
    code: Annotated[str, Field(description="The secret part of the URL. Only this response has it, and it works once.")]
    expires: datetime


class Credentials(Schema):
    username: Name
    password: Password


class OneTimeCodeRequest(Schema):
    code: Name


class PasswordChange(Schema):
    password: Password
    old_password: Password = ""
    """Required if the account has a password."""


class TokenRequest(Schema):
    days: int | None = Field(None, ge=1, le=36_500)
    """The token's lifetime. By default it is valid until revoked."""


@extend_schema(tags=["Accounts"])
class SignInViewSet(BaseViewSet):
    authentication_classes = []
    permission_classes = []
    throttle_classes = [SignInThrottle]

    @extend_schema(operation_id="sign_in", responses={201: NewTokenDict})
    @validate_request(body=Credentials)
    def create(self, request: Request, body: Credentials) -> Response:
        """Exchange a username and a password for a token, which lasts 30 days."""
        if (user := authenticate_password(request._request, body.username, body.password)) is None:
            raise AuthenticationFailed("the username or the password is wrong")
        return Response(serialize_new_token(user, *create_session(user)), 201)

    @extend_schema(operation_id="sign_in_by_link", responses={201: NewTokenDict})
    @action(["post"], detail=False, url_path="link")
    @validate_request(body=OneTimeCodeRequest)
    def redeem_link(self, request: Request, body: OneTimeCodeRequest) -> Response:
        """Exchange the code of a one-time sign-in link for a token, which lasts 30 days."""
        user = redeem_sign_in_link(body.code)
        return Response(serialize_new_token(user, *create_session(user)), 201)


@extend_schema(tags=["Accounts"])
class SignInLinkViewSet(BaseViewSet):
    throttle_classes = [SignInThrottle]

    @extend_schema(operation_id="make_sign_in_link", responses={201: LinkDict})
    def create(self, request: Request) -> Response:
        """Create a link that signs the caller in once, within an hour, for example on another device."""
        link, code = create_sign_in_link(self.user)
        url = request.build_absolute_uri(build_console_sign_in_path(code))
        return Response(LinkDict(url=url, code=code, expires=link.expires), 201)


@extend_schema(tags=["Accounts"])
class AccountViewSet(BaseViewSet):
    @extend_schema(operation_id="read_account", responses=AccountDict)
    def retrieve(self, request: Request) -> Response:
        """Read the caller's account."""
        account = AccountDict(
            username=self.user.username,
            may_create_games=can_create_games(self.user),
            has_password=self.user.has_usable_password(),
        )
        return Response(account)

    @extend_schema(operation_id="set_password", responses={204: None})
    @action(["put"], detail=False, url_path="password", throttle_classes=[SignInThrottle])
    @validate_request(body=PasswordChange)
    def set_password(self, request: Request, body: PasswordChange) -> Response:
        """Set the caller's password. This ends the caller's other sessions and unused sign-in links.

        The token of this request stays valid, as do those from `POST tokens/` and the command line.
        """
        user = self.user
        if user.has_usable_password() and not authenticate_password(request._request, user.username, body.old_password):
            raise ValidationError([ValidationIssue(("old_password",), "is wrong")])
        change_password(user, body.password, _get_current_digest(request))
        return Response(status=204)


@extend_schema(tags=["Accounts"])
class TokenViewSet(BaseViewSet):
    def get_queryset(self) -> QuerySet[Any]:
        tokens: QuerySet[Any] = filter_active_tokens(self.user).annotate(key=Left("digest", DIGEST_PREFIX_LENGTH))
        return tokens

    @extend_schema(operation_id="list_tokens", responses=TokenDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, query: PageQuery) -> Response:
        """List the caller's tokens, without their secrets."""
        tokens, current_digest = self.paginate_queryset(self.get_queryset()), _get_current_digest(request)
        return self.get_paginated_response([_serialize_token(token, current_digest) for token in tokens])

    @extend_schema(operation_id="make_token", responses={201: NewTokenDict})
    @validate_request(body=TokenRequest)
    def create(self, request: Request, body: TokenRequest) -> Response:
        """Create a token for a program. A password change does not revoke it."""
        token, secret = create_token(self.user, timedelta(days=body.days) if body.days else None)
        return Response(serialize_new_token(self.user, token, secret), 201)

    @extend_schema(operation_id="revoke_token", responses={204: None})
    def destroy(self, request: Request, key: str) -> Response:
        """Revoke a token. The key `current` means that of this request, and so signs out."""
        digest_prefix = _get_current_digest(request)[:DIGEST_PREFIX_LENGTH] if key == CURRENT_TOKEN_KEY else key
        get_first_or_404(self.get_queryset().filter(key=digest_prefix), "token", key).delete()
        return Response(status=204)


def build_console_sign_in_path(code: str) -> str:
    """Return the console's path with `code` in the URL fragment, which browsers send to no server or log."""
    return f"/#sign-in={code}"


def serialize_new_token(user: User, token: AuthToken, secret: str) -> NewTokenDict:
    return {**_serialize_token(token, current_digest=""), "token": secret, "username": user.username}


def _serialize_token(token: AuthToken, current_digest: str) -> TokenDict:
    return {
        "key": token.digest[:DIGEST_PREFIX_LENGTH],
        "created": token.created,
        "expires": token.expiry,
        "current": token.digest == current_digest,
    }


def _get_current_digest(request: Request) -> str:
    token: AuthToken = request.auth
    return str(token.digest)
