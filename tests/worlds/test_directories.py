import pytest

from realmwar.core.errors import ValidationError
from realmwar.formats.world_files.directory_reader import read_world_document
from realmwar.formats.world_files.reader import parse_world
from realmwar.formats.world_files.validation import validate_world_document
from realmwar.formats.world_files.writer import build_world_file

DEFAULT_FILES = {
    "world.yaml": "name: Marches\n",
    "realms.csv": 'key,name,meta\naldor,"Aldor, the Old","{""id"": 7}"\n50001,Köln,\n',
    "relations.csv": "between,relation\naldor 50001,war\n",
    "regions.csv": "key,owner,x,y\nford,aldor,10.909,-0.5\nkeep,,,\n",
    "routes.csv": "from,to,kind,points\nford,keep,land,4\n",
    "units.csv": "key,realm,region,type,men,stance,attack\n"
    "a1,aldor,ford,archers,1200,evasive,\nb1,50001,keep,,90,,42.5\n",
}


@pytest.fixture
def read_directory(tmp_path):
    """Return a function that writes and reads `DEFAULT_FILES`. `units_csv=text` replaces units.csv; None omits it."""

    def write_and_read(**file_overrides):
        for path in tmp_path.iterdir():
            path.unlink()
        for name, text in (
            DEFAULT_FILES | {name.replace("_", "."): text for name, text in file_overrides.items()}
        ).items():
            if text is not None:
                (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_world_document(tmp_path)

    return write_and_read


def test_directory_of_csv_files_is_read_as_a_world(read_directory):
    world_file = build_world_file(parse_world(read_directory()))
    assert world_file["name"] == "Marches"
    assert world_file["realms"] == [
        {"key": "aldor", "name": "Aldor, the Old", "meta": {"id": 7}},
        {"key": "50001", "name": "Köln"},
    ]
    assert world_file["relations"] == [{"between": ["aldor", "50001"], "relation": "war"}]
    assert world_file["regions"][0].items() >= {"owner": "aldor", "x": 10.909, "y": -0.5}.items()
    assert [(unit["men"], unit["stance"], unit.get("attack")) for unit in world_file["units"]] == [
        (1200, "evasive", None),
        (90, "normal", 42.5),
    ]


UNITS_CSV = DEFAULT_FILES["units.csv"]


@pytest.mark.parametrize(
    "file_overrides",
    [
        {"regions_csv": "key;owner;x;y\r\nford;aldor;10,909;-0,5\r\nkeep;;;\r\n"},
        {"regions_csv": "key;owner;x;y\nford;aldor;10.909;-0.5\nkeep\n"},
        {"regions_csv": 'key,owner,x,y\nford,aldor,"10,909","\N{MINUS SIGN}0,5"\nkeep\n'},
        {"units_csv": "\N{ZERO WIDTH NO-BREAK SPACE}" + UNITS_CSV.replace(",", "\t")},
        {"units_csv": "sep=;\n" + UNITS_CSV.replace(",", ";").replace("42.5", "42,5").replace("1200", "1.200")},
        {"units_csv": "Our armies, spring,,\n,,,\n\n" + UNITS_CSV.replace("\n", ",,\n,,,,\n")},
        {
            "units_csv": UNITS_CSV.replace("key,realm,region,type,men", " Key ,REALM,Region,Type,Men").replace(
                "archers", "Archers "
            )
        },
        {"units_csv": UNITS_CSV.replace("1200", '"1,200"')},
        {"units_csv": UNITS_CSV.replace("1200", "1\N{NO-BREAK SPACE}200").replace("90", "90.0").replace(",", ", ")},
        {"units_csv": None, "Units_CSV": UNITS_CSV.replace("\n", "\r"), "~$units_csv": "lock"},
        {"relations_csv": 'between,relation\n"[aldor, 50001]",War\n'},
        {"relations_csv": "between,between,relation\naldor,50001,war\n"},
    ],
    ids=range(12),
)
def test_spreadsheet_csv_dialects_give_the_same_world(read_directory, file_overrides):
    assert build_world_file(parse_world(read_directory(**file_overrides))) == build_world_file(
        parse_world(read_directory())
    )


@pytest.mark.parametrize(
    ("file_overrides", "expected_message"),
    [
        (
            {"units_csv": UNITS_CSV.replace("1200", "1.000").replace("42.5", "")},
            "men (line 2): '1.000' could be 1 or 1000",
        ),
        ({"regions_csv": "key;x\nford;10.909\nkeep\n"}, "x (line 2): '10.909' could be 10.909 or 10909"),
        ({"units_csv": UNITS_CSV.replace("42.5", "42,5")}, "line 3: '5' stands under no heading"),
        (
            {"units_csv": UNITS_CSV.replace("stance", "stanse")},
            "line 1: unknown column 'stanse'; did you mean 'stance'?",
        ),
        ({"units_csv": UNITS_CSV.replace("attack", "men")}, "the column 'men' is given twice"),
        ({"units_csv": UNITS_CSV.replace("a1", '"a1')}, "line 2: is not valid CSV"),
        ({"units_csv": UNITS_CSV.partition("\n")[2]}, "has no header row"),
        (
            {"units_csv": "Title\n\n" + UNITS_CSV.replace("keep", "kep")},
            "(units.csv line 5, key 'b1'): unknown region 'kep'",
        ),
        ({"realms_csv": DEFAULT_FILES["realms.csv"].encode("cp1252")}, "realms.csv: line 3: is not UTF-8 text"),
        ({"units_csv": None, "unit_csv": UNITS_CSV}, "unknown file 'unit.csv'; did you mean 'units.csv'?"),
        ({"units_csv": ""}, "units.csv: is empty"),
        ({"world_yaml": "realms: [{key: a}]"}, "realms.csv: repeats what world.yaml gives"),
        ({name.replace(".", "_"): None for name in DEFAULT_FILES}, "holds none of world.yaml"),
    ],
    ids=range(13),
)
def test_invalid_or_ambiguous_csv_error_names_the_cause(read_directory, file_overrides, expected_message):
    with pytest.raises(ValidationError) as exc_info:
        parse_world(read_directory(**file_overrides))
    assert expected_message in str(exc_info.value)


INVALID_WORLD_YAML = """\
colour: red
rules:
  Diplomacy: {method: biggest, attack: {war: [evasive]}}
realms: [{key: a}, {key: a}, just text]
relations: [{between: [a]}, {between: [a, z]}]
regions: [{key: r, terrain: swamp, walls: -1}, {name: No key}]
units:
  - {key: u, realm: b, region: r, men: -5}
  - {key: v, region: s, stance: angry}
"""


def test_check_reports_all_issues_in_one_run(fresh_installation):
    (fresh_installation.directory / "world.yaml").write_text(INVALID_WORLD_YAML)
    world, issues = validate_world_document(read_world_document(fresh_installation.directory / "world.yaml"))
    assert world is None
    assert sorted(issue.location for issue in issues) == [
        "colour",
        "realms[1].key",
        "realms[2]",
        "regions[0].terrain",
        "regions[0].walls",
        "regions[1].key",
        "relations[0].between",
        "relations[1].between",
        "rules.diplomacy.attack.war.evasive",
        "rules.diplomacy.method",
        "units[0].men",
        "units[0].realm",
        "units[1].realm",
        "units[1].region",
        "units[1].stance",
    ]
    stderr = fresh_installation.run_command("check", "world.yaml", status=2).stderr
    assert "15 problems" in stderr
    assert "units[1].region (line 9, key 'v'): unknown region 's'" in stderr


def test_check_accepts_a_valid_directory(fresh_installation):
    (fresh_installation.directory / "realms.csv").write_text("key\na\nb\n")
    assert "has no problems: 2 realms" in fresh_installation.run_command("check", ".").stdout


@pytest.mark.parametrize(
    ("name", "row"), [("regions", "Total,,10.909,-0.5"), ("regions", "SUM:,,,"), ("units", "Grand total,,,,1290,,")]
)
def test_trailing_totals_row_is_reported(read_directory, name, row):
    with pytest.raises(ValidationError, match=r"line 4: .* looks like a row of totals"):
        read_directory(**{f"{name}_csv": f"{DEFAULT_FILES[f'{name}.csv']}{row}\n"})


def test_a_region_may_have_the_key_total(read_directory):
    regions = parse_world(read_directory(regions_csv="key\nford\ntotal\nkeep\n")).regions
    assert regions.key.tolist() == ["ford", "total", "keep"]
