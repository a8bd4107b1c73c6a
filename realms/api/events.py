"""The event feed."""

from datetime import datetime
from typing import Any

import orjson
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from typing_extensions import TypedDict

from accounts.api.access import GameAccess
from accounts.api.viewsets import GameScopedViewSet
from common.api.pagination import MAX_PAGE_SIZE, NextLinkPagination
from common.api.schemas import JSONObject, TurnNumber
from common.api.validation import validate_request
from realms.models import Event
from realms.queries.events import get_turn_start_cursor, is_cursor_ahead, iterate_events
from realmwar.core.errors import ConflictError
from realmwar.core.schema import Schema

MAX_PAGE_BYTES = 2**20
"""A page exceeds this only if it holds a single event."""


class EventDict(TypedDict):
    number: int
    """Increases with each event. A game master's numbers are consecutive; a realm has its own, with gaps."""
    turn: int
    kind: str
    data: JSONObject
    actor: str | None
    """The user who caused the event. Players see it only in their own realm's private events."""
    created: datetime
    """For players, truncated to the minute."""


class EventQuery(Schema):
    after: int = Field(0, ge=0, le=2**53)
    """The number of the last event that the caller has processed."""
    from_turn: TurnNumber | None = None
    """Skips the events from before this turn opened."""
    limit: int = Field(100, ge=1, le=MAX_PAGE_SIZE)
    """The maximum number of events on a page. A page also ends at 1 MB, so follow `next`."""


class EventPagination(NextLinkPagination):
    """Ends a page at the query's `limit` or at MAX_PAGE_BYTES. The cursor is the parameter `after`."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        """Return a page of `queryset`, which is an iterator of `EventDict`."""
        page: list[EventDict] = []
        limit, page_bytes = view.validated_data["query"].limit, 0
        for event in queryset:
            page_bytes += len(orjson.dumps(event))
            if len(page) == limit or (page and page_bytes > MAX_PAGE_BYTES):
                self.next_url = replace_query_param(request.build_absolute_uri(), "after", page[-1]["number"])
                break
            page.append(event)
        return page


@extend_schema(tags=["Events"])
class EventViewSet(GameScopedViewSet):
    pagination_class = EventPagination

    @extend_schema(operation_id="list_events", responses=EventDict)
    @validate_request(query=EventQuery)
    def list(self, request: Request, game: str, query: EventQuery) -> Response:
        """List the game's events in order.

        Keep the last `number` and pass it as `after`: no event is then missed or repeated. If events after it were
        pruned, an event of kind `events_pruned` replaces them.
        """
        access = self.access
        if is_cursor_ahead(access.game, access.realm, query.after):
            raise ConflictError(
                f"after={query.after} is beyond the last event; if the game was restored from a backup, "
                "reload its state and continue from its feed_start",
                "cursor_ahead",
            )
        turn_start = get_turn_start_cursor(access.game, access.realm, query.from_turn) if query.from_turn else 0
        events = iterate_events(access.game, access.realm, max(query.after, turn_start), query.limit + 1)
        page = self.paginate_queryset(_serialize_event(access, number, event) for number, event in events)
        return self.get_paginated_response(page)


def _serialize_event(access: GameAccess, number: int, event: Event) -> EventDict:
    is_actor_visible = access.realm is None or event.audience == Event.encode_audience([access.realm.pk])
    return {
        "number": number,
        "turn": event.turn,
        "kind": event.kind,
        "data": event.data,
        "actor": (is_actor_visible and event.actor) or None,
        # A turn's duration would reveal how much fighting it had.
        "created": event.created if access.is_master else event.created.replace(second=0, microsecond=0),
    }
