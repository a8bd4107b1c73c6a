"""Routers, and the path converters `key` and `number`."""

import unicodedata
from typing import Any

from django.urls import register_converter
from django.urls.converters import StringConverter
from rest_framework.routers import Route, SimpleRouter

GAME_PREFIX = "games/<key:game>"


class KeyConverter(StringConverter):
    regex = r"[^/\x00-\x1f]{1,200}"

    def to_python(self, value: str) -> str:
        return unicodedata.normalize("NFC", value)


class NumberConverter(StringConverter):
    """At most nine digits, so that the value fits a 32-bit column."""

    regex = "[0-9]{1,9}"

    def to_python(self, value: str) -> Any:
        return int(value)


register_converter(KeyConverter, "key")
register_converter(NumberConverter, "number")


class CollectionRouter(SimpleRouter):
    """DRF's standard routes, plus PATCH and DELETE on the list's URL."""

    routes = [
        Route(
            url="{prefix}{trailing_slash}",
            mapping={"get": "list", "post": "create", "patch": "bulk_partial_update", "delete": "destroy_matching"},
            name="{basename}-list",
            detail=False,
            initkwargs={},
        ),
        *SimpleRouter.routes[1:],
    ]

    def __init__(self) -> None:
        super().__init__(use_regex_path=False)


class SingletonRouter(CollectionRouter):
    """Routes for a resource that has no key of its own, such as a game's schedule."""

    routes = [
        Route(
            url="{prefix}{trailing_slash}",
            mapping={"get": "retrieve", "put": "update", "patch": "partial_update"},
            name="{basename}",
            detail=False,
            initkwargs={},
        ),
        SimpleRouter.routes[1],  # The route of `@action(detail=False)`.
    ]
