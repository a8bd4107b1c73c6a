"""Session tokens, and their revocation when a password changes.

Django invalidates the admin's own cookie sessions, which hold an HMAC of the password hash.
"""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed

from accounts.actions.sign_in import accept_invitation, build_user_with_password, set_validated_password
from accounts.actions.users import SESSION_LIFETIME, create_token
from accounts.models import AdminLink, Player, SessionToken, SignInLink
from accounts.queries import get_invitation_by_code

_PASSWORD_CHANGED = "_realmwar_password_changed"


def create_session(user: User) -> tuple[AuthToken, str]:
    """Return the token's row and secret. Fails if the password has changed since `user` was authenticated."""
    with transaction.atomic():
        if not User.objects.select_for_update(no_key=True).filter(pk=user.pk, password=user.password).exists():
            raise AuthenticationFailed("the password changed during sign-in; sign in again")
        token, secret = create_token(user, SESSION_LIFETIME)
        SessionToken.objects.create(token=token)
        return token, secret


def join_with_new_account(code: str, username: str, password: str) -> tuple[Player, AuthToken, str]:
    """Create an account, accept the invitation `code` with it, and return its player and a session's row and secret."""
    get_invitation_by_code(code)  # An invalid code is rejected before the password is hashed.
    user = build_user_with_password(username, password)
    with transaction.atomic():
        return accept_invitation(code, user), *create_session(user)


def change_password(user: User, password: str, current_digest: str) -> None:
    """Validate and store `password`, and revoke all sessions except that of the token `current_digest`."""
    password_hash = set_validated_password(user, password).password
    with transaction.atomic():
        # `save()` would send the signal that revokes the current session too.
        User.objects.filter(pk=user.pk).update(password=password_hash)
        revoke_sessions(user, current_digest)


def revoke_sessions(user: User, retained_digest: str = "") -> None:
    """Delete the session tokens and unused sign-in links of `user`. Tokens created for programs remain valid."""
    SignInLink.objects.filter(user=user).delete()
    AdminLink.objects.filter(user=user).delete()
    AuthToken.objects.filter(user=user, session__isnull=False).exclude(digest=retained_digest).delete()


def detect_password_change(instance: User, using: str, update_fields: Collection[str] | None, **_: Any) -> None:
    """Receive `pre_save`, and record on `instance` whether the save replaces or disables the stored password."""
    if instance.pk is None or (update_fields is not None and "password" not in update_fields):
        return
    # `check_password()` saves a rehash of the same password in this way, with the raw password cleared.
    is_rehash = update_fields is not None and instance.has_usable_password() and vars(instance).get("_password") is None
    outdated_rows = User.objects.using(using).filter(pk=instance.pk).exclude(password=instance.password)
    vars(instance)[_PASSWORD_CHANGED] = not is_rehash and outdated_rows.exists()


def revoke_sessions_after_password_change(instance: User, **_: Any) -> None:
    """Receive `post_save`. From the UPDATE on, `create_session` rejects the old password, so no session is missed."""
    if vars(instance).pop(_PASSWORD_CHANGED, False):
        revoke_sessions(instance)
