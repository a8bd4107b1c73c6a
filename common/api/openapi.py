"""drf-spectacular's support for TypedDict responses and for the input that `validate_request` declares."""

import inspect
from abc import ABCMeta
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter
from pydantic import ConfigDict, TypeAdapter
from typing_extensions import is_typeddict

from common.api.exceptions import ErrorDict


class ViewSetSchema(AutoSchema):
    """Describes an action of a `BaseViewSet`.

    The first paragraph of the action's docstring is the summary. A permission can add a sentence with the attribute
    `openapi_description`, and headers with `openapi_parameters`.
    """

    view: Any

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            operation["responses"]["4XX"] = {
                "content": {"application/json": {"schema": self.resolve_serializer(ErrorDict, "response").ref}},  # type: ignore[arg-type]
                "description": "The request was rejected. Nothing has changed.",
            }
        return operation

    def get_summary(self) -> str:
        return self._get_docstring().partition("\n\n")[0].rstrip(".")

    def get_description(self) -> str:  # type: ignore[override]
        notes = [getattr(permission, "openapi_description", "") for permission in self.view.get_permissions()]
        return "\n\n".join(filter(None, [self._get_docstring().partition("\n\n")[2], *notes]))

    def get_request_serializer(self) -> Any:
        return self.view.request_spec.body

    def get_override_parameters(self) -> list[Any]:
        parameters = [
            parameter
            for permission in self.view.get_permissions()
            for parameter in getattr(permission, "openapi_parameters", ())
        ]
        query_schema = self.view.request_spec.query.model_json_schema() if self.view.request_spec.query else {}
        for name, field_schema in query_schema.get("properties", {}).items():
            description = field_schema.pop("description", "")
            # An optional parameter is omitted, never null.
            value_schema = field_schema["anyOf"][0] if "anyOf" in field_schema else field_schema
            is_required = name in query_schema.get("required", ())
            parameters.append(OpenApiParameter(name, value_schema, required=is_required, description=description))
        return parameters

    def get_paginated_name(self, serializer_name: str) -> str:
        return f"{serializer_name}Page"

    def _get_docstring(self) -> str:
        return inspect.cleandoc(getattr(self.view, self.view.action).__doc__ or "")


class AnyTypedDict(metaclass=ABCMeta):  # noqa: B024
    """A virtual base class of every TypedDict, since drf-spectacular selects an extension with `issubclass`."""

    @classmethod
    def __subclasshook__(cls, subclass: type) -> bool:
        return is_typeddict(subclass)


class TypedDictExtension(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    """Publishes a TypedDict, and each type that it refers to, as a named component."""

    target_class = AnyTypedDict
    match_subclasses = True

    def get_name(self, auto_schema: AutoSchema, direction: str) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: AutoSchema, direction: str) -> str:
        return self.get_name(auto_schema, direction)

    def map_serializer(self, auto_schema: AutoSchema, direction: str) -> dict[str, Any]:
        # TypeAdapter accepts a config for a list of TypedDicts, but not for a TypedDict itself.
        adapter = TypeAdapter(list[self.target], config=ConfigDict(use_attribute_docstrings=True))  # type: ignore[name-defined]
        definitions = adapter.json_schema(ref_template="#/components/schemas/{model}", mode="serialization")["$defs"]
        target_schema: dict[str, Any] = definitions.pop(self.target.__name__)
        for name, schema in definitions.items():
            auto_schema.registry.register_on_missing(ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name))  # type: ignore[no-untyped-call]
        return target_schema
