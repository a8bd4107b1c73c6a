"""Simulations of a posted world, as background jobs."""

import logging
import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

import orjson
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from common.leases import LeaseOutcome, claim_lease, expire_lease, renew_lease
from common.models import Job, JobData
from realmwar.analysis.sides import analyze_sides
from realmwar.analysis.simulations import ProgressCallback, simulate_odds, simulate_turn
from realmwar.core.errors import ConflictError
from realmwar.core.serialization import compress_payloads, decompress_blob, deserialize_value, serialize_value
from realmwar.turns.world import World

RETENTION_PERIOD = timedelta(days=1)
MAX_UNFINISHED_JOBS = 10
_UNFINISHED_STATES = (Job.State.QUEUED, Job.State.RUNNING)
_PROGRESS_INTERVAL_SECONDS = 0.5
_RESULT_FORMAT = 1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SimulationSpec:
    kind: str
    """`sides`, `odds` or `resolve`."""
    world: World
    secret_hex: str
    runs: int

    def compute_result(self, report_progress: ProgressCallback | None = None) -> dict[str, Any]:
        secret = bytes.fromhex(self.secret_hex)
        if self.kind == "odds":
            return simulate_odds(self.world, secret, self.runs, report_progress)
        return (analyze_sides if self.kind == "sides" else simulate_turn)(self.world, secret)


class _JobCancelledError(Exception):
    """The job was deleted or left the running state during an attempt."""


def create_simulation_job(user: User, spec: SimulationSpec) -> Job:
    """Store a job for the caller to queue, and delete all jobs older than `RETENTION_PERIOD`."""
    content = serialize_value(spec)
    with transaction.atomic():
        Job.objects.filter(created__lt=timezone.now() - RETENTION_PERIOD).delete()
        if user.jobs.filter(state__in=_UNFINISHED_STATES).count() >= MAX_UNFINISHED_JOBS:
            message = f"{MAX_UNFINISHED_JOBS} of your jobs are unfinished; wait, or delete one"
            raise ConflictError(message, "too_many_jobs")
        job = user.jobs.create(kind=spec.kind, lease_until=Job.compute_lease_expiry())
        JobData.objects.create(job=job, content=content)
    return job


def expire_job_lease(job: Job) -> bool:
    """Return whether `job` is lost and must be queued again. With no attempts left, it fails instead.

    The fields of `job` are updated.
    """
    if job.state not in _UNFINISHED_STATES:
        return False
    outcome = expire_lease(
        job,
        Job.objects.filter(state=job.state),
        timezone.now(),
        requeue_changes={"state": Job.State.QUEUED},
        abandon_changes={"state": Job.State.FAILED},
    )
    if outcome != LeaseOutcome.HELD:
        job.refresh_from_db()
    return outcome == LeaseOutcome.REQUEUE


def load_job_result(job: Job) -> orjson.Fragment | None:
    """Return the result as encoded JSON, or None unless `job` is done."""
    if job.state != Job.State.DONE:
        return None
    return orjson.Fragment(decompress_blob(bytes(job.data.content), _RESULT_FORMAT))


def run_simulation_job(key: UUID) -> None:
    """Compute and store the result of the job `key`. Do nothing unless the job is in the queued state."""
    job_rows, data_rows = Job.objects.filter(pk=key), JobData.objects.filter(job=key)
    job = job_rows.first()
    if job is None or not claim_lease(job, job_rows.filter(state=Job.State.QUEUED), state=Job.State.RUNNING):
        return
    running_rows, last_report_time = job_rows.filter(state=Job.State.RUNNING), time.monotonic()

    def report_progress(completed_count: int, total_count: int) -> None:
        nonlocal last_report_time
        if time.monotonic() > last_report_time + _PROGRESS_INTERVAL_SECONDS:
            last_report_time = time.monotonic()
            if not renew_lease(running_rows, progress=completed_count / max(total_count, 1)):
                raise _JobCancelledError

    try:
        result = deserialize_value(SimulationSpec, bytes(data_rows.get().content)).compute_result(report_progress)
        (content,) = compress_payloads([orjson.dumps(result)], _RESULT_FORMAT)
    except (_JobCancelledError, JobData.DoesNotExist):
        return
    except Exception:
        logger.exception("The job %s failed", key)
        running_rows.update(state=Job.State.FAILED)
        return
    with transaction.atomic():
        if job_rows.exclude(state=Job.State.DONE).update(state=Job.State.DONE, progress=1):
            data_rows.update(content=content)
