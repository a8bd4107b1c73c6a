"""An `icontains` lookup that gives the same matches on SQLite and PostgreSQL.

Django's lookup folds only ASCII letters on SQLite, and depends on the locale on PostgreSQL. This one lists the case
variants of each character in the pattern, so the database does no case folding.
"""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from django.db.models import CharField
from django.db.models.lookups import IContains

_CASED_CODE_POINTS = range(0x20000)
"""Unicode planes 0 and 1. Higher planes have no cased characters."""
_GLOB_METACHARACTERS = "*?["


@cache
def _index_case_variants() -> dict[str, set[str]]:
    """Maps a case-folded character to the characters that fold to it."""
    variants: dict[str, set[str]] = defaultdict(set)
    for character in map(chr, _CASED_CODE_POINTS):
        if (folded := character.casefold()) != character:
            variants[folded] |= {character, folded} if len(folded) == 1 else {character}
    return dict(variants)


def _list_case_variants(character: str) -> list[str]:
    return sorted(_index_case_variants().get(character.casefold(), {character}))


def _build_glob(term: str) -> str:
    parts = (
        f"[{''.join(variants)}]" if len(variants) > 1 or variants[0] in _GLOB_METACHARACTERS else variants[0]
        for variants in map(_list_case_variants, term)
    )
    return f"*{''.join(parts)}*"


def _build_regex(term: str) -> str:
    return "".join(f"(?:{'|'.join(map(re.escape, variants))})" for variants in map(_list_case_variants, term))


@CharField.register_lookup
class UnicodeIContains(IContains):
    """Replaces Django's lookup, so the admin's `search_fields` use it too. The right-hand side must be a string."""

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column_sql, parameters = compiler.compile(self.lhs)
        return f"{column_sql} GLOB %s", [*parameters, _build_glob(self.rhs)]

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column_sql, parameters = compiler.compile(self.lhs)
        return f"{column_sql} ~ %s", [*parameters, _build_regex(self.rhs)]
