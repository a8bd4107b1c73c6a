"""Validates the arguments of the public functions. The path of each issue starts at the parameter's name."""

import json
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from realmwar.api.world import GameWorld
from realmwar.core.errors import ErrorPath, ValidationError, ValidationIssue, format_value
from realmwar.formats.documents import Document, read_document

DocumentSource = Mapping[str, Any] | str | os.PathLike[str]
"""The content of a file, or its path."""

_JSON_SCALAR_TYPES = (str, int, float, type(None))
_NUMPY_SCALAR_TYPES = (np.integer, np.floating, np.bool_)


def validate_arguments(world: object, seed: object, more_issues: Iterable[ValidationIssue] = ()) -> None:
    """Raise one `ValidationError` with the issues of `world` and `seed`, followed by `more_issues`."""
    issues = []
    if not isinstance(world, GameWorld):
        message = f"must come from load_world() or TurnResult.world, not be of type {type(world).__name__}"
        issues.append(ValidationIssue(("world",), message))
    if not is_integer(seed):
        issues.append(ValidationIssue(("seed",), f"must be an integer, not {format_value(seed)}"))
    if issues := [*issues, *more_issues]:
        raise ValidationError(issues)


def is_integer(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def convert_to_path(value: object) -> Path | None:
    """Return `value` as a path, or None if it is of another type, is empty, or contains a null character."""
    text = os.fspath(value) if isinstance(value, str | os.PathLike) else None
    return Path(text) if isinstance(text, str) and text and "\0" not in text else None


def read_sheets(orders: object) -> tuple[list[Document], list[ValidationIssue]]:
    """Return a document for each readable item of `orders`, and the issues of the others."""
    if isinstance(orders, str | bytes | Mapping) or not isinstance(orders, Iterable):
        return [], [ValidationIssue(("orders",), f"must be a list of order sheets, not {format_value(orders)}")]
    documents, issues = [], []
    for index, sheet in enumerate(orders):
        try:
            if isinstance(sheet, Mapping):
                documents.append(Document(copy_as_json(sheet), f"orders[{index}]"))
            elif path := convert_to_path(sheet):
                documents.append(read_document(path))
            else:
                raise ValidationError(f"must be a dict or a path, not {format_value(sheet)}")
        except ValidationError as error:
            issues += [locate_sheet_issue(issue, index, error.source) for issue in error.issues]
    return documents, issues


def locate_sheet_issue(issue: ValidationIssue, index: int, source: str) -> ValidationIssue:
    """Return `issue` with a path that starts at `orders[index]`, and with the sheet's file name in its hint."""
    file_name = "" if source == f"orders[{index}]" else source
    return replace(issue, path=("orders", index, *issue.path), hint=", ".join(filter(None, (file_name, issue.hint))))


def copy_as_json(data: Mapping[str, Any]) -> Any:
    """Return a deep copy of `data` with the types that a JSON file would give. Tuples and NumPy scalars convert."""
    try:
        return json.loads(json.dumps(data, default=_convert_to_json_type))
    except TypeError:
        raise ValidationError(list(_find_unsupported_values(data))) from None
    except (ValueError, RecursionError) as error:
        raise ValidationError(f"cannot be represented as JSON: {error}") from None


def _convert_to_json_type(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, _NUMPY_SCALAR_TYPES):
        return value.item()
    raise TypeError(type(value))


def _find_unsupported_values(data: object) -> Iterator[ValidationIssue]:
    stack: list[tuple[ErrorPath, object]] = [((), data)]
    visited_ids = set()
    while stack:
        path, value = stack.pop()
        if isinstance(value, _JSON_SCALAR_TYPES + _NUMPY_SCALAR_TYPES):
            continue
        if not isinstance(value, Mapping | list | tuple):
            yield ValidationIssue(path, f"must be a value that JSON can hold, not of type {type(value).__name__}")
        elif id(value) not in visited_ids:
            visited_ids.add(id(value))
            if isinstance(value, Mapping):
                for key in value:
                    if not isinstance(key, _JSON_SCALAR_TYPES):
                        yield ValidationIssue(path, f"the field name {format_value(key)} must be a string")
                stack += reversed([((*path, str(key)), child) for key, child in value.items()])
            else:
                stack += reversed([((*path, index), child) for index, child in enumerate(value)])
