"""The version of the code that resolves turns."""

import hashlib
from functools import cache
from pathlib import Path

from realmwar.version import VERSION

_PACKAGE_DIRECTORY = Path(__file__).parent
_RULE_PACKAGES = ("core", "state", "diplomacy", "battles", "campaign", "turns")


@cache
def get_engine_version() -> str:
    """Return the release number and a hash of the sources in `_RULE_PACKAGES`, which needs no manual increment."""
    source_hash = hashlib.sha256()
    for package in _RULE_PACKAGES:
        for path in sorted((_PACKAGE_DIRECTORY / package).rglob("*.py")):
            source_hash.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{VERSION}+{source_hash.hexdigest()[:12]}"
