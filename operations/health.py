"""The health report of an installation."""

from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError

from common.task_dispatch import probe_redis
from operations.queries import HEALTH_ISSUE_KINDS, list_health_issues


def build_health_report(*, detailed: bool) -> dict[str, Any]:
    """Game keys and error messages are included only if `detailed`."""
    redis_error = probe_redis() if settings.REDIS_URL else None
    redis_status = ("ok" if redis_error is None else "down") if settings.REDIS_URL else "unused"
    redis_detail = {"redis_error": redis_error} if detailed and redis_error else {}
    try:
        issues = list_health_issues()
    except DatabaseError:
        return {"status": "down", "database": "down", "redis": redis_status, **redis_detail}
    return {
        "status": "degraded" if issues or redis_status == "down" else "ok",
        "database": "ok",
        "redis": redis_status,
        **redis_detail,
        **{kind: sum(issue.kind == kind for issue in issues) for kind in HEALTH_ISSUE_KINDS},
        **({"troubles": [asdict(issue) for issue in issues]} if detailed else {}),
    }
