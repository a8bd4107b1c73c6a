"""Writing to the event feed."""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import orjson
from django.utils import timezone

from common.bulk import insert_rows
from realms.actions.storage_quota import charge_storage
from realms.models import Event, Game

EVENT_OVERHEAD_BYTES = 256
"""An estimate of an event's row and index entries, without its `data`."""


class PendingEvent(NamedTuple):
    kind: str
    data: dict[str, Any]
    audience: str = Event.PUBLIC_AUDIENCE


def record_events(game: Game, events: Sequence[PendingEvent], *, actor: str = "", turn: int | None = None) -> None:
    """Append `events` to the feed, by default in the open turn. With an `actor`, charge them to the storage quota.

    `game` must be locked. Its counter then numbers events in commit order, which serial ids do not guarantee.
    """
    if actor:
        charge_storage(game, sum(map(_compute_charged_bytes, events)))
    first_number = game.last_event + 1
    columns = {name: [getattr(event, name) for event in events] for name in PendingEvent._fields}
    public_numbers = count(game.last_public_event + 1)
    columns["public_number"] = [
        next(public_numbers) if event.audience == Event.PUBLIC_AUDIENCE else None for event in events
    ]
    insert_rows(
        Event,
        {"number": range(first_number, first_number + len(events)), **columns},
        game=game.pk,
        turn=game.open_turn if turn is None else turn,
        actor=actor,
        created=timezone.now(),
    )
    game.last_event += len(events)
    game.last_public_event = next(public_numbers) - 1
    game.save(update_fields=["last_event", "last_public_event"])


def _compute_charged_bytes(event: PendingEvent) -> int:
    """Return the size of `event` for the storage quota.

    Events that end a turn or remove a player are free, so that an exhausted quota cannot block a game. They cannot
    repeat within a turn without a charged change in between.
    """
    if event.kind in ("turn_sealed", "player_left") or (event.kind == "readiness_changed" and event.data["ready"]):
        return 0
    return EVENT_OVERHEAD_BYTES + len(orjson.dumps(event.data))
