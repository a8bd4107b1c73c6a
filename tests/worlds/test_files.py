import codecs
import json

import pytest

from realmwar.core.errors import ValidationError
from realmwar.formats.world_files.reader import read_world
from realmwar.formats.world_files.writer import build_world_file, format_world_yaml, iter_json_lines
from tests.support.random_worlds import generate_random_world_file
from tests.support.worlds import parse_world_file

VALID_WORLD_YAML = """\
format: 1
name: Border War
rules:
  diplomacy:
    attack: {war: [normal, aggressive, murderous]}
realms:
  - {key: aldor, name: Aldor}
  - {key: brenn}
relations:
  - {between: [aldor, brenn], relation: war}
regions:
  - {key: ford, terrain: plains, owner: aldor, x: 0, y: 0}
  - {key: keep}
routes:
  - {from: ford, to: keep, kind: land, points: 4}
units:
  - {key: a1, realm: aldor, region: ford, type: heavy_infantry, men: 200, stance: normal, morale: 8}
  - key: b1
    realm: brenn
    region: ford
    type: archers
    men: 120
"""


@pytest.fixture
def read_world_text(tmp_path):
    """Return a function that writes `text` to a file, reads the world from it and returns the world's export."""

    def read_text(text, file_name="world.yaml"):
        (tmp_path / file_name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return build_world_file(read_world(tmp_path / file_name))

    return read_text


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_message"),
    [
        (
            "realm: brenn",
            "realm: bren",
            "units[1].realm (line 19, key 'b1'): unknown realm 'bren'; did you mean 'brenn'?",
        ),
        ("key: b1", "key: a1", "units[1].key (line 18, key 'a1'): duplicate key 'a1': units[0] has it too"),
        ("men: 120", "men: -5", "units[1].men (line 22, key 'b1'): must be greater than or equal to 0"),
        ("men: 120", "men: 1,200", "units[1].men (line 22, key 'b1'): must be a valid integer, not '1,200'"),
        ("men: 120", "men: 120\n    men: 12", "line 23: the field 'men' is given twice"),
        ("men: 120", "mne: 120", "unknown field 'mne'; did you mean 'men'?"),
        ("men: 120", "attack: .nan", "units[1].attack (line 22, key 'b1')"),
        (
            "stance: normal",
            "stance: agressive",
            "(line 17, key 'a1'): unknown value 'agressive'; did you mean 'aggressive'?",
        ),
        ("type: archers", "type: archer", "unknown troop type 'archer'; did you mean 'archers'?"),
        ("terrain: plains", "terrain: swamp", "unknown terrain 'swamp'; use one of plains, farmland"),
        (
            "[normal, aggressive,",
            "[evasive, aggressive,",
            "rules.diplomacy.attack.war.evasive (line 5): evasive units may",
        ),
        ("  diplomacy:", "  diplomancy:", "unknown field 'diplomancy'; did you mean 'diplomacy'?"),
        ("{war: [normal", "{War: [], war: [normal", "rules.diplomacy.attack.war (line 5): is given twice"),
        ("[aldor, brenn], relation: war}", "[aldor, aldor]}", "a realm has no relation with itself"),
        ("relation: war}", "relation: war}\n  - {between: [brenn, aldor], relation: peace}", "a pair has one relation"),
        ("to: keep", "to: kep", "routes[0].to (line 15): unknown region 'kep'"),
        ("{key: keep}", "{key: the keep}", "'the keep' is not a key"),
        ("{key: keep}", "{name: Keep}", "regions[1].key (line 13): is required"),
        ("name: Aldor", 'name: "Al\\0dor"', "realms[0].name (line 7, key 'aldor'): must be one line"),
        ("format: 1", "format: 2", "this release reads format 1, not 2"),
        ("    realm: brenn", "\trealm: brenn", "indent with spaces, not tabs"),
        ("units:", "---\nunits:", "a second document starts here"),
        (VALID_WORLD_YAML, "", "is empty"),
        (VALID_WORLD_YAML, "- a list", "must be a mapping of fields"),
        (VALID_WORLD_YAML, "[" * 100, "nested more than 64 deep"),
    ],
    ids=lambda value: value[:24],
)
def test_invalid_yaml_error_has_its_location_and_cause(read_world_text, old_text, new_text, expected_message):
    with pytest.raises(ValidationError) as exc_info:
        read_world_text(VALID_WORLD_YAML.replace(old_text, new_text))
    assert "world.yaml: " in str(exc_info.value)
    assert expected_message in str(exc_info.value)


