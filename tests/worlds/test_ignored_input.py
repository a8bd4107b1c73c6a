"""Each file and column of a world directory is read, or named in a notice or an error."""

import json
import zipfile

import pytest

from cli import check, route
from realmwar.core.errors import ValidationError
from realmwar.formats.world_files.directory_reader import read_world_document
from realmwar.formats.world_files.reader import read_world
from tests.support.commands import run_command

UNITS_CSV = "key,realm,region,men\nu,a,r,250\n"


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "realms.csv").write_text("key\na\n")
    (tmp_path / "regions.csv").write_text("key\nr\ns\n")
    (tmp_path / "routes.csv").write_text("from,to\nr,s\n")
    return tmp_path


def write_workbook(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return path


@pytest.mark.parametrize("file_name", ["units.tsv", "Units.TSV", "units.csv.txt"])
def test_list_is_read_under_an_alternative_suffix(directory, file_name):
    (directory / file_name).write_text(UNITS_CSV.replace(",", "\t"))
    assert read_world(directory).units.men.tolist() == [250]


def test_world_file_is_read_with_an_appended_txt_suffix(directory):
    (directory / "world.yaml.txt").write_text("name: Marches")
    assert read_world(directory).name == "Marches"


@pytest.mark.parametrize("file_name", ["units.txt", "units.yaml", "units.xlsx", "units", "unit.tsv", "world.txt"])
def test_unsupported_file_that_is_the_only_source_of_a_list_is_an_error(directory, file_name):
    (directory / file_name).write_text(UNITS_CSV)
    with pytest.raises(ValidationError, match=file_name):
        read_world(directory)


def test_two_files_for_one_list_are_an_error(directory):
    (directory / "realms.tsv").write_text("key\nb\n")
    with pytest.raises(ValidationError, match=r"both realms\.csv and realms\.tsv"):
        read_world(directory)


@pytest.mark.parametrize(("command", "arguments"), [(check, ()), (route, ("r", "s"))])
def test_commands_name_each_ignored_file(directory, capsys, command, arguments):
    ignored_names = ["README.md", "notes.tsv", "realms.xlsx", "world.png"]
    for name in [*ignored_names, ".DS_Store", "~$realms.xlsx"]:
        (directory / name).write_text("text")
    run_command(command, directory, *arguments)
    notices = capsys.readouterr().err.splitlines()
    assert len(notices) == len(ignored_names)
    assert all(f"{name}: ignored" in notice for name, notice in zip(ignored_names, notices, strict=True))


@pytest.mark.parametrize("column", ["Notes", "comment", "Notes on men", "painted by"])
def test_unknown_column_is_ignored_with_a_notice(directory, capsys, column):
    (directory / "units.csv").write_text(f'key,{column},realm,region,men\nu,"late, tired",a,r,250\n,only a note,,,\n')
    assert read_world(directory).units.men.tolist() == [250]
    run_command(check, directory, "--json")
    result = json.loads(capsys.readouterr().out)
    assert result["problems"] == []
    assert result["notices"] == [f"{directory / 'units.csv'}: ignored the unknown column '{column}'"]


@pytest.mark.parametrize(
    ("column", "expected"), [("mne", "men"), ("armor", "armour"), ("Number of men", "men"), ("troop type", "type")]
)
def test_column_similar_to_a_field_is_an_error(directory, column, expected):
    (directory / "units.csv").write_text(f"key,realm,region,{column}\nu,a,r,250\n")
    with pytest.raises(ValidationError, match=f"did you mean '{expected}'"):
        read_world(directory)


@pytest.mark.parametrize("row", ["u,a,r,2,500,", "u,a,r,2,500"])
def test_ignored_column_does_not_absorb_half_of_a_number(directory, row):
    (directory / "units.csv").write_text(f"key,realm,region,men,notes\n{row}\n")
    with pytest.raises(ValidationError, match=r"line 2: .*needs quotes"):
        read_world(directory)


def test_totals_row_is_detected_beside_an_ignored_column(directory):
    (directory / "regions.csv").write_text("key,revenue,notes\nr,5,\ns,5,\nTotal,10,all of them\n")
    with pytest.raises(ValidationError, match="row of totals"):
        read_world(directory)


@pytest.mark.parametrize("file_name", ["world.xlsx", "world.ods", "world.yaml"])
def test_workbook_given_as_a_world_is_named_as_one(tmp_path, file_name):
    with pytest.raises(ValidationError, match="spreadsheet workbook"):
        read_world(write_workbook(tmp_path / file_name))


@pytest.mark.parametrize("file_name", ["units.xlsx", "units.csv"])
def test_workbook_in_a_directory_is_named_as_one(directory, file_name):
    write_workbook(directory / file_name)
    with pytest.raises(ValidationError, match=f"{file_name}: is .*spreadsheet workbook"):
        read_world(directory)


def test_csv_entry_above_the_header_is_an_error(tmp_path):
    (tmp_path / "world.yaml").write_text("realms: [{key: r}]\nregions: [{key: x}]")
    (tmp_path / "units.csv").write_text("a1,r,x,500\nkey,realm,region,men\nm1,r,x,200\n")
    with pytest.raises(ValidationError, match=r"line 1.*is an entry above the header"):
        read_world_document(tmp_path)


def test_other_csv_rows_above_the_header_are_named_in_notices(tmp_path):
    (tmp_path / "realms.csv").write_text("aldor\nkey\nrome\n")
    document = read_world_document(tmp_path)
    assert document.notices == [f"{tmp_path / 'realms.csv'}: ignored line 1, which is above the header"]
