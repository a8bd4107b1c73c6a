"""An export's `source`, which lets a sync detect that the export is stale."""

import hashlib
import json
from collections.abc import Sequence

from pydantic import Field

from realmwar.core.schema import Key, Schema
from realmwar.formats.documents import resolve_bare_scalars
from realmwar.formats.world_files.pending_schema import PendingEntry
from realmwar.turns.world import World

DIGEST_LENGTH = 32


class ExportSource(Schema):
    game: Key
    turn: int = Field(ge=1)
    """The next turn that the game was to resolve. It is turn 1 in `pending`."""
    world_digest: str
    """The digest of the exported world and rules, without `pending`."""
    pending_digest: str
    """The digest of the exported `pending`."""


def compute_world_digest(world: World) -> str:
    # Imported here, so that reading a world file does not load Zstandard.
    from realmwar.core.serialization import serialize_value

    return hashlib.sha256(serialize_value(world)).hexdigest()[:DIGEST_LENGTH]


def compute_pending_digest(entries: Sequence[PendingEntry]) -> str:
    """Return a hash that does not depend on the file's syntax or on the order of `entries`."""
    lines = sorted(json.dumps(resolve_bare_scalars(entry.model_dump()), sort_keys=True) for entry in entries)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:DIGEST_LENGTH]
