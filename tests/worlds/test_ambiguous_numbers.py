"""Integer fields reject ambiguous input, such as `2.000`, instead of coercing it."""

import pytest

from realmwar.core.errors import ValidationError
from realmwar.core.schema import parse_schema
from realmwar.formats.battle_files.reader import read_scenario
from realmwar.formats.documents import parse_document
from realmwar.formats.world_files.reader import parse_world, read_world
from turns.actions.order_sheets import OrderSheetFile

WORLD_YAML = "realms: [{key: a}]\nregions: [{key: r}]\nunits:\n  - {key: u, realm: a, region: r, men: NUMBER}\n"
WORLD_JSON = """{"realms": [{"key": "a"}], "regions": [{"key": "r"}],
"units": [{"key": "u", "realm": "a", "region": "r", "men": NUMBER}]}"""
AMBIGUITY_PATTERN = r"'2\.000' could be 2 or 2000"


def parse_world_text(text, file_name="world.yaml"):
    return parse_world(parse_document(text.encode(), file_name))


def read_units_csv(directory, rows):
    (directory / "world.yaml").write_text("realms: [{key: a}]\nregions: [{key: r}]")
    (directory / "units.csv").write_text("key,realm,region,men,attack\n" + rows)
    return read_world(directory).units


@pytest.mark.parametrize("number", ["2.000", '"2.000"'])
@pytest.mark.parametrize(("text", "file_name"), [(WORLD_YAML, "world.yaml"), (WORLD_JSON, "world.json")], ids=[0, 1])
def test_world_file_rejects_ambiguous_integer(text, file_name, number):
    with pytest.raises(ValidationError, match=rf"units\[0\]\.men .*{AMBIGUITY_PATTERN}"):
        parse_world_text(text.replace("NUMBER", number), file_name)


def test_ruleset_override_rejects_ambiguous_integer():
    with pytest.raises(ValidationError, match=rf"rules\.morale\.quiet_gain \(line 1\): {AMBIGUITY_PATTERN}"):
        parse_world_text("rules: {morale: {quiet_gain: 2.000}}")


def test_order_sheet_rejects_ambiguous_integer():
    document = parse_document(b"realm: a\nrecruit: [{region: r, type: archers, men: 2.000}]", "a.yaml")
    with pytest.raises(ValidationError, match=AMBIGUITY_PATTERN):
        parse_schema(OrderSheetFile, document.data)


def test_battle_file_rejects_ambiguous_integer(tmp_path):
    path = tmp_path / "battle.yaml"
    path.write_text("units: [{key: a, side: attacker, men: 2.000}, {key: d, side: defender}]")
    with pytest.raises(ValidationError, match=AMBIGUITY_PATTERN):
        read_scenario(path)


def test_integer_field_rejects_boolean():
    with pytest.raises(ValidationError, match="must be an integer, not true"):
        parse_world_text(WORLD_JSON.replace("NUMBER", "true"), "world.json")


def test_error_names_the_comma_that_splits_a_number():
    with pytest.raises(ValidationError, match="write numbers without commas"):
        parse_world_text(WORLD_YAML.replace("NUMBER", "2,000"))


@pytest.mark.parametrize("text", ["{realm: a, turn: 1,000}", "{realm: a, computer:false}"])
def test_order_sheet_does_not_drop_a_misparsed_field_as_blank(text):
    with pytest.raises(ValidationError, match="unknown field"):
        parse_schema(OrderSheetFile, parse_document(text.encode(), "a.yaml").data)


@pytest.mark.parametrize("file_name", ["world.yaml", "world.json"])
def test_three_decimals_stay_valid_in_float_and_text_fields(file_name):
    text = '{"regions": [{"key": "r", "name": "2.000", "x": 2.000, "revenue": 2000.000, "meta": {"a": 2.000}}]}'
    regions = parse_world_text(text, file_name).regions
    assert (regions.name[0], regions.x[0], regions.revenue[0], regions.meta[0]) == ("2.000", 2, 2000, '{"a":2.0}')


def test_decimal_point_in_a_float_column_does_not_turn_2000_men_into_2(tmp_path):
    with pytest.raises(ValidationError, match=AMBIGUITY_PATTERN):
        read_units_csv(tmp_path, "u,a,r,2.000,42.5\n")


def test_integer_column_with_three_fixed_decimals_is_read(tmp_path):
    assert read_units_csv(tmp_path, "u,a,r,90.000,\nv,a,r,2000.000,\n").men.tolist() == [90, 2000]


def test_integer_column_accepts_scientific_notation(tmp_path):
    assert read_units_csv(tmp_path, "u,a,r,1.25E+04,\nv,a,r,2e3,\n").men.tolist() == [12_500, 2000]


@pytest.mark.parametrize("number", ["1.25E+01", "1e999999999"])
def test_integer_column_rejects_fractional_or_huge_scientific_notation(tmp_path, number):
    with pytest.raises(ValidationError, match="must be a valid integer"):
        read_units_csv(tmp_path, f"u,a,r,{number},\n")


def test_csv_integer_with_one_decimal_is_no_evidence_of_three(tmp_path):
    with pytest.raises(ValidationError, match=AMBIGUITY_PATTERN):
        read_units_csv(tmp_path, "u,a,r,2.000,\nv,a,r,300.0,\n")


@pytest.mark.parametrize("number", ["2,000", "12,050"])
def test_csv_rejects_an_unquoted_number_that_spills_into_the_next_column(tmp_path, number):
    with pytest.raises(ValidationError, match=f"'{number}' is either one number or two cells"):
        read_units_csv(tmp_path, f"u,a,r,{number}\n")
    assert read_units_csv(tmp_path, f'u,a,r,"{number}"\nv,a,r,2,50\n').men.tolist() == [int(number.replace(",", "")), 2]
