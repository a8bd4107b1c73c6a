"""The caller's role in a game, and one queryset filter per model for what that role may see.

An object that the caller may not see gets the same response as one that does not exist.
"""

import enum
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import unquote

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from knox.models import AuthToken

from accounts.models import GameMaster, Invitation, Player
from accounts.queries import filter_authorized_invitations
from battles.models import Battle
from diplomacy.models import Treaty
from diplomacy.queries import build_participant_condition
from realms.models import Game, Realm, Unit
from realms.queries.games import get_realm_by_key
from realmwar.core.errors import (
    ErrorPath,
    ForbiddenError,
    NotFoundError,
    ValidationError,
    ValidationIssue,
    format_value,
)

REALM_HEADER = "Realmwar-Realm"
_ADD_MASTER_ADVICE = "; to master one that you did not create, run `realmwar master add USERNAME --game GAME`"

RoleLabel = Literal["captain", "ruler", "master"]


class RealmRequiredError(ForbiddenError):
    code = "realm_required"

    def __init__(self) -> None:
        super().__init__(f"name the realm to act for, in the header {REALM_HEADER}")


class Role(enum.Flag):
    CAPTAIN = enum.auto()
    RULER = enum.auto()
    MASTER = enum.auto()
    PLAYER = CAPTAIN | RULER
    ANY = PLAYER | MASTER

    @property
    def description(self) -> str:
        return " or ".join("a game master" if role is Role.MASTER else f"a {str(role.name).lower()}" for role in self)


@dataclass(frozen=True)
class GameAccess:
    """The role in which a user makes a request to a game."""

    user: User
    game: Game
    role: Role
    realm: Realm | None = None
    """None for a game master. A game master who acts for a realm has that realm and the role RULER."""
    captain: str = ""

    @classmethod
    def from_player(cls, user: User, player: Player) -> "GameAccess":
        return cls(user, player.game, Role.CAPTAIN if player.captain else Role.RULER, player.realm, player.captain)

    @property
    def actor(self) -> str:
        return self.user.username

    @property
    def is_master(self) -> bool:
        return self.role is Role.MASTER

    @property
    def role_label(self) -> RoleLabel:
        return "master" if self.is_master else "captain" if self.captain else "ruler"

    @property
    def required_realm(self) -> Realm:
        if self.realm is None:
            raise RealmRequiredError
        return self.realm

    def require_role(self, allowed_roles: Role) -> None:
        if self.role not in allowed_roles:
            if self.is_master:
                raise RealmRequiredError
            raise ForbiddenError(f"only {allowed_roles.description} may do this")


def get_game_access(user: User, game_key: str, realm_header: str | None) -> GameAccess:
    """Return the role of `user` in a game, or raise NotFoundError if they have none.

    `realm_header` is the raw value of the request's REALM_HEADER, or None without one.
    """
    realm_key = unquote((realm_header or "").strip().encode("latin-1", "replace"))
    if user.is_superuser or GameMaster.objects.filter(user=user, game__key=game_key).exists():
        if (game := Game.objects.filter(key=game_key).first()) is None:
            raise NotFoundError(f"no such game: {format_value(game_key)}")
        if realm_header is None:
            return GameAccess(user, game, Role.MASTER)
        # An empty header is an unknown realm, so that a front end's bug cannot bypass the fog of war.
        return GameAccess(user, game, Role.RULER, get_realm_by_key(game, realm_key))
    player = Player.objects.filter(user=user, game__key=game_key).select_related("game", "realm").first()
    if player is None:
        advice = _ADD_MASTER_ADVICE if is_any_game_master(user) else ""
        raise NotFoundError(f"no such game: {format_value(game_key)}{advice}")
    if realm_key not in ("", player.realm.key):
        raise ForbiddenError("only a game master may act for another realm")
    return GameAccess.from_player(user, player)


def can_create_games(user: User) -> bool:
    return user.is_superuser or user.game_master_roles.filter(game=None).exists()


def is_any_game_master(user: User) -> bool:
    return user.is_superuser or user.game_master_roles.exists()


def get_referenced_realm(game: Game, key: str, field_path: ErrorPath) -> Realm:
    """Return the realm that a field of a request body names, or raise a ValidationError at `field_path`."""
    try:
        return get_realm_by_key(game, key)
    except NotFoundError as error:
        raise ValidationError([ValidationIssue(field_path, str(error))]) from None


def filter_active_tokens(user: User) -> QuerySet[Any]:
    tokens: QuerySet[Any] = AuthToken.objects.filter(user=user).exclude(expiry__lt=timezone.now())
    return tokens


def filter_visible_games(user: User) -> QuerySet[Game]:
    is_member = Q(pk__in=user.players.values("game")) | Q(
        pk__in=user.game_master_roles.exclude(game=None).values("game")
    )
    return Game.objects.all() if user.is_superuser else Game.objects.filter(is_member)


def filter_commanded_units(access: GameAccess) -> QuerySet[Unit]:
    units = access.realm.units.all() if access.realm else access.game.units.all()
    return units.filter(captain=access.captain) if access.captain else units


def filter_governed_realms(access: GameAccess) -> QuerySet[Realm]:
    return access.game.realms.filter(pk=access.realm.pk) if access.realm else access.game.realms.all()


def filter_visible_treaties(access: GameAccess) -> QuerySet[Treaty]:
    return access.game.treaties.filter(build_participant_condition(access.realm)).select_related("realm", "other")


def filter_visible_battles(access: GameAccess) -> QuerySet[Battle]:
    return access.game.battles.filter(witnesses__realm=access.realm) if access.realm else access.game.battles.all()


def filter_visible_players(access: GameAccess) -> QuerySet[Player]:
    return access.realm.players.all() if access.realm else access.game.players.all()


def filter_visible_invitations(access: GameAccess) -> QuerySet[Invitation]:
    """Return the open invitations. A ruler sees only those for captains of their realm."""
    invitations = filter_authorized_invitations().filter(realm__game=access.game, expires__gt=timezone.now())
    return invitations.filter(realm=access.realm).exclude(captain="") if access.realm else invitations
