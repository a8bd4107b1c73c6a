"""The `meta` field: arbitrary JSON data that is validated for size only."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator

from realmwar.formats.documents import resolve_bare_scalars

MAX_META_CHARACTERS = 16_384
MAX_META_DEPTH = 500
_COMPACT_SEPARATORS = (",", ":")


def serialize_meta(meta: dict[str, Any] | None) -> str:
    """Serialize `meta` for storage as ASCII JSON text, which no database reorders or rejects."""
    return "" if meta is None else json.dumps(meta, separators=_COMPACT_SEPARATORS)


def measure_depth(value: object) -> int:
    """Count the levels of nested mappings and lists in `value`, without recursion."""
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    return depth


def _validate_meta(meta: object) -> object:
    if measure_depth(meta) > MAX_META_DEPTH:
        raise ValueError(f"is nested more than {MAX_META_DEPTH} levels deep")
    meta = resolve_bare_scalars(meta)
    try:
        text = json.dumps(meta, allow_nan=False, ensure_ascii=False, separators=_COMPACT_SEPARATORS)
    except ValueError:
        raise ValueError("must hold only what JSON can: no NaN and no infinity") from None
    if len(text) > MAX_META_CHARACTERS:
        raise ValueError(f"is over the limit of {MAX_META_CHARACTERS:,} characters of JSON")
    return meta


Meta = Annotated[dict[Any, Any] | None, BeforeValidator(_validate_meta)]
