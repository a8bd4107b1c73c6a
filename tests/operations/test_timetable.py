"""Deadline computation and interval parsing."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from realmwar.core.errors import ValidationError
from turns.timetable import Timetable, format_interval, parse_interval

NOON = datetime(2031, 1, 6, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)


@pytest.mark.parametrize("time_zone", ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe"])
@pytest.mark.parametrize("cron", ["30 2 * * *", "30 1 * * *"])
@pytest.mark.parametrize("late_minutes", [0, 45])
def test_a_nightly_cron_deadline_occurs_once_a_day_across_dst_transitions(time_zone, cron, late_minutes):
    timetable, deadline, day_ordinals = Timetable(None, cron, time_zone), NOON, []
    for _ in range(366):
        deadline = timetable.compute_next_deadline(deadline + timedelta(minutes=late_minutes, seconds=1), deadline)
        day_ordinals.append(deadline.astimezone(ZoneInfo(time_zone)).toordinal())
    assert day_ordinals == list(range(day_ordinals[0], day_ordinals[0] + 366))


def test_a_deadline_set_in_the_repeated_hour_is_never_in_the_past():
    repeated_hour_time = datetime(2031, 10, 26, 2, 10, fold=1, tzinfo=ZoneInfo("Europe/Berlin")).astimezone(UTC)
    timetable = Timetable(None, "30 2 * * *", "Europe/Berlin")
    assert timetable.compute_first_deadline(repeated_hour_time) > repeated_hour_time + 23 * HOUR


def test_the_next_cron_deadline_is_at_least_half_a_period_away():
    daily_timetable = Timetable(None, "0 20 * * *")
    assert daily_timetable.compute_next_deadline(NOON - 4 * HOUR) == NOON + 8 * HOUR
    assert daily_timetable.compute_next_deadline(NOON - 3 * HOUR) == NOON + 32 * HOUR
    assert daily_timetable.compute_first_deadline(NOON) == NOON + 8 * HOUR


def test_an_interval_does_not_drift_but_restarts_after_an_early_or_late_turn():
    hourly_timetable = Timetable(3600)
    assert hourly_timetable.compute_next_deadline(NOON + timedelta(seconds=2), NOON) == NOON + HOUR
    assert hourly_timetable.compute_next_deadline(NOON + HOUR / 2, NOON) == NOON + 1.5 * HOUR
    assert hourly_timetable.compute_next_deadline(NOON - HOUR / 2, NOON) == NOON + HOUR / 2


@pytest.mark.parametrize(
    ("text", "expected_seconds", "expected_text"),
    [("90s", 90, "1m30s"), (" 1H 30 min", 5400, "1h30m"), ("14 days", 1209600, "2w")],
)
def test_intervals_are_parsed_and_formatted(text, expected_seconds, expected_text):
    assert (parse_interval(text), format_interval(expected_seconds)) == (expected_seconds, expected_text)


@pytest.mark.parametrize("text", ["", "15", "1.5h", "-1h", "1 month", "h"])
def test_a_malformed_interval_is_rejected(text):
    with pytest.raises(ValidationError, match="is not an interval"):
        parse_interval(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, "", "UTC"), "every_seconds: must be from 1 second"),
        ((60, "* * * * *", "UTC"), "not both"),
        ((None, "* * * * * *", "UTC"), "needs five fields"),
        ((None, "61 * * * *", "UTC"), "bad minute"),
        ((None, "0 0 30 2 *", "UTC"), "bad day-of-month"),
        ((None, "", "Europe/Berln"), "did you mean 'Europe/Berlin'"),
        ((None, "", "../../etc/passwd"), "unknown time zone"),
    ],
)
def test_an_invalid_timetable_is_rejected_with_a_specific_message(arguments, message):
    with pytest.raises(ValidationError, match=message):
        Timetable.from_user_input(*arguments)
