"""`realmwar orders` loads or reports every file in a directory, and accepts one sheet per realm."""

import json

import pytest
from django.core.management import call_command

from realmwar.core.errors import ValidationError


@pytest.fixture
def game(create_test_game, tmp_path):
    (tmp_path / "rome.yaml").write_text("realm: rome\ncomputer: true")
    return create_test_game({"rules": {"base": "campaign"}, "realms": [{"key": "rome"}, {"key": "carthage"}]})


def list_realms_with_orders(game):
    return sorted(game.campaign_orders.values_list("realm__key", flat=True))


@pytest.mark.parametrize("file_name", ["carthage.yaml.txt", "Carthage.JSON.TXT"])
def test_sheet_with_an_appended_txt_suffix_is_loaded(game, tmp_path, file_name):
    (tmp_path / file_name).write_text('{"realm": "carthage", "computer": true}')
    call_command("orders", game.key, tmp_path)
    assert list_realms_with_orders(game) == ["carthage", "rome"]


@pytest.mark.parametrize("file_name", ["carthage.txt", "Carthage.docx", "carthage"])
def test_unsupported_file_named_after_a_realm_without_a_sheet_is_an_error(game, tmp_path, file_name):
    (tmp_path / file_name).write_text("realm: carthage\ncomputer: true")
    with pytest.raises(ValidationError, match=file_name):
        call_command("orders", game.key, tmp_path)
    assert list_realms_with_orders(game) == []


def test_other_files_are_named_in_notices(game, tmp_path, capsys):
    (tmp_path / "rome.docx").write_text("draft")
    (tmp_path / "late").mkdir()
    call_command("orders", game.key, tmp_path, "--json")
    output = capsys.readouterr()
    assert list_realms_with_orders(game) == ["rome"]
    for name, notice in zip(["late", "rome.docx"], json.loads(output.out)["notices"], strict=True):
        assert f"{name}: ignored" in notice
        assert notice in output.err


@pytest.mark.parametrize("options", [(), ("--replace",), ("--check",)])
def test_two_sheets_for_one_realm_are_an_error_that_names_both(game, tmp_path, options):
    (tmp_path / "rome2.yaml").write_text("realm: rome\ncomputer: false")
    with pytest.raises(ValidationError, match=r"rome2\.yaml: realm \(line 1\): .*rome\.yaml"):
        call_command("orders", game.key, tmp_path, *options)
    assert list_realms_with_orders(game) == []


def test_one_file_given_twice_is_one_sheet(game, tmp_path, capsys):
    call_command("orders", game.key, tmp_path, tmp_path / "rome.yaml", "--json")
    assert len(json.loads(capsys.readouterr().out)["sheets"]) == 1


def load_sheet(game, path, capsys, text=None, *options):
    """Load the sheet at `path`, after writing `text` to it if given, and return the notices."""
    if text:
        path.write_text(text)
    call_command("orders", game.key, path, "--json", *options)
    return json.loads(capsys.readouterr().out)["notices"]


def test_notice_lists_the_orders_that_a_corrected_sheet_omits(create_test_game, tmp_path, capsys):
    units = [{"key": "u", "realm": "a", "region": "r"}]
    world = {"realms": [{"key": "a"}, {"key": "b"}], "regions": [{"key": "r", "owner": "a"}], "units": units}
    game, path = create_test_game(world | {"rules": {"base": "campaign"}}), tmp_path / "a.yaml"
    text = "realm: a\ndeclare: {b: war}\nstances: {u: murderous}\ndisband: [{unit: u}]"
    assert load_sheet(game, path, capsys, text) == load_sheet(game, path, capsys) == []
    [notice] = load_sheet(game, path, capsys, "realm: a")
    assert notice.endswith("count: 1 campaign order (--replace cancels these), 1 stance, the declaration to b")
    [notice] = load_sheet(game, path, capsys, None, "--replace")
    assert notice.endswith("count: 1 stance, the declaration to b")


def test_notice_names_a_sheet_from_an_earlier_turn(game, play_next_turn, tmp_path, capsys):
    path = tmp_path / "rome.yaml"
    assert load_sheet(game, path, capsys) == []
    play_next_turn(game)
    [notice] = load_sheet(game, path, capsys)
    assert "was last saved before turn 2 opened" in notice
    assert load_sheet(game, path, capsys, "realm: rome\nturn: 2\ncomputer: true") == []
