from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim
from django.db import migrations, models

# `planned_at` is read from the clock slightly after the deadline is computed.
CLOCK_TOLERANCE = timedelta(seconds=1)


def is_from_timetable(schedule: Any) -> bool:
    """Whether the interval or cron expression could have produced `schedule.deadline` at `schedule.planned_at`."""
    start: datetime = schedule.planned_at - CLOCK_TOLERANCE
    if schedule.every_seconds:
        interval = timedelta(seconds=schedule.every_seconds)
        return bool(start + interval * 0.9 <= schedule.deadline <= schedule.planned_at + interval)
    if schedule.cron:
        firings = CronSim(schedule.cron, start.astimezone(ZoneInfo(schedule.time_zone)))
        return schedule.deadline in [firing.astimezone(UTC) for firing in islice(firings, 2)]
    return False


def detect_manual_deadlines(apps: Any, schema_editor: Any) -> None:
    schedules = apps.get_model("turns", "Schedule").objects.using(schema_editor.connection.alias)
    for schedule in schedules.exclude(deadline=None):
        if not is_from_timetable(schedule):
            schedules.filter(pk=schedule.pk).update(manual_deadline=schedule.deadline)


class Migration(migrations.Migration):
    dependencies = [("turns", "0002_webhook_state")]

    operations = [
        migrations.AddField(
            model_name="schedule",
            name="manual_deadline",
            field=models.DateTimeField(
                blank=True, help_text="The open turn's deadline, if it was set by hand. Kept during a pause.", null=True
            ),
        ),
        migrations.RunPython(detect_manual_deadlines, migrations.RunPython.noop),
    ]
