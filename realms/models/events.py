"""The event feed."""

from collections.abc import Iterable

from django.db import models

from realms.models.games import MAX_ACTOR_LENGTH, Game


class Event(models.Model):
    PUBLIC_AUDIENCE = "*"
    MASTERS_AUDIENCE = ""

    game = models.ForeignKey(Game, models.CASCADE, related_name="events", db_index=False)
    number = models.PositiveBigIntegerField(help_text="Its sequence number in the game, from 1, in commit order.")
    public_number = models.PositiveBigIntegerField(null=True, help_text="Its sequence number among the public events.")
    turn = models.PositiveIntegerField()
    kind = models.CharField(max_length=40)
    audience = models.TextField(help_text="'*', or the ids of the realms that may see it, between commas.")
    actor = models.CharField(max_length=MAX_ACTOR_LENGTH, blank=True)
    data = models.JSONField()
    created = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_event_per_number")]
        indexes = [
            models.Index(
                fields=["game", "public_number"], condition=models.Q(public_number__isnull=False), name="public_events"
            )
        ]

    def __str__(self) -> str:
        return f"{self.number}: {self.kind}"

    @staticmethod
    def encode_audience(realm_ids: Iterable[int]) -> str:
        """Return the `audience` for `realm_ids`. Game masters see every event, whatever its audience.

        An audience includes a realm if `encode_audience([realm_id])` is a substring of it.
        """
        return f",{','.join(map(str, realm_ids))},"
