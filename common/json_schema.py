"""The JSON schema of a pydantic model, in the form that the admin's forms and the ruleset reference read."""

from functools import cache
from typing import Any

from realmwar.core.schema import Schema

SchemaNode = dict[str, Any]
"""A JSON schema or subschema with its `$ref`s inlined. A node that accepts null has `"nullable": True`."""

_SCALAR_TYPES = ("boolean", "integer", "number", "string")
_BOUND_PREFIXES = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "to", "exclusiveMaximum": "to under"}


@cache
def get_resolved_schema(schema_class: type[Schema]) -> SchemaNode:
    """Return the root node of the JSON schema of `schema_class`. The result is cached and must not be mutated."""
    root = schema_class.model_json_schema()
    return _resolve_node(root, root.get("$defs", {}))


def _resolve_node(node: SchemaNode, definitions: dict[str, SchemaNode]) -> SchemaNode:
    node = dict(node)
    if reference := node.pop("$ref", None):
        return _resolve_node(definitions[reference.rpartition("/")[2]] | node, definitions)
    if {"type": "null"} in (variants := node.pop("anyOf", [])):
        return _resolve_node((variants[0] if len(variants) == 2 else {}) | node | {"nullable": True}, definitions)
    if "properties" in node:
        node["properties"] = {name: _resolve_node(child, definitions) for name, child in node["properties"].items()}
    if isinstance(value_node := node.get("additionalProperties"), dict):
        node["additionalProperties"] = _resolve_node(value_node, definitions)
    return node


def is_scalar_node(node: SchemaNode) -> bool:
    """Return whether `node` describes an enum member, a boolean, a number or a string."""
    return "enum" in node or node.get("type") in _SCALAR_TYPES


def format_constraints(node: SchemaNode) -> str:
    """Describe the type and the bounds of `node`, as in "a whole number from 0 to 100". The result may be empty."""
    type_text = "a whole number" if node.get("type") == "integer" else "" if is_scalar_node(node) else "JSON"
    bounds = [f"{prefix} {node[key]:,}".removesuffix(".0") for key, prefix in _BOUND_PREFIXES.items() if key in node]
    return " ".join([type_text, *bounds]).strip()
