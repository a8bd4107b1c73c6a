"""Base types of requests and responses.

A request is validated by a pydantic `Schema`. A response is a TypedDict named `...Dict`, which the view constructs,
mypy checks, and the OpenAPI schema is generated from. A document that the library builds is described by a
`DocumentSchema` named `...Schema`; the tests validate every response against the OpenAPI schema.

Pydantic does not inherit a TypedDict's attribute docstrings, so a base class describes its fields with `Field`.
"""

from typing import Annotated, Any

import orjson
from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from typing_extensions import TypedDict

from realmwar.core.schema import Schema
from realmwar.diplomacy.relations import RelationLabel
from realmwar.state.units import StanceLabel

MAX_TURN = 2**31 - 1


def document_as(public_type: Any) -> GetPydanticSchema:
    """Return `Annotated` metadata that makes the OpenAPI schema describe a field as `public_type`."""
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(public_type))


JSONObject = dict[str, Any]
EncodedJSONObject = Annotated[orjson.Fragment, document_as(JSONObject)]
"""An object that is already JSON text, which the renderer copies without parsing."""
TurnNumber = Annotated[int, Field(ge=1, le=MAX_TURN)]
StanceString = Annotated[str, document_as(StanceLabel)]
RelationString = Annotated[str, document_as(RelationLabel)]


class DocumentSchema(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, defer_build=True)


class TurnGuardedRequest(Schema):
    """The body of an order."""

    turn: TurnNumber | None = None
    """The turn that the order is for. If another turn is open, nothing changes and the response is 409."""


class OrderReceiptDict(TypedDict):
    effective_turn: Annotated[int, Field(description="The first turn that will use the order.")]


def wrap_stored_json(text: str) -> orjson.Fragment | None:
    """Return the JSON `text` for verbatim output, or None if it is empty."""
    return orjson.Fragment(text) if text else None
