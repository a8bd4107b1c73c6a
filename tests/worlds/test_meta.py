"""Every accepted `meta` survives the JSON export and the YAML export."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from realmwar.core.errors import ValidationError
from realmwar.formats.documents import Document, parse_document
from realmwar.formats.world_files.reader import parse_world
from realmwar.formats.world_files.writer import build_world_file, format_world_yaml, iter_json_lines
from turns.actions.games import create_game
from turns.queries.world import load_game_world


def build_nested_mapping(depth):
    return json.loads('{"a":' * depth + "1" + "}" * depth)


def build_world(meta):
    return parse_world(Document({"realms": [{"key": "a", "meta": meta}]}))


def parse_meta(text, file_name):
    return json.loads(parse_world(parse_document(text.encode(), file_name)).realms.meta[0])


def assert_exports_preserve(meta, world_file):
    for file_name, text in (
        ("world.json", "\n".join(iter_json_lines(world_file))),
        ("world.yaml", format_world_yaml(world_file)),
    ):
        assert json.dumps(parse_meta(text, file_name)) == json.dumps(meta)


PLAIN_YAML_CASES = {
    "cyrillic": {"text": "ж" * 2800},
    "45 levels": build_nested_mapping(45),
    "61 levels": build_nested_mapping(61),
    "exponents": {"numbers": [1e100, 1e-300, 5e-324], "texts": ["1e100", "1e999", "1٢"]},
    "long integer": {"number": 10**150, "text": str(10**150)},
    "merge key": {"<<": {"a": 1}, "b": {"<<": 5}, "c": "<<"},
}
TAGGED_CASES = {
    "lone surrogate": {"\udc00": "a\ud800"},
    "62 levels": build_nested_mapping(62),
    "500 levels": build_nested_mapping(500),
}


@pytest.mark.parametrize("case", PLAIN_YAML_CASES | TAGGED_CASES)
def test_stored_meta_survives_both_exports(db, case):
    meta = (PLAIN_YAML_CASES | TAGGED_CASES)[case]
    game = create_game("game", build_world(meta), 1)
    assert_exports_preserve(meta, build_world_file(load_game_world(game).world))


@pytest.mark.parametrize("case", PLAIN_YAML_CASES)
def test_standard_yaml_loader_reads_exported_meta(case):
    meta = PLAIN_YAML_CASES[case]
    assert yaml.safe_load(format_world_yaml(build_world_file(build_world(meta))))["realms"][0]["meta"] == meta


TEXT_STRATEGY = st.text(st.characters(), max_size=8) | st.text("01.eE+-_:~<= \n\t\x85\u2028\ufeff#'\"", max_size=6)
JSON_VALUE_STRATEGY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT_STRATEGY,
    lambda values: st.lists(values, max_size=4) | st.dictionaries(TEXT_STRATEGY, values, max_size=4),
    max_leaves=12,
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(TEXT_STRATEGY, JSON_VALUE_STRATEGY, max_size=5))
def test_arbitrary_meta_survives_both_exports(meta):
    assert_exports_preserve(meta, {"realms": build_world_file(build_world(meta))["realms"]})


@pytest.mark.parametrize("character", ["x", "ж", "🐘"])
def test_length_limit_counts_characters(character):
    text = character * (16_384 - len('{"a":""}'))
    assert json.loads(build_world({"a": text}).realms.meta[0]) == {"a": text}
    with pytest.raises(ValidationError, match="16,384 characters"):
        build_world({"a": text + character})


def test_depth_limit_is_named():
    with pytest.raises(ValidationError, match="nested more than 500 levels"):
        build_world(build_nested_mapping(501))


def test_yaml_meta_distinguishes_numbers_from_text():
    meta = parse_meta("realms: [{key: a, meta: {a: 1e100, b: !!str 12, c: !!str null, d: 12e999}}]", "world.yaml")
    assert meta == {"a": 1e100, "b": "12", "c": "null", "d": "12e999"}


def test_invalid_json_under_the_json_tag_is_reported_at_its_line():
    with pytest.raises(ValidationError, match="line 3: is not valid JSON"):
        parse_meta("realms:\n  - key: a\n    meta: !json '{'", "world.yaml")
