"""String helpers, and the base class of enums that are integers in arrays and labels elsewhere."""

from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property
from itertools import chain, count
from typing import Self


def normalize_name(value: object) -> object:
    """Convert a string to snake case: ' Heavy Infantry' becomes 'heavy_infantry'. Return other values unchanged."""
    return "_".join(value.lower().split()) if isinstance(value, str) else value


def format_count(number: int, noun: str) -> str:
    """Return `number` with `noun` in the singular or the regular plural: '1 unit', '2,000 units'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def make_unique_name(name: str, existing_names: Iterable[str]) -> str:
    """Return the first of `name`, `name-2`, `name-3` and so on that is not in `existing_names`."""
    existing_names = set(existing_names)
    candidates = chain([name], (f"{name}-{suffix}" for suffix in count(2)))
    return next(candidate for candidate in candidates if candidate not in existing_names)


class LabeledIntEnum(IntEnum):
    """An enum with lower-case labels. Values are consecutive from 0 and are stored, so append new members."""

    @cached_property
    def label(self) -> str:
        return self.name.lower()

    @classmethod
    def get_labels(cls) -> list[str]:
        return [member.label for member in cls]

    @classmethod
    def from_label(cls, label: str) -> Self:
        return cls[label.upper()]

    @classmethod
    def get_choices(cls) -> list[tuple[int, str]]:
        """Return the (value, label) pairs, as Django's `choices` expects them."""
        return [(member.value, member.label) for member in cls]
