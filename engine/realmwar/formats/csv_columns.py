"""Matches the header of a CSV file to the fields of a schema."""

import difflib
import re
from collections.abc import Collection

from realmwar.core.text import normalize_name

_NOTE_WORDS = frozenset({"note", "notes", "comment", "comments", "remark", "remarks", "description"})
_MIN_SIMILARITY = 0.65


def is_notes_column(heading: str) -> bool:
    return not _NOTE_WORDS.isdisjoint(_split_words(heading))


def find_similar_field(heading: str, field_names: Collection[str]) -> str | None:
    """Return the field that the unknown `heading` misspells or contains as a word, if any."""
    if is_notes_column(heading):
        return None
    matches = difflib.get_close_matches(str(normalize_name(heading)), field_names, 1, _MIN_SIMILARITY)
    return next(iter([*matches, *(word for word in _split_words(heading) if word in field_names)]), None)


def _split_words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", heading.lower())
