"""Keeping feed clients and webhook receivers consistent across a restore."""

from collections.abc import Iterator
from contextlib import contextmanager

from operations.models import Webhook
from realms.actions.events import PendingEvent, record_events
from realms.models import Game

EVENT_NUMBER_GAP = 10**9
PUBLIC_EVENT_NUMBER_GAP = 50_000
"""Numbers skipped for the events that may have followed a backup. A realm's cursor allows 9 million public events."""


@contextmanager
def continue_event_numbers() -> Iterator[None]:
    """Keep the games of the enclosed restore from reusing event numbers, so that every client receives `restored`."""
    replaced_games = Game.objects.in_bulk(field_name="key")
    yield
    for game in Game.objects.all():
        if replaced_game := replaced_games.get(game.key):
            game.last_event = max(game.last_event, replaced_game.last_event)
            game.last_public_event = max(game.last_public_event, replaced_game.last_public_event)
        else:
            game.last_event += EVENT_NUMBER_GAP
            game.last_public_event += PUBLIC_EVENT_NUMBER_GAP
        record_events(game, [PendingEvent("restored", {})])


@contextmanager
def disable_imported_webhooks() -> Iterator[None]:
    """Disable the webhooks that the enclosed restore adds, so that a copy sends nothing to the original's receivers."""
    enabled_webhooks = Webhook.objects.filter(disabled_reason="")
    enabled_secrets = list(enabled_webhooks.values_list("secret", flat=True))
    yield
    enabled_webhooks.exclude(secret__in=enabled_secrets).update(disabled_reason=Webhook.DisabledReason.RESTORED)
