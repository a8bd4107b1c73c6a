import json

import pytest

from tests.formats.stored import STORED_GAMES_DIRECTORY, collect_format_versions, evaluate_in_installation

MANIFEST_PATHS = sorted(STORED_GAMES_DIRECTORY.glob("*.json"))


def test_a_game_is_stored_in_the_formats_that_this_release_writes():
    stored_versions = [json.loads(manifest_path.read_text())["formats"] for manifest_path in MANIFEST_PATHS]
    assert collect_format_versions() in stored_versions, f"store one: python -m tests.formats {len(MANIFEST_PATHS) + 1}"


@pytest.mark.parametrize("manifest_path", MANIFEST_PATHS, ids=lambda manifest_path: manifest_path.stem)
def test_a_stored_game_is_restored_unchanged_and_can_continue(sqlite_installation, manifest_path):
    sqlite_installation.run_command("restore", manifest_path.with_suffix(".backup"))
    assert evaluate_in_installation(sqlite_installation, "[collect_facts(), continue_games()]") == [
        json.loads(manifest_path.read_text())["facts"],
        [1],
    ]
