"""Keyset pagination. A cursor holds only the last item's sort values, so it reveals nothing that the item does not."""

import base64
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import orjson
from django.db.models import Q
from pydantic import Field
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from common.api.schemas import MAX_TURN
from realmwar.core.errors import ValidationError, ValidationIssue
from realmwar.core.schema import Schema

MAX_PAGE_SIZE = 10_000

RowT = TypeVar("RowT")


class PageQuery(Schema):
    cursor: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{0,1000}$")
    """The position at which the page starts. Follow `next` instead of constructing one."""
    limit: int = Field(100, ge=1, le=MAX_PAGE_SIZE)
    """The maximum number of items on a page."""

    def decode_cursor(self, value_types: Iterable[type]) -> list[Any] | None:
        """Return the cursor's values, or None on the first page. Raise ValidationError unless they match the types."""
        if not self.cursor:
            return None
        try:
            values = orjson.loads(base64.urlsafe_b64decode(self.cursor + "=="))
        except ValueError:
            values = None
        has_expected_types = isinstance(values, list) and list(map(type, values)) == list(value_types)
        if not (has_expected_types and all(map(_is_valid_column_value, values))):
            raise ValidationError([ValidationIssue(("cursor",), "is not a cursor of this list")])
        return list(values)


class NextLinkPagination(BasePagination):
    """The envelope of every list. A subclass selects the rows and sets `next_url`."""

    next_url: str | None = None

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next_url})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {
                "results": schema,
                "next": {
                    "anyOf": [{"type": "string"}, {"type": "null"}],
                    "description": "The URL of the next page; null on the last.",
                },
            },
        }


class KeysetPagination(NextLinkPagination):
    """Paginates by the view's `cursor_fields`. The view's query schema must extend `PageQuery`."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        """Return a page of `queryset`, whose rows are model instances or the dicts of `values()`."""
        query, fields = view.validated_data["query"], view.cursor_fields
        if cursor_values := query.decode_cursor(fields.values()):
            queryset = queryset.filter(_build_keyset_filter(list(zip(fields, cursor_values, strict=True))))

        def get_sort_values(row: Any) -> list[Any]:
            return [(row if isinstance(row, dict) else vars(row))[name.lstrip("-")] for name in fields]

        rows = list(queryset.order_by(*fields)[: query.limit + 1])
        return self.paginate_rows(rows, request, query.limit, get_sort_values)

    def paginate_rows(
        self, rows: list[RowT], request: Request, limit: int, get_sort_values: Callable[[RowT], Sequence[Any]]
    ) -> list[RowT]:
        """Return the first `limit` of the sorted `rows` that follow the cursor. Any further row implies a next page."""
        if len(rows) > limit:
            cursor = base64.urlsafe_b64encode(orjson.dumps(get_sort_values(rows[limit - 1]))).decode().rstrip("=")
            self.next_url = replace_query_param(request.build_absolute_uri(), "cursor", cursor)
        return rows[:limit]


def _is_valid_column_value(value: str | int) -> bool:
    return "\0" not in value if isinstance(value, str) else 0 <= value <= MAX_TURN


def _build_keyset_filter(field_values: list[tuple[str, Any]]) -> Q:
    """Match the rows that sort after `field_values`. Each field gets its own bound, where an index scan can start."""
    (name, value), *remaining = field_values
    lookup = f"{name[1:]}__lt" if name.startswith("-") else f"{name}__gt"
    if not remaining:
        return Q((lookup, value))
    return Q((f"{lookup}e", value)) & (Q((lookup, value)) | _build_keyset_filter(remaining))
