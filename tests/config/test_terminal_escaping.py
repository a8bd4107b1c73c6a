"""Control characters in users' text reach a terminal only in escaped form."""

import json
import logging.config
import os

import pytest

from cli import check
from cli.terminal import print_json, print_line, print_table
from realmwar.core.errors import ValidationError
from tests.support.commands import run_command
from turns.management.commands import orders

CONTROL_CHARACTERS = "\x1b[2J\x9b1m\x07\r\x7f\u202e"
ESCAPED_TEXT = r"\x1b[2J\x9b1m\x07\r\x7f\u202e"


def assert_escaped(output):
    assert ESCAPED_TEXT in output
    assert output.replace("\n", "").isprintable()


def test_text_and_tables_are_escaped(capsys):
    print_line(f"Köln {CONTROL_CHARACTERS}\nsecond line")
    assert capsys.readouterr().out == f"Köln {ESCAPED_TEXT}\nsecond line\n"
    print_table([CONTROL_CHARACTERS], [[CONTROL_CHARACTERS]])
    assert_escaped(capsys.readouterr().out)


def test_json_output_is_escaped_and_keeps_its_value(capsys):
    print_json({"text": CONTROL_CHARACTERS})
    output = capsys.readouterr().out
    assert output.rstrip("\n").isprintable()
    assert json.loads(output) == {"text": CONTROL_CHARACTERS}


def test_field_name_in_a_sheet_is_escaped_and_cannot_add_a_line(create_test_game, tmp_path):
    game = create_test_game({"realms": [{"key": "rome"}]})
    (tmp_path / "rome.json").write_text(
        json.dumps({"realm": "rome", "stances": {f"{CONTROL_CHARACTERS}\nLoaded": "normal"}})
    )
    with pytest.raises(ValidationError) as error:
        run_command(orders, game.key, tmp_path)
    assert_escaped(str(error.value))
    assert "\n" not in str(error.value)


def test_file_names_of_sheets_are_escaped(create_test_game, tmp_path, capsys):
    game = create_test_game({"realms": [{"key": "rome"}]})
    (tmp_path / f"{CONTROL_CHARACTERS}.yaml").write_text("realm: rome")
    (tmp_path / f"{CONTROL_CHARACTERS}.png").write_text("")
    run_command(orders, game.key, tmp_path)
    for output in capsys.readouterr():
        assert_escaped(output)


def test_check_escapes_field_names_and_file_names(tmp_path, capsys):
    path = tmp_path / f"{CONTROL_CHARACTERS}.json"
    path.write_text(json.dumps({CONTROL_CHARACTERS: 1}))
    with pytest.raises(SystemExit):
        run_command(check, path)
    assert_escaped(capsys.readouterr().err)


def test_json_output_accepts_an_undecodable_file_name(tmp_path, capsys):
    with pytest.raises(SystemExit):
        run_command(check, tmp_path / os.fsdecode(b"k\xf6ln.yaml"), "--json")
    assert r"k\udcf6ln.yaml: cannot be read" in json.loads(capsys.readouterr().out)["problems"][0]["text"]


def test_command_line_errors_are_escaped(fresh_installation):
    assert_escaped(fresh_installation.run_command("check", "world.yaml", f"--{CONTROL_CHARACTERS}", status=2).stderr)


def test_log_messages_and_tracebacks_are_escaped(settings):
    options = dict(settings.LOGGING["formatters"]["plain"])
    formatter = logging.config.DictConfigurator({}).configure_formatter(options)
    exception_info = (ValueError, ValueError(CONTROL_CHARACTERS), None)
    record = logging.LogRecord("turns", logging.ERROR, "", 0, "%s", (f"{CONTROL_CHARACTERS}\nforged",), exception_info)
    output = formatter.format(record)
    assert_escaped(output)
    assert "\nforged" not in output
