"""Returning a game to an earlier turn."""

import logging

from django.db.models import Max

from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Game
from realmwar.core.errors import ConflictError, ValidationError, format_value
from realmwar.core.schema import validate_name
from realmwar.core.serialization import serialize_value
from realmwar.turns.world import World
from turns.actions.games import validate_ruleset_references
from turns.actions.packed_rows import restore_packed_rows
from turns.actions.removed_realms import restore_former_players, restore_removed_realms
from turns.actions.rulers import restore_ruler_control
from turns.actions.schedules import schedule_next_deadline
from turns.actions.world_writer import write_world
from turns.models import Checkpoint, OrderSnapshot, Rollback, Turn
from turns.queries.packed_rows import filter_rows_since_turn, pack_rows
from turns.queries.schedules import find_schedule
from turns.queries.verification import load_turn_inputs
from turns.queries.world import LoadedWorld, load_game_world
from turns.retention_policy import ORDER_MODEL_FILTERS, REPORT_MODEL_FILTERS

logger = logging.getLogger(__name__)


def roll_back_game(game: Game, to_turn: int, actor: str = "", reason: str = "") -> Rollback:
    """Reopen the turn `to_turn`, with the world and orders that it was sealed with. The latest ruleset is kept.

    A sealed turn can be undone too. An attempt that is still running on it then stores nothing.
    """
    with lock_game(game.pk) as game:
        turn, current_state = _get_turn_to_reopen(game, to_turn), load_game_world(game)
        past_world = _load_world_before(turn) if turn.state == Turn.State.DONE else current_state.world
        undone_rows = filter_rows_since_turn(game, ORDER_MODEL_FILTERS | REPORT_MODEL_FILTERS, to_turn)
        rollback = game.rollbacks.create(
            number=(game.rollbacks.aggregate(last=Max("number"))["last"] or 0) + 1,
            from_turn=game.open_turn,
            to_turn=to_turn,
            actor=actor,
            reason=_validate_reason(reason),
            world=serialize_value(current_state.world),
            rows=pack_rows(undone_rows),
        )
        restored_realms = restore_removed_realms(game, to_turn, past_world.realms.key.tolist())
        for rows in undone_rows:
            rows.only("pk").delete()
        _restore_world(game, turn, load_game_world(game) if restored_realms else current_state, past_world)
        restore_former_players(game, restored_realms)
        game.removed_realms.filter(turn__gt=to_turn).delete()
        for order_snapshot in OrderSnapshot.objects.filter(turn=turn):
            restore_packed_rows(game, bytes(order_snapshot.rows))
        _mark_results_undone(game, rollback)
        _reopen_turn(game, to_turn)
        restore_ruler_control(game, turn)
        data = {"from_turn": rollback.from_turn, "to_turn": to_turn, "reason": reason}
        record_events(game, [PendingEvent("rolled_back", data)], actor=actor)
    logger.info("Rolled back to %s", turn)
    return rollback


def _get_turn_to_reopen(game: Game, number: int) -> Turn:
    if not 1 <= number < game.open_turn:
        raise ConflictError(f"turn {number} of {game.key} has not run: the open turn is {game.open_turn}", "wrong_turn")
    return game.turns.get(number=number)


def _validate_reason(reason: str) -> str:
    try:
        return validate_name(reason)
    except ValidationError as error:
        raise ValidationError(error.issues, "the reason") from None


def _load_world_before(turn: Turn) -> World:
    if (inputs := load_turn_inputs(turn)) is None:
        raise ConflictError(f"the history of {turn} has been pruned", "pruned")
    return inputs.world


def _restore_world(game: Game, turn: Turn, current_state: LoadedWorld, past_world: World) -> None:
    write_world(game, current_state, past_world)
    game.name = past_world.name
    game.save(update_fields=["name"])
    try:
        validate_ruleset_references(game, current_state.world.rules)
    except ValidationError as error:
        missing_name = format_value(str(error.issues[0].path[-1]))
        message = f"the newest rules lack {missing_name}, which {turn} had; publish rules that have it first"
        raise ConflictError(message, "rules_changed") from None


def _mark_results_undone(game: Game, rollback: Rollback) -> None:
    Checkpoint.objects.filter(turn__game=game).only("pk").delete()
    game.turns.filter(number__gte=rollback.to_turn).update(undone_by=rollback.number)
    game.battles.filter(turn__gte=rollback.to_turn).update(undone_by=rollback.number)


def _reopen_turn(game: Game, to_turn: int) -> None:
    game.open_turn, game.resolved_turn = to_turn, to_turn - 1
    game.save(update_fields=["open_turn", "resolved_turn"])
    game.rulesets.filter(first_turn__gt=to_turn).update(first_turn=to_turn)
    schedule_next_deadline(game, find_schedule(game.pk))
