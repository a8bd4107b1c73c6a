"""Locates the stored games, and collects the format versions that identify each."""

import json
import re
from pathlib import Path

from tests.support.installation import PROJECT_ROOT

STORED_GAMES_DIRECTORY = Path(__file__).parent / "stored"


def collect_format_versions():
    """Return the value of every `*_FORMAT_VERSION` constant in the source, by file path."""
    source_paths = [
        path
        for package in (*PROJECT_ROOT.glob("*/__init__.py"), *PROJECT_ROOT.glob("engine/*/__init__.py"))
        for path in package.parent.rglob("*.py")
    ]
    matches = (
        (path, re.search(r"^[A-Z]\w*FORMAT_VERSION\b.*= (\d+)", path.read_text(), re.M))
        for path in sorted(source_paths)
    )
    return {path.relative_to(PROJECT_ROOT).as_posix(): int(match[1]) for path, match in matches if match}


def evaluate_in_installation(installation, expression):
    """Evaluate `expression` in a shell of `installation`, with the names of `tests.formats.games` in scope."""
    script = f"import json; from tests.formats.games import *; print(json.dumps({expression}))"
    return json.loads(installation.run_command("shell", "--no-imports", "-c", script).stdout)
