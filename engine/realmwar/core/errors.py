"""Exceptions for rejected requests and invalid input, and helpers that format their messages."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from realmwar.core.escaping import escape_line

ErrorPath = tuple[str | int, ...]

MAX_SHOWN_ISSUES = 20
MAX_SHOWN_NAMES = 12
MAX_SHOWN_CHARACTERS = 70


@dataclass(frozen=True)
class ValidationIssue:
    path: ErrorPath
    message: str
    hint: str = ""
    """Extra context that locates the issue, such as a line number or the item's key."""

    @property
    def location(self) -> str:
        """`path` in dotted form, such as `units[0].men`."""
        parts = (f"[{part}]" if isinstance(part, int) else f".{part[:MAX_SHOWN_CHARACTERS]}" for part in self.path)
        return escape_line("".join(parts).removeprefix("."))

    def __str__(self) -> str:
        prefix = f"{self.location} ({self.hint})" if self.location and self.hint else self.location or self.hint
        return escape_line(f"{prefix}: {self.message}" if prefix else self.message)


class RequestError(Exception):
    """A rejected request, which changed nothing. Commands print it and exit with status 2; the API returns `code`."""

    code = "refused"


class ValidationError(RequestError, ValueError):
    """Invalid input. A schema's validator may raise it with paths relative to the value under validation."""

    code = "invalid"

    def __init__(self, issues: Sequence[ValidationIssue] | str, source: str = "") -> None:
        self.issues = [ValidationIssue((), issues)] if isinstance(issues, str) else list(issues)
        self.source = source
        super().__init__(self.issues, source)

    def __str__(self) -> str:
        prefix = f"{escape_line(self.source)}: " if self.source else ""
        if len(self.issues) == 1:
            return f"{prefix}{self.issues[0]}"
        lines = [f"{prefix}{len(self.issues)} problems", *map(str, self.issues[:MAX_SHOWN_ISSUES])]
        if len(self.issues) > MAX_SHOWN_ISSUES:
            lines.append(f"and {len(self.issues) - MAX_SHOWN_ISSUES} more")
        return "\n  ".join(lines)


class NotFoundError(RequestError):
    code = "not_found"


class ForbiddenError(RequestError):
    code = "forbidden"


class ConflictError(RequestError):
    """The request is well formed, but conflicts with the current state of the game."""

    def __init__(self, message: str, code: str = "conflict") -> None:
        super().__init__(message)
        self.code = code


def format_value(value: object) -> str:
    """Return `repr(value)`, truncated to `MAX_SHOWN_CHARACTERS`."""
    text = repr(value)
    return text if len(text) <= MAX_SHOWN_CHARACTERS else f"{text[:MAX_SHOWN_CHARACTERS]}..."


def format_unknown_name(noun: str, value: object, valid_names: Iterable[str]) -> str:
    """Return "unknown `noun` `value`", with the closest of `valid_names` as a suggestion, or all of them if few."""
    names = list(valid_names)
    names_by_lowercase = {name.lower(): name for name in names}
    matches = difflib.get_close_matches(str(value)[:MAX_SHOWN_CHARACTERS].lower(), names_by_lowercase, n=1)
    message = f"unknown {noun} {format_value(value)}"
    if matches:
        return f"{message}; did you mean '{names_by_lowercase[matches[0]]}'?"
    return f"{message}; use one of {', '.join(names)}" if 0 < len(names) <= MAX_SHOWN_NAMES else message
