"""Permission classes. They rely on `BearerTokenAuthentication` to reject anonymous requests."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import BasePermission

from accounts.api.access import REALM_HEADER, Role, can_create_games, is_any_game_master
from realmwar.core.errors import ForbiddenError


class IsNotActingForRealm(BasePermission):
    """Outside a game, rejects a game master's request that has REALM_HEADER.

    A front end forwards its players' requests with that header, and they must not reach its own account or tokens.
    """

    code = ForbiddenError.code
    message = f"this is outside any game, so it cannot be done for a realm; leave out {REALM_HEADER}"

    def has_permission(self, request: Any, view: Any) -> bool:
        return not (REALM_HEADER in request.headers and is_any_game_master(request.user))


class IsAnyGameMaster(BasePermission):
    code = ForbiddenError.code
    message = "only a game master may do this"
    openapi_description = "For a game master."

    def has_permission(self, request: Any, view: Any) -> bool:
        return is_any_game_master(request.user)


class CanCreateGames(BasePermission):
    code = ForbiddenError.code
    message = "only a game master who may create games may do this"
    openapi_description = "For a game master who may create games."

    def has_permission(self, request: Any, view: Any) -> bool:
        return can_create_games(request.user)


class HasGameRole(BasePermission):
    """Requires one of `allowed_roles` in the game of a `GameScopedViewSet`. Without any role, the game is a 404."""

    allowed_roles = Role.ANY

    def has_permission(self, request: Any, view: Any) -> bool:
        view.access.require_role(self.allowed_roles)
        return True

    @property
    def openapi_description(self) -> str:
        return "" if self.allowed_roles is Role.ANY else f"For {self.allowed_roles.description}."

    @property
    def openapi_parameters(self) -> list[OpenApiParameter]:
        description = "Lets a game master act as this realm's ruler, fog included."
        header = OpenApiParameter(REALM_HEADER, str, OpenApiParameter.HEADER, description=description)
        return [] if self.allowed_roles is Role.MASTER else [header]


class IsPlayer(HasGameRole):
    allowed_roles = Role.PLAYER


class IsRuler(HasGameRole):
    allowed_roles = Role.RULER


class IsRulerOrMaster(HasGameRole):
    allowed_roles = Role.RULER | Role.MASTER


class IsMaster(HasGameRole):
    allowed_roles = Role.MASTER
