"""Rejects input that pydantic would coerce to an unintended integer: `true` to 1, and `2.000` to 2."""

import re
from typing import Any

from pydantic_core import core_schema

AMBIGUOUS_NUMBER_PATTERN = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
"""The point in such a number is either a decimal mark or a thousands separator."""
_CHILD_SCHEMA_KEYS = ("schema", "items_schema", "values_schema", "choices")


def validate_integer_input(value: object) -> object:
    if type(value) is int:
        return value
    if isinstance(value, str) and AMBIGUOUS_NUMBER_PATTERN.fullmatch(text := value.strip()):
        interpretations = f"{float(text):g} or {text.replace('.', '')}"
        raise ValueError(f"'{text}' could be {interpretations}; write the integer without a point")
    if isinstance(value, bool):
        raise ValueError(f"must be an integer, not {str(value).lower()}")
    return value


def add_integer_validators(node: Any) -> None:
    """Wrap each integer schema under the pydantic core schema `node` in `validate_integer_input`, in place."""
    if isinstance(node, list):
        for child in node:
            add_integer_validators(child)
    elif not isinstance(node, dict) or node.get("function", {}).get("function") is validate_integer_input:
        return
    elif node["type"] == "int":
        wrapper = core_schema.no_info_before_validator_function(validate_integer_input, node.copy())
        node.clear()
        node.update(wrapper)
    else:
        add_integer_validators([*node.get("fields", {}).values(), *map(node.get, _CHILD_SCHEMA_KEYS)])
