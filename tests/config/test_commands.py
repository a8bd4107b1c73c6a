import io
import json
import stat
import subprocess
import sys

import pytest
from django.core.management import call_command, get_commands, load_command_class

from cli.commands import COMMAND_SUMMARIES, STANDALONE_COMMANDS
from common.management.base import DatabaseCommand
from realmwar.formats.shipped import BORDER_WAR_PATH
from tests.support.worlds import make_unit, make_world_file, omit_source

DUEL_WORLD_FILE = make_world_file([make_unit("a", 300), make_unit("b", 200)], {"a b": "war"})


def test_demo_needs_no_setup_and_prints_sides_reasons_and_outcomes(fresh_installation):
    output = fresh_installation.run_command("demo", "--seed", 1).stdout
    for expected_text in (" against ", " attacked ", "with which it is at war", "victory", "The attackers lost"):
        assert expected_text in output
    assert stat.S_IMODE(fresh_installation.home.stat().st_mode) == 0o700
    assert stat.S_IMODE((fresh_installation.home / "secret_key").stat().st_mode) == 0o600


def test_concurrent_commands_on_a_new_database_all_succeed(fresh_installation):
    processes = [
        fresh_installation.start_command("game", "create", BORDER_WAR_PATH, "--key", f"game-{number}")
        for number in range(3)
    ]
    assert [process.wait() for process in processes] == [0, 0, 0], [process.log.read_text() for process in processes]
    assert len(fresh_installation.run_json_command("game", "list")["games"]) == 3


def test_defaults_are_safe(sqlite_installation, fresh_installation):
    script = (
        "import json; from django.conf import settings as s; from django.contrib.auth.models import User;"
        "passwords = [user.has_usable_password() for user in User.objects.all()];"
        "print(json.dumps([s.DEBUG, s.SECRET_KEY, s.ALLOWED_HOSTS, passwords]))"
    )
    sqlite_installation.run_command("game", "create", BORDER_WAR_PATH, "--key", "g")
    sqlite_installation.run_command("player", "add", "g", "aldor", "ann")
    (debug, secret_key, allowed_hosts, usable_passwords), (_, fresh_secret_key, _, fresh_usable_passwords) = (
        json.loads(installation.run_command("shell", "-v0", "-c", script).stdout)
        for installation in (sqlite_installation, fresh_installation)
    )
    assert (debug, allowed_hosts) == (False, ["127.0.0.1", "localhost", "[::1]"])
    assert (usable_passwords, fresh_usable_passwords) == ([False], [])
    assert secret_key != fresh_secret_key
    assert len(secret_key) >= 50


def test_sides_needs_no_database_django_or_numba(fresh_installation):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *fresh_installation.build_command_line(["sides", BORDER_WAR_PATH, "--json"])[1:],
    ]
    result = subprocess.run(command, env=fresh_installation.env, capture_output=True, text=True, check=True)
    imported_modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "numpy" in imported_modules
    assert not imported_modules & {"django", "celery", "numba", "scipy"}
    assert not list(fresh_installation.directory.rglob("*.sqlite3"))
    region = json.loads(result.stdout)["regions"][0]
    assert (region["region"], region["confrontations"][0]["attackers"]) == ("ford", ["aldor", "dunmark"])
    assert region["realms"][0].keys() >= {"realm", "side", "reason", "text"}


def test_odds_counts_and_losses_are_consistent(fresh_installation):
    odds = fresh_installation.run_json_command(
        "odds", fresh_installation.write_world_file(DUEL_WORLD_FILE), "--runs", 200, "--seed", 3
    )
    [confrontation] = odds["confrontations"]
    assert (
        odds["runs"] == confrontation["attacker_wins"] + confrontation["defender_wins"] + confrontation["draws"] == 200
    )
    assert (
        confrontation["attacker_interval"][0]
        <= confrontation["attacker_wins"] / 200
        <= confrontation["attacker_interval"][1]
    )
    assert 0 < confrontation["winner_loss_median"] < confrontation["loser_loss_median"] <= 1
    assert 0 < confrontation["attacker_loss"] < confrontation["defender_loss"]
    assert odds["unit_rounds"] > 400
    assert odds["seconds"] > 0


def test_an_invalid_thread_count_error_names_the_variable(fresh_installation):
    result = fresh_installation.run_command("resolve", BORDER_WAR_PATH, status=2, REALMWAR_THREADS="all")
    assert "REALMWAR_THREADS: must be a whole number from 1 up, not 'all'" in result.stderr


def test_names_are_not_interpreted_as_markup(fresh_installation):
    path = fresh_installation.write_world_file(
        DUEL_WORLD_FILE | {"regions": [{"key": "ford", "name": "[bold]Ford[/oops] :smile: {x}"}]}
    )
    for command in (["sides"], ["odds", "--runs", 5], ["resolve", "--full"]):
        assert "[bold]Ford[/oops] :smile: {x}" in fresh_installation.run_command(*command, path).stdout


