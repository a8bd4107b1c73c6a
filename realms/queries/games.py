"""Finding games, realms and rulesets."""

from typing import TypeVar

from django.db.models import QuerySet

from realms.models import Game, Realm, RulesetVersion
from realmwar.core.errors import NotFoundError, format_unknown_name
from realmwar.core.schema import is_valid_key

GameOrRealmT = TypeVar("GameOrRealmT", Game, Realm)


def get_game_by_key(key: str) -> Game:
    """For operators only: the `NotFoundError` suggests the keys of other games."""
    return _get_row_by_key(Game.objects.all(), "game", key)


def get_realm_by_key(game: Game, key: str) -> Realm:
    return _get_row_by_key(game.realms.all(), "realm", key)


def _get_row_by_key(rows: QuerySet[GameOrRealmT], model_label: str, key: str) -> GameOrRealmT:
    row = rows.filter(key=key).first() if is_valid_key(key) else None
    if row is None:
        raise NotFoundError(format_unknown_name(model_label, key, rows.values_list("key", flat=True)))
    return row


def get_latest_ruleset_version(game: Game) -> RulesetVersion:
    return game.rulesets.latest("number")
