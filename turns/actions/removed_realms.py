"""Archiving the realms that a game master removes, and restoring them in a rollback. The game must be locked."""

from collections.abc import Collection

from accounts.models import Player
from common.bulk import delete_rows
from realms.models import Game, Realm
from turns.actions.packed_rows import restore_packed_rows
from turns.models import FormerPlayer, RemovedRealm
from turns.queries.packed_rows import filter_game_rows, pack_rows
from turns.retention_policy import REALM_HISTORY_FILTERS


def archive_realms(game: Game, keys: Collection[str]) -> None:
    """Store the history and the players of the realms with `keys`. Call it before those realms are deleted."""
    for realm in game.realms.filter(key__in=keys):
        packed_rows = pack_rows(
            [
                filter_game_rows(model, game).filter(build_condition(realm.pk))
                for model, build_condition in REALM_HISTORY_FILTERS.items()
            ]
        )
        removed_realm = game.removed_realms.create(
            key=realm.key, former_id=realm.pk, turn=game.open_turn, rows=packed_rows
        )
        FormerPlayer.objects.bulk_create(
            FormerPlayer(realm=removed_realm, user_id=player.user_id, captain=player.captain)
            for player in realm.players.all()
        )


def restore_removed_realms(game: Game, turn: int, keys: Collection[str]) -> list[RemovedRealm]:
    """Insert blank rows, with their former ids, for the realms with `keys` removed since `turn` was sealed.

    A later realm with the same key is a different realm, and is deleted.
    """
    removed_realms = game.removed_realms.filter(turn__gt=turn, key__in=keys).order_by("-pk")
    realms_by_key = {removed_realm.key: removed_realm for removed_realm in removed_realms}
    delete_rows(Realm, list(game.realms.filter(key__in=realms_by_key).values_list("pk", flat=True)))
    Realm.objects.bulk_create(
        Realm(pk=removed_realm.former_id, game=game, key=key) for key, removed_realm in realms_by_key.items()
    )
    for removed_realm in realms_by_key.values():
        restore_packed_rows(game, bytes(removed_realm.rows))
    return list(realms_by_key.values())


def restore_former_players(game: Game, restored_realms: list[RemovedRealm]) -> None:
    """Recreate the players of `restored_realms`. A user who has since joined another realm keeps the later role."""
    former_players = FormerPlayer.objects.filter(realm__in=restored_realms).order_by("-pk")
    Player.objects.bulk_create(
        [
            Player(game=game, realm_id=realm_id, user_id=user_id, captain=captain)
            for realm_id, user_id, captain in former_players.values_list("realm__former_id", "user", "captain")
        ],
        ignore_conflicts=True,
    )
