"""The YAML parser rejects a hostile document before any code expands it."""

import pytest

from realmwar.core.errors import ValidationError
from realmwar.formats.documents import parse_document
from realmwar.formats.world_files.reader import parse_world


def parse_lines(lines):
    return parse_document("\n".join(lines).encode(), "world.yaml")


def test_parser_rejects_aliases_that_expand_a_long_scalar():
    lines = [
        f"s0: &s0 {'x' * 1000}",
        *(f"s{index}: &s{index} [{', '.join([f'*s{index - 1}'] * 10)}]" for index in range(1, 7)),
    ]
    with pytest.raises(ValidationError, match=r"line \d: aliases repeat more than"):
        parse_lines(lines)


def test_parser_rejects_aliases_that_expand_a_long_field_name():
    lines = [f"a: &a {{{'x' * 1000}: 1}}", f"b: &b [{'*a,' * 1000}]", f"c: [{'*b,' * 1000}]"]
    with pytest.raises(ValidationError, match="line 3: aliases repeat more than"):
        parse_lines(lines)


def test_depth_limit_includes_nesting_through_aliases():
    with pytest.raises(ValidationError, match="is nested more than"):
        parse_lines(["a0: &a0 []", *(f"a{index}: &a{index} [*a{index - 1}]" for index in range(1, 1200))])


def test_many_entries_can_share_one_template():
    template = f"  - &base {{key: r, terrain: forest, meta: {{text: {'x' * 1000}}}}}"
    document = parse_lines(["regions:", template, *(f"  - {{<<: *base, key: r{index}}}" for index in range(3000))])
    assert parse_world(document).regions.terrain.tolist() == ["forest"] * 3001


@pytest.mark.parametrize("lines", [["name:\xa0War", "realms: []"], ["format: 1", "name:\xa0War", "realms: []"]])
def test_syntax_error_names_a_no_break_space(lines):
    with pytest.raises(ValidationError, match=f"line {len(lines) - 1} has a no-break space"):
        parse_lines(lines)
