"""Deadlines, pauses and readiness, under a fake clock."""

from datetime import datetime, timedelta

import pytest
from django.core.management import call_command

from realms.models import Game
from realmwar.core.errors import ValidationError
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file
from turns import tasks
from turns.actions.schedules import update_schedule
from turns.actions.sealing import seal_turn, seal_turn_if_due
from turns.models import Schedule
from turns.timetable import Timetable

SCHEDULE_PATH, READINESS_PATH = "games/game/schedule/", "games/game/readiness/"
HOURLY = Timetable(3600)


def get_resolved_turn():
    return Game.objects.get(key="game").resolved_turn


def get_minutes_left(clock):
    return round((Schedule.objects.get().deadline - clock.now) / timedelta(minutes=1))


def test_a_turn_runs_at_its_deadline_and_not_before(game, clock):
    create_master_client(game).patch(SCHEDULE_PATH, {"every_seconds": 3600})
    clock.advance_and_sweep(minutes=59)
    assert get_resolved_turn() == 0
    clock.advance_and_sweep(minutes=2)
    clock.advance_and_sweep()
    assert (get_resolved_turn(), get_minutes_left(clock)) == (1, 59)


def test_a_cron_schedule_is_read_in_the_games_time_zone(game, clock):
    schedule = create_master_client(game).patch(SCHEDULE_PATH, {"cron": " 0  20 * * *", "time_zone": "asia/tokyo"})
    assert (schedule["cron"], schedule["time_zone"], schedule["deadline"]) == (
        "0 20 * * *",
        "Asia/Tokyo",
        "2031-01-07T11:00:00Z",
    )
    assert create_player_client(game, "a").get(SCHEDULE_PATH) == schedule | {"waiting_for": None}


def test_a_cron_turn_at_0230_runs_once_on_each_dst_transition_day(game, clock):
    for start_time in ("2031-03-29T23:00Z", "2031-10-25T23:00Z"):
        clock.now, initial_turn = datetime.fromisoformat(start_time), get_resolved_turn()
        update_schedule(game, timetable=Timetable())
        update_schedule(game, timetable=Timetable(None, "30 2 * * *", "Europe/Berlin"))
        for _ in range(20):
            clock.advance_and_sweep(minutes=15)
        assert get_resolved_turn() == initial_turn + 1


def test_after_downtime_one_turn_runs_and_players_get_a_whole_interval(game, clock):
    update_schedule(game, timetable=HOURLY)
    clock.advance_and_sweep(days=3, minutes=59)
    clock.advance_and_sweep(minutes=5)
    assert (get_resolved_turn(), get_minutes_left(clock)) == (1, 55)


@pytest.mark.parametrize("crash_after_store", [False, True])
def test_a_late_turn_extends_the_next_deadline(game, clock, monkeypatch, crash_after_store):
    update_schedule(game, timetable=HOURLY)
    seal_turn(game)
    if crash_after_store:
        monkeypatch.setattr(tasks.attempts, "adjust_deadline_after_turn", lambda game_id: None)
    clock.advance_and_sweep(hours=5)
    clock.advance_and_sweep()
    assert (get_resolved_turn(), get_minutes_left(clock)) == (1, 60)


def test_two_sweeps_of_the_same_due_game_seal_one_turn(game, clock):
    update_schedule(game, timetable=HOURLY)
    clock.now += timedelta(hours=1)
    tasks.resolve_turn_task(seal_turn_if_due(game.pk).pk)
    assert seal_turn_if_due(game.pk) is None


def test_a_paused_game_runs_no_turn_and_resumes_with_a_full_interval(game, clock):
    master = create_master_client(game)
    master.patch(SCHEDULE_PATH, {"every_seconds": 3600})
    assert master.post(f"{SCHEDULE_PATH}pause/")["deadline"] is None
    assert master.patch(SCHEDULE_PATH, {"deadline": "2032-01-01T00:00Z"}, status=409)["code"] == "paused"
    clock.advance_and_sweep(days=1)
    master.post(f"{SCHEDULE_PATH}resume/")
    clock.advance_and_sweep(minutes=10)
    master.post(f"{SCHEDULE_PATH}resume/")
    assert (get_resolved_turn(), get_minutes_left(clock)) == (0, 50)
    assert game.events.filter(kind="schedule_changed").count() == 3


