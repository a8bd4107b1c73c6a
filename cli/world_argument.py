"""Loads the WORLD argument of a command."""

from pathlib import Path

from cli.terminal import print_notices
from realmwar.formats.shipped import resolve_world_path
from realmwar.formats.world_files.directory_reader import read_world_document
from realmwar.formats.world_files.reader import parse_world
from realmwar.turns.world import World


def read_world_argument(path: Path) -> World:
    """Read the world at `path`, or the shipped world of that name. Print its ignored files and columns to stderr."""
    document = read_world_document(resolve_world_path(path))
    print_notices(document.notices)
    return parse_world(document)
