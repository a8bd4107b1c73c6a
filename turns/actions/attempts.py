"""Attempts to resolve a sealed turn, whole or in batches. Any attempt may run twice, late or concurrently."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.utils import timezone

from common.bulk import read_transaction
from realms.actions.locking import lock_game
from realmwar.analysis.simulations import get_thread_count
from realmwar.core.serialization import deserialize_value, serialize_value
from realmwar.core.text import format_count
from realmwar.turns.resolution import PreBattleState, complete_turn, prepare_battles, resolve_region_batch
from realmwar.turns.waves import BatchResult
from realmwar.turns.world import TurnOrders
from turns.actions.leases import filter_sealed_turn, record_attempt, record_failure, record_progress
from turns.actions.schedules import adjust_deadline_after_turn
from turns.actions.storing import store_turn
from turns.models import Batch, Checkpoint, Turn
from turns.queries.world import LoadedWorld, load_game_world, load_turn_orders
from turns.stopwatch import Stopwatch

logger = logging.getLogger(__name__)


class TurnFailedError(Exception):
    """An attempt failed and changed nothing. The turn stays sealed and can be retried."""


def resolve_sealed_turn(turn_id: int) -> list[int] | None:
    """Resolve and store the turn, and return None. If it is fanned out, return the missing batch numbers instead."""
    with _record_failures(turn_id) as sealed_turn:
        if sealed_turn is None or sealed_turn.stopped:
            return None
        record_attempt(sealed_turn)
        if checkpoint := Checkpoint.objects.filter(turn=turn_id).defer("pre_battle_state").first():
            return _list_missing_batches(checkpoint)
        stopwatch = Stopwatch()
        if not (inputs := _load_attempt_inputs(turn_id)):
            return None
        turn, loaded, orders = inputs
        stopwatch.record_lap("load")
        logger.debug("Loaded %s", turn)
        pre_battle_state = prepare_battles(loaded.world, orders, bytes(turn.game.secret), turn.number)
        if 0 < settings.FAN_OUT_UNITS <= len(pre_battle_state.world.units):
            return _create_checkpoint(turn, pre_battle_state, stopwatch)
        _complete_and_store_turn(
            turn,
            loaded,
            orders,
            pre_battle_state,
            [resolve_region_batch(pre_battle_state, threads=get_thread_count())],
            stopwatch,
        )
        return None


def resolve_stored_batch(turn_id: int, batch_number: int) -> bool:
    """Resolve and store one batch of a fanned-out turn. Return whether all batches are now stored."""
    with _record_failures(turn_id) as turn:
        checkpoint = Checkpoint.objects.filter(turn=turn_id).first()
        if turn is None or checkpoint is None:
            return False
        if batch_number not in (missing_batches := _list_missing_batches(checkpoint)):
            return not missing_batches
        serialized_result = serialize_value(
            resolve_region_batch(
                deserialize_value(PreBattleState, bytes(checkpoint.pre_battle_state)),
                batch_number,
                checkpoint.batch_count,
                get_thread_count(),
            )
        )
        # The lock ensures that the later of two concurrent batches sees the row of the earlier one.
        with lock_game(turn.game_id):
            if not record_progress(turn_id):
                return False
            Batch.objects.bulk_create(
                [Batch(checkpoint=checkpoint, number=batch_number, result=serialized_result)], ignore_conflicts=True
            )
            logger.info("Fought batch %d of %d in %s", batch_number + 1, checkpoint.batch_count, turn)
            return not _list_missing_batches(checkpoint)


def finalize_turn(turn_id: int) -> None:
    """Store a fanned-out turn, if all its batches are stored."""
    with _record_failures(turn_id):
        with read_transaction():
            checkpoint = Checkpoint.objects.filter(turn=turn_id).first()
            if checkpoint is None or _list_missing_batches(checkpoint):
                return
            stopwatch = Stopwatch(checkpoint.seconds)
            stopwatch.add_duration("resolve", (timezone.now() - checkpoint.created).total_seconds())
            batch_results = [
                deserialize_value(BatchResult, bytes(batch.result)) for batch in checkpoint.batches.order_by("number")
            ]
            inputs = _load_attempt_inputs(turn_id)
        stopwatch.record_lap("load")
        if inputs:
            _complete_and_store_turn(
                *inputs, deserialize_value(PreBattleState, bytes(checkpoint.pre_battle_state)), batch_results, stopwatch
            )


def _load_attempt_inputs(turn_id: int) -> tuple[Turn, LoadedWorld, TurnOrders] | None:
    """Return None if the turn is no longer sealed."""
    with read_transaction():
        turn = filter_sealed_turn(turn_id).select_related("game", "ruleset").first()
        if turn is None:
            return None
        loaded = load_game_world(turn.game, turn.ruleset)
        return turn, loaded, load_turn_orders(turn.game, turn.number, loaded.ids)


def _create_checkpoint(turn: Turn, pre_battle_state: PreBattleState, stopwatch: Stopwatch) -> list[int] | None:
    """Return the missing batch numbers, or None if `turn` is no longer sealed."""
    defaults = {
        "pre_battle_state": serialize_value(pre_battle_state),
        "batch_count": -(-len(pre_battle_state.world.units) // settings.BATCH_UNITS),
        "seconds": stopwatch.record_lap("resolve"),
    }
    with lock_game(turn.game_id):
        if not filter_sealed_turn(turn.pk).exists():
            return None
        return _list_missing_batches(
            Checkpoint.objects.defer("pre_battle_state").get_or_create(turn=turn, defaults=defaults)[0]
        )


def _list_missing_batches(checkpoint: Checkpoint) -> list[int]:
    return sorted(set(range(checkpoint.batch_count)) - set(checkpoint.batches.values_list("number", flat=True)))


def _complete_and_store_turn(
    turn: Turn,
    loaded: LoadedWorld,
    orders: TurnOrders,
    pre_battle_state: PreBattleState,
    batch_results: list[BatchResult],
    stopwatch: Stopwatch,
) -> None:
    resolution = complete_turn(pre_battle_state, batch_results)
    stopwatch.record_lap("resolve")
    logger.debug("Resolved %s", turn)
    if store_turn(turn, loaded, orders, resolution, stopwatch):
        battle_count_text = format_count(len(resolution.battle_result.battles), "battle")
        logger.info("Stored %s: %s in %.2f s", turn, battle_count_text, stopwatch.seconds["total"])
        adjust_deadline_after_turn(turn.game_id)


@contextmanager
def _record_failures(turn_id: int) -> Iterator[Turn | None]:
    """Yield the turn, or None if it is not sealed. Record any exception, and raise it as `TurnFailedError`."""
    turn = filter_sealed_turn(turn_id).select_related("game").first()
    try:
        yield turn
    except Exception as error:
        message = f"{type(error).__name__}: {error}"
        # `error` may be a database failure, in which case this write fails too.
        with suppress(DatabaseError):
            record_failure(turn_id, message)
        raise TurnFailedError(f"{turn}: {message}") from error