def test_output_is_utf_8_in_any_locale(sqlite_installation):
    path = sqlite_installation.write_world_file(DUEL_WORLD_FILE | {"regions": [{"key": "ford", "name": "Île 東"}]})
    sqlite_installation.run_command("game", "create", path, "--key", "g")
    for command in (["sides", path], ["game", "export", "g", "--yaml"]):
        assert "Île 東" in sqlite_installation.run_command(*command, PYTHONIOENCODING="cp1252").stdout


def test_adding_a_second_ruler_prints_a_note_before_the_token(sqlite_installation):
    sqlite_installation.run_command("game", "create", BORDER_WAR_PATH, "--key", "g")
    first_output, second_output = (
        sqlite_installation.run_command("player", "add", "g", "aldor", name).stdout for name in ("ann", "bob")
    )
    assert ("also ruled" in first_output, "Aldor is also ruled by ann." in second_output) == (False, True)
    assert second_output.splitlines()[-1].isalnum()


def test_a_game_is_created_played_and_exported(sqlite_installation):
    sqlite_installation.run_command("game", "create", BORDER_WAR_PATH, "--key", "g", "--seed", 7)
    assert not (sqlite_installation.home / "realmwar.sqlite3-wal").exists(), (
        "the WAL is checkpointed when a command exits"
    )
    turns = sqlite_installation.run_json_command("turn", "g", "--count", 2, "--expect", 1)["turns"]
    assert [turn["turn"] for turn in turns] == [1, 2]
    assert turns[0]["digest"] == sqlite_installation.run_json_command("resolve", BORDER_WAR_PATH, "--seed", 7)["digest"]
    assert turns[0]["seconds"].keys() == {"load", "resolve", "store", "total"}
    assert sqlite_installation.run_json_command("turn", "g", "--expect", 2) == {"turns": []}
    assert (
        "the next turn of g is 3, not 9" in sqlite_installation.run_command("turn", "g", "--expect", 9, status=2).stderr
    )
    exported_world = sqlite_installation.run_json_command("game", "export", "g")
    sqlite_installation.run_command(
        "game", "create", sqlite_installation.write_world_file(exported_world), "--key", "copy"
    )
    assert omit_source(sqlite_installation.run_json_command("game", "export", "copy")) == omit_source(exported_world)
    assert (
        "already a game 'g'"
        in sqlite_installation.run_command("game", "create", BORDER_WAR_PATH, "--key", "g", status=2).stderr
    )


def test_an_invalid_world_creates_no_game(sqlite_installation):
    path = sqlite_installation.write_world_file(
        DUEL_WORLD_FILE | {"units": [make_unit("a", key="a1"), make_unit("nobody", key="n1")]}
    )
    result = sqlite_installation.run_command("game", "create", path, "--key", "g", "--json", status=2)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert "units[1].realm (key 'n1'): unknown realm 'nobody'" in result.stderr
    assert sqlite_installation.run_json_command("game", "list") == {"games": []}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sides", "nowhere.yaml"], "nowhere.yaml: cannot be read: No such file or directory"),
        (["odds", BORDER_WAR_PATH, "--runs", 0], "must be a whole number from 1 to 1,000,000"),
        (["turn", "nope"], "unknown game 'nope'"),
        (["game", "create", BORDER_WAR_PATH, "--key", "my game"], "'my game' is not a key"),
        (["game"], "required: {create,list,export,battles}"),
        (["side"], "unknown command 'side'; did you mean 'sides'?"),
    ],
)
def test_bad_input_exits_2_with_a_message(sqlite_installation, arguments, message):
    assert message in sqlite_installation.run_command(*arguments, status=2).stderr


def test_the_command_list_matches_the_management_commands():
    commands = {name: load_command_class(app_name, name) for name, app_name in get_commands().items()}
    summaries = {name: command.help for name, command in commands.items() if isinstance(command, DatabaseCommand)}
    assert summaries == {name: text for name, text in COMMAND_SUMMARIES.items() if name not in STANDALONE_COMMANDS}


def test_call_command_writes_tables_and_json_to_its_stdout_option(create_test_game, capsys):
    create_test_game(DUEL_WORLD_FILE, key="duel")
    call_command("game", "list", stdout=(table_output := io.StringIO()))
    call_command("game", "list", json=True, stdout=(json_output := io.StringIO()))
    assert "duel" in table_output.getvalue()
    assert [game["key"] for game in json.loads(json_output.getvalue())["games"]] == ["duel"]
    assert capsys.readouterr().out == ""


def test_django_admin_migrates_a_new_database_and_exits_2_on_bad_input(fresh_installation):
    command = [sys.executable, "-m", "django", "turn", "nope", "--settings=config.settings"]
    result = subprocess.run(command, env=fresh_installation.env, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("realmwar: unknown game 'nope'")


@pytest.mark.parametrize("name", ["turn", "sides"])
def test_help_with_a_name_prints_only_that_commands_own_options(fresh_installation, name):
    output = fresh_installation.run_command("help", name).stdout
    assert output.startswith(f"usage: realmwar {name} ")
    assert "--json" in output
    assert "--settings" not in output
