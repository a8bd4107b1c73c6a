"""Health checks for failed or overdue turns and failing webhooks."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from operations.models import Delivery
from turns.models import Schedule, Turn

OVERDUE_THRESHOLD = timedelta(minutes=5)
WEBHOOK_FAILURE_THRESHOLD = 3


@dataclass(frozen=True)
class HealthIssue:
    kind: str
    game: str
    turn: int
    cause: str


HEALTH_ISSUE_KINDS = ("failed_turns", "overdue_turns", "failing_webhooks")


def list_health_issues() -> list[HealthIssue]:
    return [*_list_sealed_turn_issues(), *_list_deadline_issues(), *_list_webhook_issues()]


def _list_sealed_turn_issues() -> list[HealthIssue]:
    issues, overdue_cutoff = [], timezone.now() - OVERDUE_THRESHOLD
    for turn in Turn.objects.filter(state=Turn.State.SEALED).select_related("game"):
        if turn.stopped or turn.failures:
            retry_status = "stopped" if turn.stopped else "will be tried again"
            issues.append(HealthIssue("failed_turns", turn.game.key, turn.number, f"{retry_status}: {turn.error}"))
        elif turn.sealed_at < overdue_cutoff:
            cause = "an attempt has begun but not ended" if turn.attempts else "no worker has taken it"
            issues.append(HealthIssue("overdue_turns", turn.game.key, turn.number, f"sealed, and {cause}"))
    return issues


def _list_deadline_issues() -> list[HealthIssue]:
    overdue_schedules = Schedule.objects.filter(
        deadline__lt=timezone.now() - OVERDUE_THRESHOLD, game__open_turn=F("game__resolved_turn") + 1
    )
    cause = "its deadline has passed, and no sweep has sealed it"
    return [
        HealthIssue("overdue_turns", key, turn, cause)
        for key, turn in overdue_schedules.values_list("game__key", "game__open_turn")
    ]


def _list_webhook_issues() -> list[HealthIssue]:
    failing_deliveries = Delivery.objects.filter(
        Q(failures__gte=WEBHOOK_FAILURE_THRESHOLD) | ~Q(webhook__disabled_reason="")
    )
    return [
        HealthIssue(
            "failing_webhooks",
            delivery.game.key,
            delivery.game.open_turn,
            f"{delivery.webhook}: {delivery.webhook.describe_disabled_state() or delivery.error}",
        )
        for delivery in failing_deliveries.select_related("game", "webhook")
    ]
