"""The text that the admin shows for a schema field's path and value."""

import json
import re
from typing import Any

from django.utils.text import capfirst

FieldPath = tuple[str, ...]


def format_input_value(value: Any) -> str:
    """Return `value` as the text of a form input: a string unchanged, None as "", and any other value as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    # UTF-8 cannot encode a lone surrogate. Its backslash escape is valid JSON.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode().removesuffix(".0")


def format_field_label(field_name: str) -> str:
    return "AI" if field_name == "ai" else re.sub(r"_m$", " (m)", field_name).replace("_", " ")


def format_path_title(path: FieldPath) -> str:
    return str(capfirst(": ".join(map(format_field_label, path))))
