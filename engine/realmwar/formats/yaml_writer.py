"""Serializes a world file as YAML that `documents` parses back to the same data."""

import json
import re
from typing import Any

import yaml

from realmwar.formats.documents import JSON_TAG, MAX_DEPTH, TYPED_SCALAR_PATTERN
from realmwar.formats.world_files.meta import measure_depth, serialize_meta

_LEVELS_ABOVE_META = 3
_SURROGATE_PATTERN = re.compile(r"[\ud800-\udfff]")


class _JsonScalar(str):
    """JSON text that is written under `JSON_TAG`."""

    __slots__ = ()


class _Dumper(yaml.CSafeDumper):
    """Quotes every string that the parser would resolve to a number."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", TYPED_SCALAR_PATTERN, list("-0123456789"))
_Dumper.add_representer(_JsonScalar, lambda dumper, text: dumper.represent_scalar(JSON_TAG, str(text)))


def dump_yaml(file: dict[str, Any]) -> str:
    sections = {
        name: [_wrap_unrepresentable_meta(entry) for entry in value] if isinstance(value, list) else value
        for name, value in file.items()
    }
    return yaml.dump(sections, Dumper=_Dumper, sort_keys=False, default_flow_style=None, allow_unicode=True, width=200)


def _wrap_unrepresentable_meta(entry: dict[str, Any]) -> dict[str, Any]:
    """YAML has no form for a lone surrogate, and the parser limits depth. Such a `meta` is written as JSON text."""
    meta = entry.get("meta")
    if meta and (
        measure_depth(meta) > MAX_DEPTH - _LEVELS_ABOVE_META
        or _SURROGATE_PATTERN.search(json.dumps(meta, ensure_ascii=False))
    ):
        return entry | {"meta": _JsonScalar(serialize_meta(meta))}
    return entry
