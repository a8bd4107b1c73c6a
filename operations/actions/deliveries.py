"""Sending the event feed to webhooks: each game's events in order, each at least once (Standard Webhooks)."""

import logging
import random
import time
from datetime import datetime, timedelta
from http import HTTPStatus
from urllib.parse import quote

import orjson
import standardwebhooks
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from operations.models import Delivery, Webhook
from operations.webhook_client import WebhookPostResult, post_webhook_message
from realms.models import Event, Game
from realmwar.version import VERSION

REQUEST_TIMEOUT_SECONDS = 10
MAX_BATCH_SECONDS = 20
"""After this time, a sender saves its cursor and continues with another game."""
MAX_EVENTS_PER_BATCH = 200
LEASE_DURATION = timedelta(seconds=60)
RETRY_DELAYS_SECONDS = (5, 30, 120, 600, 1800, 3600)
"""The last delay repeats indefinitely."""
RETRY_JITTER = 0.2
"""Each retry delay is shortened by a random fraction up to this."""

logger = logging.getLogger(__name__)


def filter_due_deliveries() -> QuerySet[Delivery]:
    now = timezone.now()
    return (
        Delivery.objects.filter(last_event__lt=F("game__last_event"), due_at__lte=now, webhook__disabled_reason="")
        .exclude(webhook__throttled_until__gt=now)
        .order_by("due_at")
    )


def create_missing_deliveries() -> None:
    """Give each webhook for all games a delivery for every newer game, starting at that game's first event."""
    for webhook in Webhook.objects.filter(game=None):
        game_ids = Game.objects.exclude(deliveries__webhook=webhook).values_list("pk", flat=True)
        Delivery.objects.bulk_create([Delivery(webhook=webhook, game_id=pk) for pk in game_ids], ignore_conflicts=True)


def deliver_next_batch(webhook_id: int) -> bool:
    """Send one batch from the webhook's delivery that has been due longest. Return whether any was due."""
    delivery = filter_due_deliveries().filter(webhook=webhook_id).select_related("game", "webhook").first()
    if delivery is None:
        return False
    lease_until = timezone.now() + LEASE_DURATION
    # No join here: PostgreSQL rechecks the condition on `due_at` after a concurrent claim only outside a subquery.
    if Delivery.objects.filter(pk=delivery.pk, due_at=delivery.due_at).update(due_at=lease_until):
        _record_result(delivery, lease_until, *_send_events(delivery))
    return True


def _record_result(delivery: Delivery, lease_until: datetime, last_event: int, result: WebhookPostResult) -> None:
    now, failure_count, delay_seconds = timezone.now(), 0, 0.0
    if result.error:
        failure_count = 1 if last_event > delivery.last_event else delivery.failures + 1
        backoff_seconds = RETRY_DELAYS_SECONDS[min(failure_count, len(RETRY_DELAYS_SECONDS)) - 1]
        delay_seconds = max(backoff_seconds * random.uniform(1 - RETRY_JITTER, 1), result.retry_after_seconds)
    webhooks = Webhook.objects.filter(pk=delivery.webhook_id)
    with transaction.atomic():
        if result.status == HTTPStatus.GONE:
            webhooks.update(disabled_reason=Webhook.DisabledReason.GONE)
        elif result.retry_after_seconds:
            webhooks.update(throttled_until=now + timedelta(seconds=result.retry_after_seconds))
        Delivery.objects.filter(pk=delivery.pk, due_at=lease_until).update(
            last_event=last_event,
            failures=failure_count,
            error=result.error,
            due_at=now + timedelta(seconds=delay_seconds),
        )
    if result.error:
        next_step = (
            "The webhook is disabled" if result.status == HTTPStatus.GONE else f"Next try in {delay_seconds:.0f} s"
        )
        logger.warning("Event %d did not reach %s: %s. %s", last_event + 1, delivery, result.error, next_step)


def _send_events(delivery: Delivery) -> tuple[int, WebhookPostResult]:
    """Return the number up to which no event is pending, and the result of the request that failed, if any."""
    game, webhook, deadline = delivery.game, delivery.webhook, time.monotonic() + MAX_BATCH_SECONDS
    events = game.events.filter(number__gt=delivery.last_event, number__lte=game.last_event).order_by("number")
    subscribed_events = events.filter(kind__in=webhook.kinds) if webhook.kinds else events
    for sent_count, event in enumerate(subscribed_events[: MAX_EVENTS_PER_BATCH + 1]):
        if sent_count == MAX_EVENTS_PER_BATCH or time.monotonic() > deadline:
            return event.number - 1, WebhookPostResult()
        if (result := _post_event(webhook, game, event)).error:
            return event.number - 1, result
    return game.last_event, WebhookPostResult()


def _post_event(webhook: Webhook, game: Game, event: Event) -> WebhookPostResult:
    payload = {"game": game.key, "number": event.number, "turn": event.turn, "actor": event.actor, "data": event.data}
    body, now = orjson.dumps({"type": event.kind, "timestamp": event.created} | payload).decode(), timezone.now()
    # A restored backup can reuse event numbers, so the id also includes the event's time.
    message_id = f"{quote(game.key)}_{event.number}_{event.created:%Y%m%d%H%M%S%f}"
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"realmwar/{VERSION}",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(message_id, now, body),
    }
    return post_webhook_message(webhook.url, headers, body.encode(), REQUEST_TIMEOUT_SECONDS)
