"""Validation of query strings and bodies by pydantic schemas."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import HttpResponseBase, QueryDict
from rest_framework.request import Request

from realmwar.core.errors import ValidationError, ValidationIssue
from realmwar.core.schema import Schema, parse_schema
from realmwar.formats.documents import Document

DEFAULT_MAX_BODY_BYTES = 2 * 2**20

ViewMethod = Callable[..., HttpResponseBase]


@dataclass(frozen=True)
class RequestSpec:
    """The input that a view method accepts. Any other query parameter or body is a 400."""

    query: type[Schema] | None = None
    body: type[Schema] | None = None
    max_body_bytes: int = DEFAULT_MAX_BODY_BYTES

    def validate(self, request: Request) -> dict[str, Any]:
        """Return the parsed `query` and `body`, each only if it has a schema."""
        self._check_parameter_names(request.query_params)
        validated_data: dict[str, Any] = {}
        if self.query:
            validated_data["query"] = parse_schema(self.query, request.query_params.dict())
        if self.body:
            document = Document(request.data)
            with document.add_error_locations():
                validated_data["body"] = parse_schema(self.body, document.data)
        elif request.data not in (None, {}):
            raise ValidationError("this operation takes no request body")
        return validated_data

    def _check_parameter_names(self, parameters: QueryDict) -> None:
        """Reject repeated parameters, and all parameters if there is no `query` schema to reject unknown ones."""
        issues = [
            ValidationIssue((name,), f"is given {len(values)} times; give it once")
            for name, values in parameters.lists()
            if len(values) > 1
        ]
        if self.query is None:
            for name in parameters:
                advice = "; send it in the JSON body" if self.body and name in self.body.model_fields else ""
                issues.append(ValidationIssue((name,), f"is not a query parameter of this operation{advice}"))
        if issues:
            raise ValidationError(issues)


def validate_request(
    *, query: type[Schema] | None = None, body: type[Schema] | None = None, max_body_bytes: int = DEFAULT_MAX_BODY_BYTES
) -> Callable[[ViewMethod], ViewMethod]:
    """Declare the input of a `BaseViewSet` method, which receives it parsed in the arguments `query` and `body`.

    The OpenAPI schema takes the operation's query parameters and request body from the same declaration.
    """

    def decorate_method(method: ViewMethod) -> ViewMethod:
        @wraps(method)
        def call_with_validated_data(view: Any, request: Request, **url_kwargs: Any) -> HttpResponseBase:
            return method(view, request, **url_kwargs, **view.validated_data)

        vars(call_with_validated_data)["request_spec"] = RequestSpec(query, body, max_body_bytes)
        return call_with_validated_data

    return decorate_method
