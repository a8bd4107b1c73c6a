"""The lock on a game's row, under which every change to that game is made."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from realms.models import Game
from realmwar.core.errors import ConflictError, NotFoundError


@contextmanager
def lock_game(game_id: int, expected_turn: int | None = None) -> Iterator[Game]:
    """Open a transaction, lock the game's row, and yield that row.

    Raise ConflictError if `expected_turn` is given and is not the open turn. On SQLite, beginning the transaction takes
    the lock.
    """
    with transaction.atomic():
        # With `no_key`, inserts of rows that only reference the game, such as a turn's batches, are not blocked.
        game = Game.objects.select_for_update(no_key=True).filter(pk=game_id).first()
        if game is None:
            raise NotFoundError("the game has been deleted")
        require_open_turn(game, expected_turn)
        yield game


@contextmanager
def lock_game_between_turns(game_id: int) -> Iterator[Game]:
    """Lock the game for a change to its world. Raise ConflictError while a turn is being resolved."""
    with lock_game(game_id) as game:
        if game.is_sealed:
            raise ConflictError(f"turn {game.open_turn - 1} is being resolved; try again after it", "turn_sealed")
        yield game


def require_open_turn(game: Game, expected_turn: int | None) -> None:
    """Raise ConflictError unless `expected_turn` is None or the open turn of `game`."""
    if expected_turn not in (None, game.open_turn):
        raise ConflictError(f"orders now count for turn {game.open_turn}, not {expected_turn}", "wrong_turn")
