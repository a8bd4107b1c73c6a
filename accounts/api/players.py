"""A game's players, and the invitations by which they join."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.db.models import F, QuerySet
from django.db.models.functions import Left
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.actions.sessions import join_with_new_account
from accounts.actions.sign_in import INVITATION_LIFETIME_DAYS, accept_invitation, create_invitation
from accounts.actions.users import remove_player
from accounts.api.access import (
    GameAccess,
    Role,
    filter_visible_invitations,
    filter_visible_players,
    get_referenced_realm,
)
from accounts.api.permissions import IsRulerOrMaster
from accounts.api.users import DIGEST_PREFIX_LENGTH, Credentials, NewTokenDict, OneTimeCodeRequest, serialize_new_token
from accounts.api.viewsets import GameScopedViewSet
from accounts.models import Invitation, Player
from common.api.pagination import PageQuery
from common.api.throttling import SignInThrottle
from common.api.validation import validate_request
from common.api.views import BaseViewSet, get_first_or_404
from realms.api.games import GameDict, serialize_game
from realmwar.core.errors import ForbiddenError, ValidationError, ValidationIssue
from realmwar.core.schema import Key, Name, Schema


class MembershipDict(TypedDict):
    realm: str
    role: Literal["ruler", "captain"]
    captain: Annotated[str | None, Field(description="For a captain, the value of `captain` in their units.")]


class PlayerDict(MembershipDict):
    username: str


class InvitationDict(MembershipDict):
    key: str
    author: str
    expires: datetime


class NewInvitationDict(InvitationDict):
    url: str
    code: str
    """The secret part of the URL. Only this response has it, and it works once."""


class InvitationAcceptanceDict(NewTokenDict):
    game: GameDict


class InvitationRequest(Schema):
    realm: Key | None = None
    """By default the caller's."""
    captain: Name = ""
    """Invites a captain, who commands the units whose `captain` is this name. Without it, invites a ruler."""
    days: int = Field(INVITATION_LIFETIME_DAYS, ge=1, le=365)


class JoinRequest(Credentials, OneTimeCodeRequest):
    pass


@extend_schema(tags=["Players"])
class PlayerViewSet(GameScopedViewSet):
    lookup_field = "username"
    cursor_fields = {"username": str}

    @extend_schema(operation_id="list_players", responses=PlayerDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, game: str, query: PageQuery) -> Response:
        """List the players of the caller's realm, or all for a game master."""
        players = filter_visible_players(self.access).select_related("realm").annotate(username=F("user__username"))
        return self.get_paginated_response([_serialize_player(player) for player in self.paginate_queryset(players)])

    @extend_schema(operation_id="remove_player", responses={204: None})
    def destroy(self, request: Request, game: str, username: str) -> Response:
        """Remove a player from the game. Their realm and its orders stay.

        Anyone may leave, a ruler may remove the realm's captains, and a game master anyone.
        """
        players = filter_visible_players(self.access).filter(user__username=username)
        player = get_first_or_404(players, "player", username)
        if player.user_id != self.user.pk:
            self.access.require_role(Role.RULER | Role.MASTER if player.captain else Role.MASTER)
        remove_player(player, self.access.actor)
        return Response(status=204)


@extend_schema(tags=["Players"])
class InvitationViewSet(GameScopedViewSet):
    permission_classes = [IsRulerOrMaster]

    def get_queryset(self) -> QuerySet[Any]:
        invitations = filter_visible_invitations(self.access).select_related("realm")
        return invitations.annotate(key=Left("digest", DIGEST_PREFIX_LENGTH))

    @extend_schema(operation_id="list_invitations", responses=InvitationDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, game: str, query: PageQuery) -> Response:
        """List the open invitations, without their secrets."""
        invitations = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response([_serialize_invitation(invitation) for invitation in invitations])

    @extend_schema(operation_id="invite", responses={201: NewInvitationDict})
    @validate_request(body=InvitationRequest)
    def create(self, request: Request, game: str, body: InvitationRequest) -> Response:
        """Create a link by which one person can join. A ruler can invite only captains, and only to their own realm."""
        access = self.access
        realm = get_referenced_realm(access.game, body.realm, ("realm",)) if body.realm else access.realm
        if realm is None:
            raise ValidationError([ValidationIssue(("realm",), "is required")])
        if not access.is_master and (realm != access.realm or not body.captain):
            raise ForbiddenError("a ruler can invite only captains, and only to their own realm")
        invitation, code = create_invitation(realm, access.actor, body.captain, body.days)
        url = request.build_absolute_uri(reverse("join", args=[code]))
        return Response(NewInvitationDict(**_serialize_invitation(invitation), code=code, url=url), 201)

    @extend_schema(operation_id="revoke_invitation", responses={204: None})
    def destroy(self, request: Request, game: str, key: str) -> Response:
        """Revoke an invitation."""
        get_first_or_404(self.get_queryset().filter(key=key), "invitation", key).delete()
        return Response(status=204)


@extend_schema(tags=["Players"])
class InvitationAcceptanceViewSet(BaseViewSet):
    throttle_classes = [SignInThrottle]

    @extend_schema(operation_id="accept_invitation", responses=GameDict)
    @action(["post"], detail=False, url_path="accept")
    @validate_request(body=OneTimeCodeRequest)
    def accept_as_caller(self, request: Request, body: OneTimeCodeRequest) -> Response:
        """Accept an invitation with the caller's account."""
        return Response(serialize_game(GameAccess.from_player(self.user, accept_invitation(body.code, self.user))))

    @extend_schema(operation_id="join", responses={201: InvitationAcceptanceDict})
    @action(["post"], detail=False, url_path="join", authentication_classes=[], permission_classes=[])
    @validate_request(body=JoinRequest)
    def accept_as_new_user(self, request: Request, body: JoinRequest) -> Response:
        """Accept an invitation with a new account, and get a token."""
        player, token, secret = join_with_new_account(body.code, body.username, body.password)
        game = serialize_game(GameAccess.from_player(player.user, player))
        return Response(InvitationAcceptanceDict(**serialize_new_token(player.user, token, secret), game=game), 201)


def _serialize_membership(row: Player | Invitation) -> MembershipDict:
    return {"realm": row.realm.key, "role": "captain" if row.captain else "ruler", "captain": row.captain or None}


def _serialize_player(player: Any) -> PlayerDict:
    """`player` must be annotated with `username`."""
    return {"username": player.username, **_serialize_membership(player)}


def _serialize_invitation(invitation: Invitation) -> InvitationDict:
    return {
        **_serialize_membership(invitation),
        "key": invitation.digest[:DIGEST_PREFIX_LENGTH],
        "author": invitation.author,
        "expires": invitation.expires,
    }
