"""Webhooks and their delivery cursors."""

from django.db import models
from django.utils import timezone

from realms.models import Game

MAX_URL_LENGTH = 2000


class Webhook(models.Model):
    """Only the command line creates webhooks, because `url` determines where the server sends requests."""

    class DisabledReason(models.TextChoices):
        GONE = "gone", "the receiver answered 410"
        RESTORED = "restored", "it was restored from a backup"

    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="webhooks", help_text="None is all games.")
    url = models.CharField(max_length=MAX_URL_LENGTH)
    secret = models.CharField(max_length=64)
    kinds = models.JSONField(default=list, help_text="The kinds of event to send. Empty is all.")
    disabled_reason = models.CharField(max_length=16, choices=DisabledReason, blank=True, help_text="Empty if enabled.")
    throttled_until = models.DateTimeField(null=True, help_text="From Retry-After; applies to every game's delivery.")

    def __str__(self) -> str:
        return f"webhook {self.pk}"

    def describe_disabled_state(self) -> str:
        """Return the cause and the command that enables the webhook, or an empty string if it is enabled."""
        if not self.disabled_reason:
            return ""
        return f"disabled because {self.get_disabled_reason_display()}; run `realmwar webhook enable {self.pk}`"


class Delivery(models.Model):
    """A webhook's cursor in one game's feed. The feed is the queue, so a turn writes no extra rows for webhooks."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="deliveries")
    last_event = models.PositiveBigIntegerField(default=0, help_text="The number of the last processed event.")
    due_at = models.DateTimeField(default=timezone.now, help_text="The earliest time of the next attempt.")
    failures = models.PositiveIntegerField(default=0, help_text="The number of consecutive failures.")
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["webhook", "game"], name="one_delivery_per_game")]

    def __str__(self) -> str:
        return f"{self.webhook} of {self.game.key}"
