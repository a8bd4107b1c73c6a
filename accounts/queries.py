"""Looking up one-time codes and invitations."""

import hashlib
from typing import TypeVar

from django.contrib.auth.models import Permission, User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import Invitation, OneTimeCode
from realmwar.core.errors import NotFoundError

INVALID_CODE_MESSAGE = "this link is mistyped, has been used, or has expired; ask for a new one"

OneTimeCodeT = TypeVar("OneTimeCodeT", bound=OneTimeCode)


def hash_secret_code(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


def get_one_time_code(queryset: QuerySet[OneTimeCodeT], code: str) -> OneTimeCodeT:
    row = queryset.filter(digest=hash_secret_code(code), expires__gt=timezone.now()).first()
    if row is None:
        raise NotFoundError(INVALID_CODE_MESSAGE)
    return row


def filter_authorized_invitations() -> QuerySet[Invitation]:
    """Return the invitations whose authors may still invite, so that a removed user cannot rejoin with an old one."""
    add_player_permissions = Permission.objects.filter(content_type__app_label="accounts", codename="add_player")
    may_invite = (
        Q(is_staff=True, user_permissions__in=add_player_permissions)
        | Q(is_staff=True, groups__permissions__in=add_player_permissions)
        | Q(is_superuser=True)
        | Q(game_master_roles__game=OuterRef("realm__game"))
        | Q(players__realm=OuterRef("realm"), players__captain="")
    )
    return Invitation.objects.filter(
        Exists(User.objects.filter(may_invite, username=OuterRef("author"), is_active=True))
    )


def get_invitation_by_code(code: str) -> Invitation:
    return get_one_time_code(filter_authorized_invitations().select_related("realm__game"), code)
