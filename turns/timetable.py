"""Deadlines by interval or by cron expression. `Timetable` takes and returns times in UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Self
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from realmwar.core.errors import ValidationError, ValidationIssue, format_unknown_name, format_value

MAX_CRON_LENGTH = 200
MAX_TIME_ZONE_LENGTH = 64
MAX_INTERVAL_SECONDS = 366 * 86400
_UNIT_SECONDS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_UNIT_ABBREVIATIONS = {
    "mins": "minute",
    "min": "minute",
    "secs": "second",
    "sec": "second",
    "hrs": "hour",
    "hr": "hour",
}
_UNITS_BY_LABEL = {label: unit for unit in _UNIT_SECONDS for label in (unit[0], unit, f"{unit}s")} | _UNIT_ABBREVIATIONS


@dataclass(frozen=True)
class Timetable:
    """With neither an interval nor a cron expression, it sets no deadlines."""

    every_seconds: int | None = None
    cron: str = ""
    time_zone: str = "UTC"

    @classmethod
    def from_user_input(cls, every_seconds: int | None, cron: str, time_zone: str) -> Self:
        """Normalize and validate the values. Raise `ValidationError` with an issue for each invalid one."""
        cron, zone_name = " ".join(cron.split()), _get_time_zones().get(time_zone.strip().lower())
        messages = {
            "every_seconds": _describe_interval_error(every_seconds),
            "cron": cron
            and ("give an interval or a cron expression, not both" if every_seconds else _describe_cron_error(cron)),
            "time_zone": "" if zone_name else format_unknown_name("time zone", time_zone, _get_time_zones().values()),
        }
        if issues := [ValidationIssue((field,), message) for field, message in messages.items() if message]:
            raise ValidationError(issues)
        return cls(every_seconds, cron, str(zone_name))

    def compute_first_deadline(self, now: datetime) -> datetime | None:
        """Return the first deadline of a newly set timetable. For `cron` it is the next match, however soon."""
        return self._find_cron_time(now) if self.cron else self.compute_next_deadline(now)

    def compute_next_deadline(self, now: datetime, previous_deadline: datetime | None = None) -> datetime | None:
        """Return the deadline of a turn that opens at `now`. `previous_deadline` is that of the turn before."""
        if self.every_seconds:
            interval = timedelta(seconds=self.every_seconds)
            # Counting from a deadline that was met prevents the sweep's delays from accumulating.
            return (
                previous_deadline
                if previous_deadline and previous_deadline <= now <= previous_deadline + interval / 10
                else now
            ) + interval
        if self.cron:
            first_time = self._find_cron_time(now)
            return first_time if self.has_enough_time(first_time, now) else self._find_cron_time(first_time)
        return None

    def has_enough_time(self, deadline: datetime, start: datetime) -> bool:
        """Whether the time from `start` to `deadline` is at least half of the usual duration of that turn."""
        if self.cron:
            usual_duration = deadline - self._find_cron_time(deadline, reverse=True)
        else:
            usual_duration = timedelta(seconds=self.every_seconds or 0)
        return deadline - start >= usual_duration / 2

    def _find_cron_time(self, start: datetime, *, reverse: bool = False) -> datetime:
        """Return the first match of `cron` after `start` or, with `reverse`, the last one before it."""
        local_times = CronSim(self.cron, start.astimezone(ZoneInfo(self.time_zone)), reverse=reverse)
        # In the repeated hour at the end of daylight saving time, the next local time may already be past.
        utc_times = (local_time.astimezone(UTC) for local_time in local_times)
        return next(utc_time for utc_time in utc_times if (utc_time < start if reverse else utc_time > start))

    def __str__(self) -> str:
        if self.every_seconds:
            return f"every {format_interval(self.every_seconds)}"
        return f"at {self.cron} in {self.time_zone}" if self.cron else "no deadlines"


def parse_interval(text: str) -> int:
    """Return the seconds in `text`, such as '90s', '1h30m' or '2 days'."""
    part_pattern = r"([0-9]{1,9})\s*([a-z]+)\s*"
    normalized_text = text.strip().lower()
    parts = re.findall(part_pattern, normalized_text) if re.fullmatch(f"(?:{part_pattern})+", normalized_text) else []
    if not parts or any(label not in _UNITS_BY_LABEL for _, label in parts):
        raise ValidationError(f"{format_value(text)} is not an interval; write it like 90s, 15m, 1h30m, 2d or 1w")
    return sum(int(count) * _UNIT_SECONDS[_UNITS_BY_LABEL[label]] for count, label in parts)


def format_interval(seconds: int) -> str:
    text = ""
    for unit, unit_seconds in _UNIT_SECONDS.items():
        count, seconds = divmod(seconds, unit_seconds)
        text += f"{count}{unit[0]}" if count else ""
    return text


def parse_datetime_in_zone(time_zone: str, text: str) -> datetime:
    """Parse the ISO time `text`, which is in `time_zone` unless it has an offset."""
    try:
        parsed_time = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValidationError(f"{format_value(text)} is not a time; write it like '2031-05-01 20:00'") from None
    return parsed_time if parsed_time.tzinfo else parsed_time.replace(tzinfo=ZoneInfo(time_zone))


@cache
def _get_time_zones() -> dict[str, str]:
    """Return the time zone names, by their lower-case form."""
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


def _describe_interval_error(seconds: int | None) -> str:
    return "" if seconds is None or 1 <= seconds <= MAX_INTERVAL_SECONDS else "must be from 1 second to 366 days"


def _describe_cron_error(cron: str) -> str:
    if len(cron) > MAX_CRON_LENGTH or len(cron.split()) != 5 or not cron.isascii():
        return "needs five fields (minute, hour, day, month, weekday), such as '0 20 * * mon,thu'"
    try:
        return "" if next(CronSim(cron, datetime(2000, 1, 1)), None) else "names a day that never comes"
    except CronSimError as error:
        return f"{format_value(cron)} is not a cron expression: {str(error).lower()}"
