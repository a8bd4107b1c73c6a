"""Collects all of a world file's issues.

Parsing stops at the first stage that fails, so an invalid value hides an invalid reference. Each pass therefore removes
the invalid values and parses the rest again.
"""

from typing import Any

from realmwar.core.errors import ErrorPath, ValidationError, ValidationIssue
from realmwar.core.text import normalize_name
from realmwar.formats.documents import Document
from realmwar.formats.world_files.reader import parse_world
from realmwar.turns.world import World

MAX_VALIDATION_PASSES = 8


def validate_world_document(document: Document) -> tuple[World | None, list[ValidationIssue]]:
    """Return the world and no issues, or None and every issue. In the second case `document.data` is modified."""
    issues_by_path: dict[ErrorPath, list[ValidationIssue]] = {}
    for _ in range(MAX_VALIDATION_PASSES):
        try:
            world = parse_world(document)
        except ValidationError as error:
            earlier_paths = set(issues_by_path)
            for issue in error.issues:
                if not any(issue.path[:depth] in earlier_paths for depth in range(len(issue.path) + 1)):
                    issues_by_path.setdefault(issue.path, []).append(issue)
            if sum(_discard_invalid_value(document.data, path) for path in {issue.path for issue in error.issues}):
                continue
            break
        if not issues_by_path:
            return world, []
        break
    sorted_paths = sorted(
        issues_by_path, key=lambda path: [step for step in path[:2] if isinstance(step, int) or step == path[0]]
    )
    return None, [issue for path in sorted_paths for issue in issues_by_path[path]]


def _discard_invalid_value(data: Any, path: ErrorPath) -> bool:
    """Remove the invalid value at `path`, or insert a placeholder for a missing one. Return whether `data` changed.

    List entries keep their indices.
    """
    if not path or not isinstance(data, dict):
        return False
    if len(path) == 1 or not isinstance(path[1], int):
        return _remove_field(data, path)
    entries, row = data[path[0]], path[1]
    if len(path) == 2:
        is_malformed = not isinstance(entries[row], dict)
        entries[row] = {} if is_malformed else entries[row]
        return is_malformed
    placeholder_key = f"-{path[2]}-{row}"
    placeholder = [placeholder_key, f"{placeholder_key}-"] if path[2] == "between" else placeholder_key
    if entries[row].get(path[2]) == placeholder:
        return False
    if not _remove_field(entries[row], path[2:3]):
        entries[row][path[2]] = placeholder
    return True


def _remove_field(mapping: dict[str, Any], path: ErrorPath) -> bool:
    names = [name for name in mapping if path[0] in (name, normalize_name(name))]
    for name in names:
        if not (path[1:] and isinstance(mapping[name], dict) and _remove_field(mapping[name], path[1:])):
            del mapping[name]
    return bool(names)
