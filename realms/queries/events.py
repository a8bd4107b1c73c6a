"""Reading the event feed.

Gaps in `Event.number` would reveal to a realm how many private events other realms have, so a realm's cursors are
numbered separately. The nth public event has the cursor n * PUBLIC_CURSOR_STRIDE and starts segment n. The realm's
private events in that segment take the following cursors.
"""

from collections.abc import Iterator
from itertools import chain

from django.db.models import Q

from realms.models import Event, Game, Realm

PUBLIC_CURSOR_STRIDE = 10**9
_FETCH_SIZE = 20
"""Rows per database fetch. It is small because one event can hold megabytes."""


def get_latest_cursor(game: Game, realm: Realm | None) -> int:
    """Return a cursor that precedes every future event. For a realm, it also precedes the latest private events."""
    return game.last_public_event * PUBLIC_CURSOR_STRIDE if realm else game.last_event


def get_turn_start_cursor(game: Game, realm: Realm | None, turn: int) -> int:
    """Return the cursor of the event that opened `turn`, which is the sealing of the previous turn."""
    seal_events = game.events.filter(public_number__isnull=False, kind="turn_sealed", turn__lt=turn)
    number, public_number = seal_events.order_by("public_number").values_list("number", "public_number").last() or (
        0,
        0,
    )
    return (public_number or 0) * PUBLIC_CURSOR_STRIDE if realm else number


def is_cursor_ahead(game: Game, realm: Realm | None, after: int) -> bool:
    """Whether `after` is a cursor that the feed has not reached, as after restoring an older backup."""
    return after // PUBLIC_CURSOR_STRIDE > game.last_public_event if realm else after > game.last_event


def iterate_events(game: Game, realm: Realm | None, after: int, limit: int) -> Iterator[tuple[int, Event]]:
    """Yields (number, event) for the events after `after` that `realm`, or with None a game master, may see.

    It reads at most `limit` rows per query, lazily. If `after` precedes pruned events, the first item is an unsaved
    `events_pruned` event, numbered just below the first event that was kept.
    """
    public_events = game.events.filter(public_number__isnull=False).order_by("public_number")
    first_kept_event = public_events.defer("data").first()
    if first_kept_event and first_kept_event.public_number and first_kept_event.public_number > 1:
        last_pruned_number = (
            first_kept_event.public_number * PUBLIC_CURSOR_STRIDE if realm else first_kept_event.number
        ) - 1
        if after < last_pruned_number:
            after = last_pruned_number
            yield (
                after,
                Event(kind="events_pruned", turn=first_kept_event.turn, data={}, created=first_kept_event.created),
            )
    if realm is None:
        for event in game.events.filter(number__gt=after).order_by("number")[:limit].iterator(_FETCH_SIZE):
            yield event.number, event
        return
    audiences = Q(audience=Event.PUBLIC_AUDIENCE) | Q(audience__contains=Event.encode_audience([realm.pk]))
    visible_events, (segment, offset) = (
        game.events.filter(audiences).order_by("number"),
        divmod(after, PUBLIC_CURSOR_STRIDE),
    )
    public_event_numbers = public_events.values_list("number", flat=True)
    segment_start = public_event_numbers.filter(public_number=segment).first()
    segment_end = public_event_numbers.filter(public_number__gt=segment).first() or game.last_event + 1
    # A segment has no public event if it precedes the first one, was pruned, or was lost by restoring a backup.
    current_segment = (
        visible_events.filter(number__gt=segment_start, number__lt=segment_end)[offset : offset + limit]
        if segment_start
        else visible_events.none()
    )
    later_segments = visible_events.filter(number__range=(segment_end, game.last_event))[:limit]
    for event in chain(current_segment.iterator(_FETCH_SIZE), later_segments.iterator(_FETCH_SIZE)):
        after = event.public_number * PUBLIC_CURSOR_STRIDE if event.public_number else after + 1
        yield after, event