def test_exponential_alias_expansion_is_rejected(read_world_text):
    lines = ["a0: &a0 [x, x]", *(f"a{level}: &a{level} [*a{level - 1}, *a{level - 1}]" for level in range(1, 60))]
    with pytest.raises(ValidationError, match="aliases repeat more than"):
        read_world_text("\n".join(lines))


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('{"realms": [\n{"key": "a"}\n{"key": "b"}]}', "line 3: is not valid JSON"),
        ('{"realms": [{"key": "a", "name": "A", "name": "B"}]}', "the field 'name' is given twice for 'a'"),
        ('{"realms": [{"key": "a", "meta": {"x": NaN}}]}', "must hold only what JSON can"),
        ('{"realms": [{"key": "a", "name": "\\ud800"}]}', "realms[0].name"),
        ('{"realms": [{"key": "a",}]}', "trailing comma"),
        ('// Border War\n{"realms": []}', "no comment"),
        ("[" * 100_000, "is not valid JSON"),
    ],
    ids=lambda value: value[:24],
)
def test_invalid_json_error_has_its_location_and_cause(read_world_text, text, expected_message):
    with pytest.raises(ValidationError) as exc_info:
        read_world_text(text, "world.json")
    assert expected_message in str(exc_info.value)


@pytest.mark.parametrize(
    "file_content",
    [
        VALID_WORLD_YAML.replace("stance: normal", "stance: ' NORMAL '").replace("relation: war", "relation: War"),
        VALID_WORLD_YAML.replace("heavy_infantry", "Heavy Infantry")
        .replace("plains", '"Plains "')
        .replace("{war:", "{WAR:"),
        VALID_WORLD_YAML.replace("\n", "\r\n"),
        VALID_WORLD_YAML.replace("men: 200", 'men: "200"').replace("men: 120", "men: 120.0"),
        codecs.BOM_UTF8 + VALID_WORLD_YAML.encode(),
        VALID_WORLD_YAML.encode("utf-16"),
        f"---\n{VALID_WORLD_YAML}---\n",
        VALID_WORLD_YAML.replace("  - {key: a1", "  - &first {key: a1").replace(
            "    region: ford", "    <<: *first\n    morale: 6"
        ),
    ],
    ids=range(8),
)
def test_spelling_and_encoding_variants_give_the_same_world(read_world_text, file_content):
    assert read_world_text(file_content) == read_world_text(VALID_WORLD_YAML)


def test_non_utf8_text_is_rejected_with_its_line(read_world_text):
    with pytest.raises(ValidationError, match="line 2: is not UTF-8"):
        read_world_text(VALID_WORLD_YAML.replace("Border War", "Grenzkrieg ü").encode("cp1252"))


def test_keys_that_resemble_other_yaml_types_stay_strings(read_world_text):
    keys = ["no", "50001", "007", "1e3", "true", "2024-01-02", "1_000", "0x1F", "köln"]
    world_file = read_world_text("realms:\n" + "".join(f"  - key: {key}\n" for key in keys))
    assert [realm["key"] for realm in world_file["realms"]] == keys
    assert read_world_text(format_world_yaml(world_file)) == world_file
    assert read_world_text('{"realms": [{"key": 50001}]}', "world.json")["realms"] == [{"key": "50001"}]


def test_meta_round_trips_unchanged(read_world_text):
    world_file = read_world_text(
        "realms:\n  - {key: a, meta: {z: 1, a: [true, null, 1.5, '2', '1e3', no], big: 123456789012345678901234}}"
    )
    meta = {"z": 1, "a": [True, None, 1.5, "2", "1e3", "no"], "big": 123456789012345678901234}
    assert json.dumps(world_file["realms"][0]["meta"]) == json.dumps(meta)
    assert read_world_text(format_world_yaml(world_file)) == world_file


def test_only_keys_and_references_are_required(read_world_text):
    world_file = read_world_text(
        "name:\nrealms: [{key: a}]\nrelations:\nregions: [{key: r}]\nunits: [{key: u, realm: a, region: r}]"
    )
    assert (
        world_file["units"][0].items()
        >= {"type": "heavy_infantry", "men": 100, "stance": "normal", "morale": 8}.items()
    )
    assert world_file["regions"][0]["terrain"] == "plains"


def test_exported_world_round_trips(read_world_text):
    source_file = generate_random_world_file(
        rules={"troop_types": {"ogres": {"attack": 90}}, "terrains": {"swamp": {"pace": 0.5}}}
    )
    source_file["units"][0] |= {"type": "ogres", "armour": 3.5, "leader_skill": 9, "captain": "ann", "name": "Ünit <1>"}
    source_file["regions"][0] |= {"terrain": "swamp", "walls": 2, "x": 0.1, "y": -3, "meta": {}}
    world_file = build_world_file(parse_world_file(source_file))
    assert world_file["units"][0].items() >= source_file["units"][0].items()
    assert (
        world_file["regions"][0].items()
        >= {field: value for field, value in source_file["regions"][0].items() if value is not None}.items()
    )
    assert (
        read_world_text("\n".join(iter_json_lines(world_file)), "world.json")
        == read_world_text(format_world_yaml(world_file))
        == world_file
    )