def test_a_manual_deadline_applies_to_one_turn_and_survives_other_changes(game, clock):
    master = create_master_client(game)
    master.patch(SCHEDULE_PATH, {"every_seconds": 3600, "deadline": "2031-01-06T14:05+02:00"})
    master.patch(SCHEDULE_PATH, {"when_ready": True, "every_seconds": 3600})
    assert get_minutes_left(clock) == 5
    clock.advance_and_sweep(minutes=5)
    assert (get_resolved_turn(), get_minutes_left(clock)) == (1, 60)
    assert master.patch(SCHEDULE_PATH, {"cron": "0 * * * *"})["every_seconds"] is None
    assert master.patch(SCHEDULE_PATH, {"cron": None})["deadline"] is None


@pytest.mark.parametrize(
    "change", [{"cron": "often"}, {"every_seconds": 5, "cron": "* * * * *"}, {"deadline": "2020-01-01T00:00Z"}]
)
def test_an_invalid_schedule_update_changes_nothing(game, change):
    error = create_master_client(game).patch(SCHEDULE_PATH, change | {"when_ready": True}, status=400)
    assert error["problems"][0]["place"] in change
    assert not Schedule.objects.exists()


def test_the_turn_runs_when_every_surviving_realm_with_a_ruler_is_ready(create_test_game, clock):
    game = create_test_game(
        make_world_file([make_unit("a"), make_unit("b"), make_unit("unruled"), make_unit("gone", 0)])
    )
    ruler_a, ruler_b = create_player_client(game, "a"), create_player_client(game, "b")
    master = create_master_client(game)
    create_player_client(game, "gone")
    master.patch(SCHEDULE_PATH, {"when_ready": True})
    ruler_a.put(READINESS_PATH, {"ready": True})
    ruler_a.put(READINESS_PATH, {"ready": False})
    ruler_b.put(READINESS_PATH, {"ready": True})
    clock.advance_and_sweep()
    assert (get_resolved_turn(), master.get(SCHEDULE_PATH)["waiting_for"], ruler_a.get(SCHEDULE_PATH)["ready"]) == (
        0,
        ["a"],
        ["b"],
    )
    with clock.capture_on_commit(execute=True):
        assert ruler_a.put(READINESS_PATH, {"ready": True, "turn": 1})["effective_turn"] == 1
    assert (get_resolved_turn(), ruler_a.get(SCHEDULE_PATH)["ready"]) == (1, [])
    ruler_a.put(READINESS_PATH, {"ready": True, "turn": 1}, status=409)


def test_a_game_without_rulers_waits_for_every_realm_that_is_not_computer_run(game):
    game.realms.filter(key="b").update(computer=True)
    assert create_master_client(game).get(SCHEDULE_PATH)["waiting_for"] == ["a"]


def test_readiness_declared_during_a_sealed_turn_or_a_pause_applies_afterwards(game, clock):
    update_schedule(game, when_ready=True, paused=True)
    seal_turn(game)
    for realm in "ab":
        assert create_master_client(game).with_realm(realm).put(READINESS_PATH, {"ready": True})["effective_turn"] == 2
    clock.advance_and_sweep(minutes=1)
    clock.advance_and_sweep()
    assert get_resolved_turn() == 1
    update_schedule(game, paused=False)
    clock.advance_and_sweep()
    clock.advance_and_sweep()
    assert get_resolved_turn() == 2


def test_an_order_applies_to_the_open_turn_and_is_rejected_for_a_sealed_turn(game, play_next_turn):
    ruler = create_player_client(game, "a")
    seal_turn(game)
    assert ruler.patch("games/game/units/a1/", {"stance": "evasive", "turn": 1}, status=409)["code"] == "wrong_turn"
    assert ruler.patch("games/game/units/a1/", {"stance": "defensive", "turn": 2})["effective_turn"] == 2
    assert [play_next_turn(game).battles, play_next_turn(game).battles] == [1, 0]


def test_the_schedule_command_rejects_an_empty_cron_expression(game):
    with pytest.raises(ValidationError, match="--no-deadlines"):
        call_command("schedule", game.key, "--cron", "")
