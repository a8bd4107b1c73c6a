"""Counters for the per-turn storage quota."""

from django.db import models

from realms.models.world import Realm


class StorageUsage(models.Model):
    """The bytes that a realm's rulers, or its captains, stored during `turn`. A new turn overwrites the row."""

    realm = models.ForeignKey(Realm, models.CASCADE, related_name="+", db_index=False)
    by_captains = models.BooleanField()
    turn = models.PositiveIntegerField()
    byte_count = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["realm", "by_captains"], name="one_usage_per_realm_and_role")]

    def __str__(self) -> str:
        return f"{self.realm}: {self.byte_count} bytes in turn {self.turn}"
