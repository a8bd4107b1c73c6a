"""Background jobs and rate-limit counters."""

import uuid
from datetime import datetime, timedelta
from typing import ClassVar

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


class LeasedModel(models.Model):
    """A background job that `common.leases` can recover after its message or its worker is lost."""

    MAX_ATTEMPTS: ClassVar[int]

    lease_until = models.DateTimeField(default=timezone.now, help_text="When it counts as lost, if still unfinished.")
    attempts = models.PositiveIntegerField(default=0, help_text="The number of attempts that have started.")

    class Meta:
        abstract = True

    @classmethod
    def get_lease_duration(cls, attempt_number: int) -> timedelta:
        raise NotImplementedError

    @classmethod
    def compute_lease_expiry(cls, attempt_number: int = 1) -> datetime:
        return timezone.now() + cls.get_lease_duration(max(attempt_number, 1))

    @property
    def has_attempts_left(self) -> bool:
        return self.attempts < self.MAX_ATTEMPTS


class Job(LeasedModel):
    """A simulation of a posted world that runs in the background."""

    MAX_ATTEMPTS = 3

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    key = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=16)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"{self.kind} job {self.key}"

    @classmethod
    def get_lease_duration(cls, attempt_number: int) -> timedelta:
        return timedelta(minutes=5)


class JobData(models.Model):
    """A job's blob. It has its own table so that a progress update does not rewrite it."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="data")
    content = models.BinaryField(help_text="The packed request; once the job is done, its compressed result.")

    def __str__(self) -> str:
        return f"data of {self.job}"


class RateLimitCounter(models.Model):
    """The number of requests by one client in a fixed one-minute window. All processes share it."""

    key = models.CharField(max_length=100, primary_key=True)
    window_start = models.DateTimeField(db_index=True)
    count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.key}: {self.count}"
