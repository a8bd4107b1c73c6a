from collections.abc import Mapping
from typing import IO, Any

from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from common.api.exceptions import BadJsonError, TooLargeError
from realmwar.core.errors import ValidationError
from realmwar.formats.documents import parse_json


class JSONRequest(Request):
    """A request whose body is JSON whatever its Content-Type, because `curl -d` declares a form.

    This allows no cross-site request forgery, since the API does not authenticate by cookie.
    """

    @property
    def content_type(self) -> str:  # type: ignore[override]
        return StrictJSONParser.media_type

    @property
    def stream(self) -> Any:
        # Django treats a chunked body as empty, although the WSGI server has reassembled it.
        is_chunked = not self.META.get("CONTENT_LENGTH") and self.META.get("wsgi.input_terminated")
        return self.META["wsgi.input"] if is_chunked else super().stream


class StrictJSONParser(BaseParser):
    """Parses JSON as in world files, which rejects duplicate keys, up to the view's `max_body_bytes`."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        assert parser_context is not None
        max_bytes = parser_context["max_body_bytes"]
        declared_length = parser_context["request"].META.get("CONTENT_LENGTH")
        if int(declared_length or 0) > max_bytes or len(content := stream.read(max_bytes + 1)) > max_bytes:
            raise TooLargeError(f"the body is over this operation's limit of {max_bytes >> 20} MB")
        try:
            return parse_json(content or b"{}")
        except ValidationError as error:
            raise BadJsonError(error.issues, "the body") from None
