"""Invitations, one-time sign-in links and passwords."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError as DjangoValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.actions.users import add_player, build_user, mark_self_registered
from accounts.models import Invitation, OneTimeCode, Player, SignInLink
from accounts.queries import INVALID_CODE_MESSAGE, get_invitation_by_code, get_one_time_code, hash_secret_code
from realms.actions.locking import lock_game
from realms.actions.storage_quota import charge_storage
from realms.models import Realm
from realmwar.core.errors import ConflictError, NotFoundError, ValidationError, ValidationIssue, format_value
from realmwar.core.schema import validate_name

INVITATION_LIFETIME_DAYS = 14
SIGN_IN_LINK_LIFETIME = timedelta(hours=1)
MAX_INVITATIONS = 100
INVITATION_BYTES = 2048
"""The storage charged for an invitation, including the account and the events of the player who accepts it."""
_CODE_BYTES = 24


def create_invitation(
    realm: Realm, actor: str, captain: str = "", days: int = INVITATION_LIFETIME_DAYS
) -> tuple[Invitation, str]:
    """Invite a ruler of `realm` or, if `captain` is set, that captain. Return the row and its code.

    Only the hash of the code is stored.
    """
    with lock_game(realm.game_id) as game:
        charge_storage(game, INVITATION_BYTES)
        realm.invitations.filter(expires__lt=timezone.now()).delete()
        if realm.invitations.count() >= MAX_INVITATIONS:
            message = f"{realm} has {MAX_INVITATIONS} open invitations, which is the limit"
            raise ConflictError(message, "too_many_invitations")
        code, expires = secrets.token_hex(_CODE_BYTES), timezone.now() + timedelta(days=days)
        invitation = realm.invitations.create(
            digest=hash_secret_code(code), expires=expires, captain=validate_name(captain), author=actor
        )
        return invitation, code


def accept_invitation(code: str, user: User) -> Player:
    """Add `user`, who may be unsaved, as a player. After an error, no account is created and `code` is still valid."""
    with transaction.atomic():
        invitation = get_invitation_by_code(code)
        _consume_code(invitation)
        try:
            if user.pk is None:
                user.save()
                mark_self_registered(user)
        except IntegrityError:
            raise ConflictError(f"the username {format_value(user.username)} is taken", "username_taken") from None
        return add_player(invitation.realm, user, invitation.captain, user.username)


def build_user_with_password(username: str, password: str) -> User:
    """Return an unsaved user."""
    return set_validated_password(build_user(username), password)


def set_validated_password(user: User, password: str) -> User:
    try:
        validate_password(password, user)
    except DjangoValidationError as error:
        raise ValidationError([ValidationIssue(("password",), message) for message in error.messages]) from None
    user.set_password(password)
    return user


def create_sign_in_link(user: User, lifetime: timedelta = SIGN_IN_LINK_LIFETIME) -> tuple[SignInLink, str]:
    """Return the link's row and its code, which can be exchanged once for a token."""
    SignInLink.objects.filter(expires__lt=timezone.now()).delete()
    code = secrets.token_hex(_CODE_BYTES)
    return SignInLink.objects.create(user=user, digest=hash_secret_code(code), expires=timezone.now() + lifetime), code


def redeem_sign_in_link(code: str) -> User:
    link = get_one_time_code(SignInLink.objects.filter(user__is_active=True).select_related("user"), code)
    _consume_code(link)
    return link.user


def _consume_code(one_time_code: OneTimeCode) -> None:
    """Delete the row. Of two concurrent requests only one deletes it, and the other raises `NotFoundError`."""
    if not one_time_code.delete()[0]:
        raise NotFoundError(INVALID_CODE_MESSAGE)
