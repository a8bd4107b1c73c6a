"""Games and their rules."""

import orjson
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.access import GameAccess, Role, RoleLabel, filter_visible_games
from accounts.api.permissions import CanCreateGames, IsNotActingForRealm
from accounts.api.viewsets import GameScopedViewSet
from common.api.pagination import PageQuery
from common.api.schemas import EncodedJSONObject, TurnNumber
from common.api.validation import validate_request
from common.api.views import BaseViewSet, get_first_or_404
from realms.models import Game
from realms.queries.events import get_latest_cursor
from realms.queries.games import get_latest_ruleset_version
from realmwar.core.schema import Key, Schema
from turns.actions.games import create_game
from turns.api.worlds import MAX_WORLD_BYTES, PostedWorld, parse_posted_world


class GameDict(TypedDict):
    key: str
    name: str
    open_turn: int
    """The turn that orders given now count for."""
    resolved_turn: int
    """The last turn whose results are stored; 0 before the first."""
    sealed: bool
    """Whether a turn is being resolved."""
    feed_start: int
    """A value of the feed's `after` that skips old events and misses no future one."""
    role: RoleLabel
    """The caller's role."""
    realm: str | None
    """The caller's realm; null for a game master."""
    captain: str | None
    """The name under which the caller commands units, if a captain."""


class RulesDict(TypedDict):
    version: int
    first_turn: int
    """The first turn that could use this version."""
    note: str
    rules: EncodedJSONObject
    """Every value, in the structure of `rules` in a world file."""


class NewGame(Schema):
    key: Key
    world: PostedWorld
    seed: int | None = None
    """Fixes the random numbers, for tests. Whoever knows it can predict every battle, so omit it in real games."""


class RulesQuery(Schema):
    version: TurnNumber | None = None
    """By default the latest, which the open turn will use."""


class GameListViewSet(BaseViewSet):
    action_permission_classes = {"create": [IsNotActingForRealm, CanCreateGames]}

    @extend_schema(operation_id="list_games", tags=["Games"], responses=GameDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, query: PageQuery) -> Response:
        """List the games in which the caller is a player or a game master."""
        user = self.user
        mastered_game_ids = set(user.game_master_roles.values_list("game", flat=True))
        players_by_game_id = {player.game_id: player for player in user.players.select_related("game", "realm")}

        def get_access(game: Game) -> GameAccess:
            if user.is_superuser or game.pk in mastered_game_ids or game.pk not in players_by_game_id:
                return GameAccess(user, game, Role.MASTER)
            return GameAccess.from_player(user, players_by_game_id[game.pk])

        games = self.paginate_queryset(filter_visible_games(user))
        return self.get_paginated_response([serialize_game(get_access(game)) for game in games])

    @extend_schema(operation_id="add_game", tags=["Worlds"], responses={201: GameDict})
    @validate_request(body=NewGame, max_body_bytes=MAX_WORLD_BYTES)
    def create(self, request: Request, body: NewGame) -> Response:
        """Create a game from a world file. The caller becomes its game master."""
        game = create_game(body.key, parse_posted_world(body.world), body.seed, self.user.username, master=self.user)
        return Response(serialize_game(GameAccess(self.user, game, Role.MASTER)), 201)


@extend_schema(tags=["Games"])
class GameDetailViewSet(GameScopedViewSet):
    @extend_schema(operation_id="read_game", responses=GameDict)
    def retrieve(self, request: Request, game: str) -> Response:
        """Read a game's turn numbers, and the caller's role in it."""
        return Response(serialize_game(self.access))

    @extend_schema(operation_id="read_rules", responses=RulesDict)
    @action(detail=False, url_path="rules")
    @validate_request(query=RulesQuery)
    def retrieve_rules(self, request: Request, game: str, query: RulesQuery) -> Response:
        """Read the rules: the attack and support tables, troop types and every other value."""
        if query.version:
            version = get_first_or_404(self.access.game.rulesets.filter(number=query.version), "version", query.version)
        else:
            version = get_latest_ruleset_version(self.access.game)
        rules = RulesDict(
            version=version.number,
            first_turn=version.first_turn,
            note=version.note,
            rules=orjson.Fragment(version.text),
        )
        return Response(rules)


def serialize_game(access: GameAccess) -> GameDict:
    game = access.game
    return {
        "key": game.key,
        "name": str(game),
        "open_turn": game.open_turn,
        "resolved_turn": game.resolved_turn,
        "sealed": game.is_sealed,
        "feed_start": get_latest_cursor(game, access.realm),
        "role": access.role_label,
        "realm": access.realm.key if access.realm else None,
        "captain": access.captain or None,
    }
