import logging
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from operations import health
from realms.models import Event
from turns import tasks
from turns.actions import attempts
from turns.actions.schedules import update_schedule
from turns.actions.sealing import seal_turn
from turns.models import Batch, Schedule, Turn
from turns.timetable import Timetable


@pytest.fixture
def world_load_failure(game, monkeypatch):
    """Loading the world of `game` fails until `undo()`. As on a worker, the error does not reach the caller."""
    original_load, original_resolve = attempts.load_game_world, attempts.resolve_sealed_turn

    def resolve_ignoring_failure(turn_id):
        try:
            return original_resolve(turn_id)
        except attempts.TurnFailedError:
            return None

    monkeypatch.setattr(
        attempts,
        "load_game_world",
        lambda loaded_game, version: 1 / 0 if loaded_game == game else original_load(loaded_game, version),
    )
    monkeypatch.setattr(attempts, "resolve_sealed_turn", resolve_ignoring_failure)
    return SimpleNamespace(undo=lambda: monkeypatch.setattr(attempts, "load_game_world", original_load))


def test_a_lost_turn_is_queued_again_after_its_lease_expires(game, clock, caplog):
    caplog.set_level(logging.INFO, "turns")
    seal_turn(game)
    clock.advance_and_sweep(seconds=29)
    assert game.turns.get().state == "sealed"
    clock.advance_and_sweep(seconds=2)
    assert game.turns.get().state == "done"
    assert [line.split()[0] for line in caplog.messages if "turn 1 of game" in line] == ["Sealed", "Queueing", "Stored"]


def test_a_turn_delayed_by_a_long_queue_is_neither_queued_twice_nor_stopped(game, clock, settings, monkeypatch):
    settings.FAN_OUT_UNITS = settings.BATCH_UNITS = 1
    queue, executed_tasks = [], []
    monkeypatch.setattr(tasks, "enqueue_task", lambda task, *arguments, is_recoverable: queue.append((task, arguments)))
    tasks.start_turn(game)
    while queue:
        clock.advance_and_sweep(hours=1)
        task, arguments = queue.pop(0)
        task(*arguments)
        executed_tasks += [] if task.name == tasks.recover_turns_task.name else [task.__name__]
    assert (game.turns.get().state, executed_tasks) == (
        "done",
        ["resolve_turn_task", "resolve_batch_task", "resolve_batch_task", "finalize_turn_task"],
    )


def test_only_the_lost_batches_of_a_fanned_out_turn_are_resolved_again(game, clock, settings):
    settings.FAN_OUT_UNITS = settings.BATCH_UNITS = 1
    turn = seal_turn(game)
    assert attempts.resolve_sealed_turn(turn.pk) == [0, 1]
    attempts.resolve_stored_batch(turn.pk, 1)
    assert attempts.resolve_sealed_turn(turn.pk) == [0]
    clock.advance_and_sweep(minutes=5)
    assert (game.turns.get().battles, Batch.objects.count()) == (1, 0)


def test_a_failing_turn_stops_after_three_attempts_and_blocks_no_other_game(
    game, world_load_failure, create_test_game, duel_world_file, clock, play_next_turn
):
    other_game = create_test_game(duel_world_file, "other")
    for scheduled_game in (game, other_game):
        update_schedule(scheduled_game, timetable=Timetable(3600))
    for _ in range(6):
        clock.advance_and_sweep(hours=1)
    turn = game.turns.get()
    assert (turn.stopped, turn.attempts, turn.error) == (True, 3, "ZeroDivisionError: division by zero")
    assert game.events.get(kind="turn_stopped").audience == Event.MASTERS_AUDIENCE
    assert other_game.turns.filter(state="done").count() == 6
    world_load_failure.undo()
    assert play_next_turn(game).state == "done"
    clock.advance_and_sweep()
    assert game.turns.count() == 1


def test_a_turn_that_keeps_killing_its_worker_stops_too(game, clock, monkeypatch):
    monkeypatch.setattr(attempts, "_load_attempt_inputs", lambda turn_id: None)
    seal_turn(game)
    for _ in range(Turn.MAX_ATTEMPTS + 3):
        clock.advance_and_sweep(hours=1)
    assert game.turns.get().error.startswith("10 attempts began and none ended")


def test_an_invalid_schedule_blocks_no_other_game(game, create_test_game, duel_world_file, clock, caplog):
    other_game = create_test_game(duel_world_file, "other")
    for scheduled_game in (game, other_game):
        update_schedule(scheduled_game, timetable=Timetable(None, "0 * * * *"))
    Schedule.objects.filter(game=game).update(time_zone="Atlantis/Capital")
    clock.advance_and_sweep(hours=1)
    assert (game.turns.count(), other_game.turns.get().state) == (0, "done")
    assert "The sweep failed at game" in caplog.text


def test_health_shows_issue_counts_to_anyone_and_details_to_superusers(
    game, world_load_failure, create_test_game, duel_world_file, clock, client, admin_client
):
    assert client.get("/healthz?strict").json()["status"] == "ok"
    tasks.resolve_turn_task(seal_turn(game).pk)
    seal_turn(create_test_game(duel_world_file, "unworked"))
    update_schedule(create_test_game(duel_world_file, "unswept"), timetable=Timetable(60))
    update_schedule(create_test_game(duel_world_file, "paused"), timetable=Timetable(60), paused=True)
    clock.now += timedelta(minutes=10)
    anonymous_response = client.get("/healthz")
    assert (anonymous_response.status_code, client.get("/healthz?strict").status_code) == (200, 503)
    assert anonymous_response.json() == {
        "status": "degraded",
        "database": "ok",
        "redis": "unused",
        "failed_turns": 1,
        "overdue_turns": 2,
        "failing_webhooks": 0,
    }
    causes = {issue["game"]: issue["cause"] for issue in admin_client.get("/healthz").json()["troubles"]}
    assert set(causes) == {"game", "unworked", "unswept"}
    assert "ZeroDivisionError" in causes["game"]


def test_health_is_down_without_the_database(db, client, monkeypatch):
    def raise_database_error():
        raise OperationalError("gone")

    monkeypatch.setattr(health, "list_health_issues", raise_database_error)
    response = client.get("/healthz")
    assert (response.status_code, response.json()["database"]) == (503, "down")
