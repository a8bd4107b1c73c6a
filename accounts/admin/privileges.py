"""Queries for the permissions, groups and accounts that lie within an editor's own privileges."""

from django.contrib.auth.models import Group, Permission, User
from django.db.models import Q, QuerySet

from accounts.models import GameMaster


def get_grantable_permissions(editor: User) -> QuerySet[Permission]:
    permissions = Permission.objects.select_related("content_type")
    if editor.is_superuser:
        return permissions
    return permissions.filter(pk__in=Permission.objects.filter(Q(user=editor) | Q(group__user=editor)))


def get_manageable_groups(editor: User) -> QuerySet[Group]:
    """Return the groups that have no permission that `editor` lacks."""
    return Group.objects.exclude(permissions__in=_get_missing_permissions(editor))


def get_manageable_users(editor: User) -> QuerySet[User]:
    """Return the accounts, active or not, that have no permission or game master role that `editor` lacks."""
    if editor.is_superuser:
        return User.objects.all()
    missing_permissions = _get_missing_permissions(editor)
    missing_roles = GameMaster.objects.exclude(game__in=editor.game_master_roles.exclude(game=None).values("game"))
    if editor.game_master_roles.filter(game=None).exists():
        missing_roles = missing_roles.exclude(game=None)
    return (
        User.objects.filter(is_superuser=False)
        .exclude(user_permissions__in=missing_permissions)
        .exclude(groups__permissions__in=missing_permissions)
        .exclude(game_master_roles__in=missing_roles)
    )


def _get_missing_permissions(editor: User) -> QuerySet[Permission]:
    return Permission.objects.exclude(pk__in=get_grantable_permissions(editor))
