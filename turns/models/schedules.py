"""Turn schedules and the readiness of realms."""

from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from realms.models import Game, Realm
from turns.timetable import MAX_CRON_LENGTH, MAX_TIME_ZONE_LENGTH, Timetable


class Schedule(models.Model):
    """It is changed only under the game's lock. A game without a schedule runs turns only on request."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="schedule")
    every_seconds = models.PositiveIntegerField(null=True, blank=True)
    cron = models.CharField(max_length=MAX_CRON_LENGTH, blank=True)
    time_zone = models.CharField(max_length=MAX_TIME_ZONE_LENGTH, default="UTC")
    when_ready = models.BooleanField(default=False, help_text="Run the turn early once every realm is ready.")
    paused = models.BooleanField(default=False)
    deadline = models.DateTimeField(null=True, blank=True, db_index=True, help_text="When the open turn is sealed.")
    manual_deadline = models.DateTimeField(
        null=True, blank=True, help_text="The open turn's deadline, if it was set by hand. Kept during a pause."
    )
    planned_at = models.DateTimeField(default=timezone.now, help_text="When the deadline was set.")

    def __str__(self) -> str:
        return f"schedule of {self.game.key}"

    @property
    def timetable(self) -> Timetable:
        return Timetable(self.every_seconds, self.cron, self.time_zone)

    def to_dict(self) -> dict[str, object]:
        field_names = ("every_seconds", "time_zone", "when_ready", "paused", "deadline", "manual_deadline")
        return {name: getattr(self, name) for name in field_names} | {"cron": self.cron or None}

    def format_summary(self) -> str:
        is_manual_only = self.manual_deadline and not (self.every_seconds or self.cron)
        parts = ["no regular deadlines" if is_manual_only else str(self.timetable)]
        if self.when_ready:
            parts.append("as soon as all are ready")
        if self.paused:
            parts.append("paused")
        if deadline := self.deadline or self.manual_deadline:
            text = f"next deadline {deadline.astimezone(ZoneInfo(self.time_zone)):%a %Y-%m-%d %H:%M:%S %Z}"
            text += ", set by hand" if self.manual_deadline else ""
            parts.append(f"{text}, if resumed by then" if self.paused else text)
        return "; ".join(parts)


class Readiness(models.Model):
    """Marks that a realm has submitted all its orders for the open turn. Sealing deletes these rows."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="readiness")
    realm = models.OneToOneField(Realm, models.CASCADE, related_name="readiness")

    def __str__(self) -> str:
        return f"{self.realm} is ready"
