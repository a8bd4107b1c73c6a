"""The worlds that are shipped with the library."""

import os
from pathlib import Path

_DIRECTORY = Path(__file__).parent
BORDER_WAR_PATH = _DIRECTORY / "border-war.yaml"
MEDITERRANEAN_PATH = _DIRECTORY / "mediterranean.yaml"
DEMO_WORLD_PATH = MEDITERRANEAN_PATH


def list_shipped_worlds() -> list[str]:
    """Return the names that `load_world` and the commands accept instead of a path."""
    return sorted(path.stem for path in _DIRECTORY.glob("*.yaml"))


def resolve_world_path(path: Path) -> Path:
    """Return the file of the shipped world that `path` names, or `path` itself if it exists or names none."""
    is_shipped = not os.path.lexists(path) and str(path) in list_shipped_worlds()
    return _DIRECTORY / f"{path}.yaml" if is_shipped else path
