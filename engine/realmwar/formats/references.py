"""Validates keys and references, and collects the issues so that all of a file's can be reported at once."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence

from realmwar.core.errors import (
    MAX_SHOWN_ISSUES,
    ErrorPath,
    ValidationError,
    ValidationIssue,
    format_unknown_name,
    format_value,
)
from realmwar.core.table import NO_INDEX, IntArray, to_int_array


class ReferenceValidator:
    def __init__(self) -> None:
        self.issues: list[ValidationIssue] = []

    def add_issue(self, path: ErrorPath, message: str) -> None:
        self.issues.append(ValidationIssue(path, message))

    def build_key_index(self, section: str, keys: Sequence[str]) -> dict[str, int]:
        """Return the index of each key, and add an issue for each duplicate."""
        for row, first_row in self.find_duplicates(keys):
            self.add_issue(
                (section, row, "key"), f"duplicate key {format_value(keys[row])}: {section}[{first_row}] has it too"
            )
        return {key: row for row, key in enumerate(keys)}

    @staticmethod
    def find_duplicates(values: Iterable[Hashable]) -> list[tuple[int, int]]:
        """Return the index of each repeated value, paired with the index of its first occurrence."""
        first_rows: dict[Hashable, int] = {}
        return [
            (row, first_row)
            for row, value in enumerate(values)
            if (first_row := first_rows.setdefault(value, row)) != row
        ]

    def resolve_keys(
        self, section: str, field: str, noun: str, keys: Sequence[str | None], known_keys: Mapping[str, int]
    ) -> IntArray:
        """Return the index that each key refers to, or NO_INDEX. Add an issue for each unknown key."""
        self.check_keys(section, field, noun, keys, known_keys)
        return to_int_array(NO_INDEX if key is None else known_keys.get(key, NO_INDEX) for key in keys)

    def check_keys(
        self, section: str, field: str, noun: str, keys: Sequence[str | None], known_keys: Collection[str]
    ) -> None:
        for row, key in enumerate(keys):
            if key is not None and key not in known_keys:
                # Finding the closest name is slow in a large world, so only the issues that are shown get a suggestion.
                candidates = known_keys if len(self.issues) < MAX_SHOWN_ISSUES else ()
                self.add_issue((section, row, field), format_unknown_name(noun, key, candidates))

    def raise_if_invalid(self) -> None:
        if self.issues:
            raise ValidationError(self.issues)
