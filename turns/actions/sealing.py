"""Sealing a turn. Orders submitted after it apply to the next turn."""

import logging

from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Game
from realms.queries.games import get_latest_ruleset_version
from realmwar.core.errors import ConflictError
from turns.actions.leases import reset_attempts
from turns.actions.schedules import extend_deadline_if_late, schedule_next_deadline
from turns.models import OrderSnapshot, Schedule, Turn
from turns.queries.packed_rows import filter_rows_since_turn, pack_rows
from turns.queries.schedules import find_schedule, is_turn_due
from turns.retention_policy import ORDER_MODEL_FILTERS

logger = logging.getLogger(__name__)


def seal_turn(game: Game, expected_turn: int | None = None, actor: str = "") -> Turn:
    """Return the turn that is already sealed, or else seal the open turn and return it.

    With `expected_turn`, return the turn of that number, which may be done. A repeated request therefore seals once.
    """
    with lock_game(game.pk) as game:
        next_number = game.resolved_turn + 1
        number = next_number if expected_turn is None else expected_turn
        if not 1 <= number <= next_number:
            raise ConflictError(f"the next turn of {game.key} is {next_number}, not {number}", "wrong_turn")
        if number < game.open_turn:
            return game.turns.get(number=number)
        return _seal_open_turn(game, find_schedule(game.pk), actor)


def seal_or_retry_turn(game: Game, expected_turn: int | None = None, actor: str = "") -> Turn:
    """Call `seal_turn`, and reset the attempts of the turn if it is sealed and has failed or stopped."""
    turn = seal_turn(game, expected_turn, actor)
    if turn.state == Turn.State.SEALED and (turn.stopped or turn.failures):
        reset_attempts(turn)
    return turn


def seal_turn_if_due(game_id: int) -> Turn | None:
    """Seal and return the open turn if it is due.

    Sealing advances the deadline and clears readiness, so only one of two concurrent sweeps finds the turn due.
    """
    with lock_game(game_id) as game:
        if game.is_sealed or (schedule := find_schedule(game_id)) is None:
            return None
        extend_deadline_if_late(game, schedule)
        return _seal_open_turn(game, schedule) if is_turn_due(game, schedule) else None


def _seal_open_turn(game: Game, schedule: Schedule | None, actor: str = "") -> Turn:
    turn = game.turns.create(
        number=game.open_turn, ruleset=get_latest_ruleset_version(game), lease_until=Turn.compute_lease_expiry()
    )
    if packed_orders := pack_rows(filter_rows_since_turn(game, ORDER_MODEL_FILTERS, turn.number)):
        OrderSnapshot.objects.create(turn=turn, rows=packed_orders)
    game.open_turn += 1
    game.save(update_fields=["open_turn"])
    if schedule:
        # A manual deadline applies to one turn.
        schedule.manual_deadline = None
    schedule_next_deadline(game, schedule)
    record_events(game, [PendingEvent("turn_sealed", {"open_turn": game.open_turn})], actor=actor, turn=turn.number)
    logger.info("Sealed %s", turn)
    return turn
