"""Adding, enabling and removing webhooks."""

import secrets
from base64 import b64encode
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from operations.models import MAX_URL_LENGTH, Delivery, Webhook
from realms.models import Game
from realmwar.core.errors import NotFoundError, ValidationError, format_unknown_name, format_value

EVENT_KINDS = (
    *("game_created", "ruleset_published", "schedule_changed", "readiness_changed", "rolled_back", "restored"),
    *("turn_sealed", "turn_resolved", "turn_stopped", "battle_fought", "region_taken"),
    *("relation_changed", "relation_declared", "offer_made", "offer_accepted", "offer_withdrawn"),
    *("stances_ordered", "units_capped", "realm_capped", "captains_appointed"),
    *("plan_kept", "plan_discarded", "orders_given", "orders_withdrawn", "player_joined", "player_left"),
    *("world_synced", "thing_added", "thing_changed", "thing_removed"),
)


def add_webhook(url: str, game: Game | None = None, kinds: Sequence[str] = ()) -> Webhook:
    """Subscribe `url` to future events of `game`, or of all games if it is None. Empty `kinds` means every kind."""
    secret = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
    with transaction.atomic():
        webhook = Webhook.objects.create(
            game=game,
            url=_validate_url(url.strip()),
            secret=secret,
            kinds=[_validate_event_kind(kind) for kind in kinds],
        )
        games = Game.objects.filter(pk=game.pk) if game else Game.objects.all()
        Delivery.objects.bulk_create(
            Delivery(webhook=webhook, game_id=pk, last_event=last_event)
            for pk, last_event in games.values_list("pk", "last_event")
        )
    return webhook


def enable_webhook(webhook_id: int) -> None:
    """Resume delivery from the first pending event, cancelling any retry delay."""
    with transaction.atomic():
        if not Webhook.objects.filter(pk=webhook_id).update(disabled_reason="", throttled_until=None):
            raise NotFoundError(f"there is no webhook {webhook_id}")
        Delivery.objects.filter(webhook=webhook_id, failures__gt=0).update(due_at=timezone.now(), failures=0, error="")


def remove_webhook(webhook_id: int) -> None:
    if not Webhook.objects.filter(pk=webhook_id).delete()[0]:
        raise NotFoundError(f"there is no webhook {webhook_id}")


def _validate_event_kind(kind: str) -> str:
    """Reject an unknown `kind`: its webhook would never send anything, yet be reported as healthy."""
    if (normalized_kind := kind.strip().lower()) not in EVENT_KINDS:
        raise ValidationError(format_unknown_name("kind of event", kind, EVENT_KINDS))
    return normalized_kind


def _validate_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or len(url) > MAX_URL_LENGTH or not (url.isascii() and url.isprintable()) or " " in url:
        raise ValidationError(f"{format_value(url)} is not an http:// or https:// address in plain ASCII")
    if parts.username is not None:
        raise ValidationError(
            "a webhook's address takes no user or password: the receiver checks the signature instead"
        )
    return url
