"""A manual deadline stays in effect until it passes or is changed."""

from datetime import UTC, datetime, timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from tests.support.api import create_master_client
from turns import tasks
from turns.actions.rollback import roll_back_game
from turns.actions.schedules import update_schedule
from turns.actions.sealing import seal_turn
from turns.models import Schedule
from turns.timetable import Timetable

SCHEDULE_PATH = "games/game/schedule/"
DEADLINE = datetime(2031, 1, 9, 18, 7, tzinfo=UTC)
HOURLY = Timetable(3600)
# Each step as (command options, API body, admin form fields).
SCHEDULE_STEPS = {
    "set": (
        ["--every", "1h", "--deadline", "2031-01-09 18:07"],
        {"every_seconds": 3600, "deadline": "2031-01-09T18:07Z"},
        {"every": "1h", "deadline": "2031-01-09 18:07"},
    ),
    "interval": (["--every", "2h"], {"every_seconds": 7200}, {"every": "2h"}),
    "cron": (["--cron", "0 20 * * *"], {"cron": "0 20 * * *"}, {"cron": "0 20 * * *"}),
    "zone": (["--time-zone", "Asia/Tokyo"], {"time_zone": "Asia/Tokyo"}, {"every": "1h", "time_zone": "Asia/Tokyo"}),
    "none": (["--no-deadlines"], {"every_seconds": None}, {}),
    "pause": (["--pause"], None, {"paused": "yes"}),
    "resume": (["--resume"], None, {"paused": "no"}),
    "reset": (["--reset-deadline"], {"reset_deadline": True}, {"every": "1h", "reset_deadline": "on"}),
}


@pytest.fixture(params=["command", "api", "admin"])
def run_step(request, game, client, admin_user):
    def run_named_step(name):
        options, body, fields = SCHEDULE_STEPS[name]
        if request.param == "command":
            call_command("schedule", game.key, *options)
        elif request.param == "admin":
            client.force_login(admin_user, "django.contrib.auth.backends.ModelBackend")
            response = client.post(f"/admin/turns/schedule/{game.pk}/change/", {"time_zone": "UTC"} | fields)
            assert response.status_code == 302
        elif body:
            create_master_client(game).patch(SCHEDULE_PATH, body)
        else:
            create_master_client(game).post(f"{SCHEDULE_PATH}{name}/")

    return run_named_step


def get_deadline():
    return Schedule.objects.get().deadline


def get_minutes_left(clock):
    return round((get_deadline() - clock.now) / timedelta(minutes=1))


def test_a_manual_deadline_survives_other_changes_and_then_runs_the_turn(game, clock, run_step):
    run_step("set")
    for steps in ("pause resume", "zone", "interval", "cron", "none", "pause interval resume"):
        for step in steps.split():
            run_step(step)
        assert get_deadline() == DEADLINE, steps
    clock.now = DEADLINE - timedelta(minutes=1)
    clock.advance_and_sweep()
    assert not game.turns.exists()
    clock.advance_and_sweep(minutes=1)
    assert (game.turns.count(), get_minutes_left(clock)) == (1, 120)
    run_step("zone")
    assert get_deadline() > clock.now


def test_a_manual_deadline_can_be_reset_to_the_timetable(clock, run_step):
    run_step("set")
    run_step("reset")
    assert get_minutes_left(clock) == 60
    run_step("interval")
    assert get_minutes_left(clock) == 120


def test_setting_and_resetting_the_deadline_at_once_is_rejected(game):
    create_master_client(game).patch(
        SCHEDULE_PATH, {"deadline": "2031-01-09T18:07Z", "reset_deadline": True}, status=400
    )
    assert not Schedule.objects.exists()


def test_a_manual_deadline_that_passes_during_a_pause_runs_no_turn(game, clock):
    update_schedule(game, timetable=HOURLY, deadline=DEADLINE)
    paused_schedule = create_master_client(game).post(f"{SCHEDULE_PATH}pause/")
    assert (paused_schedule["deadline"], paused_schedule["manual_deadline"]) == (None, "2031-01-09T18:07:00Z")
    clock.advance_and_sweep(days=4)
    assert create_master_client(game).post(f"{SCHEDULE_PATH}resume/")["manual_deadline"] is None
    clock.advance_and_sweep()
    assert (game.turns.count(), get_minutes_left(clock)) == (0, 60)


def test_a_manual_deadline_that_is_due_survives_a_change_before_the_sweep(game, clock):
    update_schedule(game, timetable=HOURLY, deadline=DEADLINE)
    clock.now = DEADLINE + timedelta(seconds=1)
    update_schedule(game, timetable=Timetable(7200))
    clock.advance_and_sweep()
    assert game.turns.count() == 1


def test_setting_the_current_deadline_explicitly_makes_it_manual(game):
    expected_deadline = update_schedule(game, timetable=HOURLY).deadline
    update_schedule(game, timetable=Timetable(7200), deadline=expected_deadline)
    assert get_deadline() == expected_deadline


@pytest.mark.parametrize(("storing_minutes", "expected_minutes"), [(1, 4), (10, 60)])
def test_storing_the_previous_turn_postpones_a_manual_deadline_only_if_it_has_passed(
    game, clock, storing_minutes, expected_minutes
):
    update_schedule(game, timetable=HOURLY)
    turn = seal_turn(game)
    update_schedule(game, deadline=clock.now + timedelta(minutes=5))
    clock.now += timedelta(minutes=storing_minutes)
    tasks.resolve_turn_task(turn.pk)
    clock.advance_and_sweep()
    assert (game.turns.count(), get_minutes_left(clock)) == (1, expected_minutes)


def test_a_manual_deadline_survives_a_rollback_and_ends_when_its_turn_runs(game, clock, play_next_turn):
    play_next_turn(game)
    update_schedule(game, timetable=HOURLY, deadline=DEADLINE)
    roll_back_game(game, 1)
    assert get_deadline() == DEADLINE
    play_next_turn(game)
    assert get_minutes_left(clock) == 60


@pytest.mark.parametrize("timetable", [Timetable(), HOURLY, Timetable(None, "30 21 * * *", "Asia/Tokyo")], ids=str)
@pytest.mark.parametrize("manual_deadline", [None, DEADLINE])
def test_the_migration_detects_a_stored_manual_deadline(game, clock, timetable, manual_deadline):
    update_schedule(game, timetable=timetable, when_ready=True)
    clock.advance_and_sweep(minutes=62)
    update_schedule(game, deadline=manual_deadline)
    Schedule.objects.update(manual_deadline=None)
    migration = import_module("turns.migrations.0003_schedule_manual_deadline")
    migration.detect_manual_deadlines(apps, SimpleNamespace(connection=connection))
    assert Schedule.objects.get().manual_deadline == manual_deadline
