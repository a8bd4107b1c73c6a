import re

import pytest

from cli.commands import COMMAND_SUMMARIES
from realmwar.formats.documents import parse_document
from tests.support.installation import PROJECT_ROOT
from tests.support.worlds import parse_world_file
from tools import ruleset_reference

PAGE_PATHS = [PROJECT_ROOT / "README.md", *sorted((PROJECT_ROOT / "docs").rglob("*.md"))]


def test_the_ruleset_reference_matches_the_schema():
    assert ruleset_reference.PAGE_PATH.read_text() == ruleset_reference.render_page(), "run `make docs`"


@pytest.mark.parametrize("page", PAGE_PATHS, ids=lambda page: page.stem)
def test_relative_link_targets_exist(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGE_PATHS)
    assert [name for name in COMMAND_SUMMARIES if f"realmwar {name}" not in manual] == []


def test_the_manuals_world_file_loads():
    text = re.search(r"```yaml\n(.*?)```", (PROJECT_ROOT / "docs" / "world-files.md").read_text(), re.DOTALL)[1]
    assert parse_world_file(parse_document(text.encode(), "world.yaml").data).units.key.tolist() == ["a1", "b1"]
