"""Turns, their input snapshots, and the intermediate results of a fanned-out turn."""

from datetime import timedelta

from django.conf import settings
from django.db import models

from battles.models import UndoableModel
from common.models import LeasedModel
from realms.models import Game, RulesetVersion


class Turn(UndoableModel, LeasedModel):
    """A turn that has been sealed. This row, not the task queue, records whether the turn has run."""

    MAX_FAILURES = 3
    MAX_ATTEMPTS = 10
    """Limits the attempts that record no failure because they kill their worker, as by running out of memory."""

    class State(models.TextChoices):
        SEALED = "sealed"
        DONE = "done"

    game = models.ForeignKey(Game, models.CASCADE, related_name="turns", db_index=False)
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=16, choices=State, default=State.SEALED)
    ruleset = models.ForeignKey(RulesetVersion, models.RESTRICT, related_name="turns")
    sealed_at = models.DateTimeField(auto_now_add=True)
    done_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="The number of attempts that ended in an error.")
    stopped = models.BooleanField(default=False, help_text="Whether automatic retries have stopped.")
    error = models.TextField(blank=True, help_text="Why the last attempt failed.")
    battles = models.PositiveIntegerField(default=0)
    digest = models.CharField(max_length=64, blank=True)
    engine = models.CharField(max_length=64, blank=True, help_text="The version of the code that resolved it.")
    seconds = models.JSONField(default=dict, blank=True, help_text="The duration of load, resolve, store and total.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "undone_by", "number"], name="one_turn_per_number")]
        indexes = [
            models.Index(fields=["lease_until"], condition=models.Q(state="sealed", undone_by=0), name="sealed_turns")
        ]

    def __str__(self) -> str:
        return f"turn {self.number} of {self.game.key}"

    @classmethod
    def get_lease_duration(cls, attempt_number: int) -> timedelta:
        """The duration grows with each attempt, so that a slow turn completes and a failing one backs off."""
        return timedelta(seconds=settings.LEASE_SECONDS * attempt_number)

    @property
    def has_attempts_left(self) -> bool:
        return super().has_attempts_left and self.failures < self.MAX_FAILURES


class Snapshot(models.Model):
    """The serialized world and orders that a turn was resolved from."""

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="snapshot")
    inputs = models.BinaryField()

    def __str__(self) -> str:
        return f"inputs of {self.turn}"


class OrderSnapshot(models.Model):
    """The order and treaty rows that were pending when a turn was sealed, if any. A rollback restores them."""

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="order_snapshot")
    rows = models.BinaryField()

    def __str__(self) -> str:
        return f"orders of {self.turn}"


class Checkpoint(models.Model):
    """The state of a fanned-out turn before its battles. Storing the turn deletes it and its batches."""

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="checkpoint")
    pre_battle_state = models.BinaryField()
    batch_count = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)
    seconds = models.JSONField(help_text="The durations of the phases before the checkpoint.")

    def __str__(self) -> str:
        return f"checkpoint of {self.turn}"


class Batch(models.Model):
    """The result of one batch of a fanned-out turn's battles."""

    checkpoint = models.ForeignKey(Checkpoint, models.CASCADE, related_name="batches", db_index=False)
    number = models.PositiveIntegerField()
    result = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["checkpoint", "number"], name="one_result_per_batch")]

    def __str__(self) -> str:
        return f"batch {self.number} of {self.checkpoint.turn}"
