"""Leases, by which a lost background job is detected and queued again.

A lease only schedules retries. It does not exclude a second attempt, so each job must be safe to run twice.

For a single job, `rows` is a queryset that matches the job's row only while the job is in the state that the caller
requires, and `changes` are further field values for the same UPDATE.
"""

from collections.abc import Mapping
from datetime import datetime
from enum import Enum, auto
from typing import Any, TypeVar

from django.db.models import F, QuerySet

from common.models import LeasedModel

JobT = TypeVar("JobT", bound=LeasedModel)


class LeaseOutcome(Enum):
    HELD = auto()
    """The lease has not expired, or another process has changed the job."""
    REQUEUE = auto()
    """The lease was extended, and the caller must queue the job again."""
    ABANDONED = auto()


def claim_lease(job: JobT, rows: QuerySet[JobT], **changes: Any) -> bool:
    """Count a new attempt at `job` and start its lease. Return whether `rows` matched."""
    lease_until = job.compute_lease_expiry(job.attempts + 1)
    return bool(rows.filter(pk=job.pk).update(attempts=F("attempts") + 1, lease_until=lease_until, **changes))


def renew_lease(rows: QuerySet[JobT], **changes: Any) -> bool:
    """Restart the lease, with the duration of a first attempt. Return whether `rows` matched."""
    return bool(rows.update(lease_until=rows.model.compute_lease_expiry(), **changes))


def filter_expired_leases(rows: QuerySet[JobT], cutoff: datetime) -> QuerySet[JobT]:
    return rows.filter(lease_until__lte=cutoff)


def expire_lease(
    job: JobT,
    rows: QuerySet[JobT],
    cutoff: datetime,
    *,
    abandon_changes: Mapping[str, Any],
    requeue_changes: Mapping[str, Any] | None = None,
) -> LeaseOutcome:
    """If the lease of `job` expired by `cutoff`, extend it for a retry, or abandon the job if it has no attempts left.

    The UPDATE requires `job.lease_until` to be current, so only one of several concurrent callers changes the row.
    """
    if job.lease_until > cutoff:
        return LeaseOutcome.HELD
    unchanged_rows = rows.filter(pk=job.pk, lease_until=job.lease_until)
    if job.has_attempts_left:
        outcome = LeaseOutcome.REQUEUE
        changes = {"lease_until": job.compute_lease_expiry(job.attempts), **(requeue_changes or {})}
    else:
        outcome, changes = LeaseOutcome.ABANDONED, dict(abandon_changes)
    return outcome if unchanged_rows.update(**changes) else LeaseOutcome.HELD
