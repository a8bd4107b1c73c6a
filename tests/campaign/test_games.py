"""Campaigns stored in the database: the API, management commands, world patches and rollback."""

import json
from pathlib import Path

import pytest
import yaml
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from realmwar.core.errors import ValidationError
from realmwar.formats.shipped import MEDITERRANEAN_PATH
from realmwar.formats.world_files.generator import generate_world_file
from realmwar.formats.world_files.reader import read_world
from realmwar.formats.world_files.writer import build_world_file
from realmwar.turns.ruleset import apply_overrides
from tests.campaign.scenarios import make_campaign_file, make_commander, make_march_sheet, make_troops
from tests.support.api import create_master_client, create_player_client
from turns.actions.games import create_game
from turns.actions.sealing import seal_turn
from turns.queries.what_if import compare_open_turn, compare_past_turn
from turns.queries.world import load_game_world

GAME_URL = "games/game/"
ALL_SYSTEMS = "movement engagement retreats sieges supply economy commanders intelligence computer"


def make_frontier_file(**file_sections):
    units = [make_troops("a", "home", 2500), make_troops("b", "keep"), make_troops("b", "far")]
    regions = {"home": "a", "keep": "b", "far": "b"}
    commanders = [make_commander("kay", "a", "home", name="Sir Kay", skill=9), make_commander("bors", "b", "far")]
    rules = {"sieges": {"surrender_chance": 0}}
    return make_campaign_file(
        ALL_SYSTEMS,
        units,
        "home mid 4, mid keep 6, keep far 30",
        regions,
        commanders=commanders,
        rules=rules,
        **file_sections,
    )


def test_player_marches_besieges_recruits_and_reads_report(create_test_game, play_next_turn):
    game = create_test_game(make_frontier_file())
    player_client = create_player_client(game, "a")
    sheet = make_march_sheet("kay", "keep") | {"recruit": [{"region": "home", "type": "Light Infantry", "men": 200}]}
    check_response = player_client.post(f"{GAME_URL}orders/check/", sheet)
    assert [(step["region"], step["twelfths"]) for step in check_response["commanders"][0]["path"]] == [
        ("mid", 4),
        ("keep", 10),
    ]
    assert player_client.get(f"{GAME_URL}commanders/kay/")["path"] == []
    assert (
        player_client.post(f"{GAME_URL}orders/", sheet)
        == check_response
        == player_client.post(f"{GAME_URL}orders/", sheet)
    )
    assert player_client.get(f"{GAME_URL}commanders/kay/") == check_response["commanders"][0]
    assert [order["kind"] for order in player_client.get_all_results(f"{GAME_URL}orders/?limit=1")] == [
        "march",
        "recruit",
    ]

    play_next_turn(game)
    report = player_client.get(f"{GAME_URL}reports/1/")
    assert {"Sir Kay arrived at keep.", "We have besieged keep, held by b, for 1 turn."} <= {
        entry["text"] for entry in report["entries"]
    }
    assert report["men"] == {"start": 2500, "gained": 150, "lost": 0, "end": 2650}
    campaign_view = player_client.get(f"{GAME_URL}campaign/")["affairs"]
    assert (campaign_view["money"]["treasury"], campaign_view["levies"][0]["men"]) == (report["money"]["end"], 50)
    assert [
        (province["key"], province["besieger"])
        for province in player_client.get_all_results(f"{GAME_URL}provinces/?besieged=true")
    ] == [("keep", "a")]
    provinces = player_client.get_all_results(f"{GAME_URL}provinces/?limit=3")
    assert [province["key"] for province in provinces] == ["far", "home", "keep", "mid"]
    assert player_client.get(f"{GAME_URL}commanders/kay/")["skill"] is None
    assert create_master_client(game).get(f"{GAME_URL}commanders/kay/")["skill"] == 9


def test_invalid_sheet_is_rejected_atomically_with_path_of_each_issue(create_test_game):
    player_client = create_player_client(create_test_game(make_frontier_file()), "a")
    sheet = {
        "march": [{"commander": "kay", "destination": "keep"}, {"commander": "bors", "destination": "keep"}],
        "recruit": [{"region": "home", "type": "archers", "men": 5}, {"region": "home", "type": "camelry", "men": 5}],
    }
    error_text = json.dumps(player_client.post(f"{GAME_URL}orders/", sheet, status=400))
    for expected_text in ("march[1]", "no commander 'bors'", "recruit[1]", "gives no camelry"):
        assert expected_text in error_text
    assert player_client.get_all_results(f"{GAME_URL}orders/") == []
    player_client.post(f"{GAME_URL}orders/", make_march_sheet("kay", "keep") | {"turn": 2}, status=409)


def test_order_can_be_withdrawn_and_order_during_sealed_turn_applies_to_next_turn(create_test_game, play_next_turn):
    game = create_test_game(make_frontier_file())
    player_client = create_player_client(game, "a")
    player_client.post(f"{GAME_URL}orders/", make_march_sheet("kay", "keep"))
    player_client.delete(f"{GAME_URL}orders/?kind=march&subject=kay")
    seal_turn(game)
    assert player_client.post(f"{GAME_URL}orders/", make_march_sheet("kay", "mid"))["effective_turn"] == 2
    regions_by_turn = [
        play_next_turn(game) and player_client.get(f"{GAME_URL}commanders/kay/")["region"] for _ in range(2)
    ]
    assert regions_by_turn == ["home", "mid"]


@pytest.mark.parametrize(("turns_before", "expected_kind"), [(0, "no_such_region"), (1, "no_route")])
def test_march_to_removed_region_is_cancelled_and_reported(
    create_test_game, play_next_turn, turns_before, expected_kind
):
    game = create_test_game(make_frontier_file() | {"relations": []})
    player_client = create_player_client(game, "a")
    player_client.post(f"{GAME_URL}orders/", make_march_sheet("kay", "far"))
    for _ in range(turns_before):
        play_next_turn(game)
    create_master_client(game).patch(f"{GAME_URL}world/", {"remove": {"regions": ["far"], "units": ["b2"]}})
    entries = player_client.get(f"{GAME_URL}reports/{play_next_turn(game).number}/")["entries"]
    assert [entry["kind"] for entry in entries if entry["failed"]] == [expected_kind]
    commander = player_client.get(f"{GAME_URL}commanders/kay/")
    assert (commander["region"], commander["destination"]) == (["home", "keep"][turns_before], None)


def test_region_and_realm_can_be_added_to_running_game(create_test_game, play_next_turn):
    game = create_test_game(make_frontier_file())
    play_next_turn(game)
    world_patch = {
        "realms": [{"key": "d", "computer": True}],
        "regions": [{"key": "isle", "owner": "d"}],
        "routes": [{"from": "isle", "to": "home", "kind": "sea"}],
        "units": [make_troops("d", "isle", key="d1")],
    }
    create_master_client(game).patch(f"{GAME_URL}world/", world_patch)
    play_next_turn(game)
    assert create_player_client(game, "d").get(f"{GAME_URL}reports/2/")["regions"] == 1
    assert game.commanders.filter(realm__key="d").exists()


def test_the_computer_offers_and_accepts_peace(create_test_game, play_next_turn):
    world_file = make_frontier_file(realms={"b": {"computer": True}})
    world_file["rules"]["campaign"]["computer"] |= {"peace_chance": 0, "acceptance_chance": 1, "war_chance": 0}
    game = create_test_game(world_file)
    player_client = create_player_client(game, "a")
    player_client.post(f"{GAME_URL}treaties/", {"kind": "offer", "other": "b", "relation": "peace"})
    play_next_turn(game)
    play_next_turn(game)
    assert build_world_file(load_game_world(game).world)["relations"] == [{"between": ["a", "b"], "relation": "peace"}]

    world_file["rules"]["campaign"]["computer"] |= {"peace_chance": 1}
    other_game = create_test_game(world_file, "other")
    play_next_turn(other_game)
    assert list(other_game.treaties.values_list("realm__key", "state")) == [("b", "offered")]


def test_joining_player_disables_computer_control(create_test_game, play_next_turn):
    game = create_test_game(make_frontier_file(realms={"a": {"computer": True}}))
    player_client = create_player_client(game, "a")
    play_next_turn(game)
    assert player_client.get(f"{GAME_URL}campaign/")["affairs"]["computer"] is False
    assert player_client.get(f"{GAME_URL}commanders/kay/")["region"] == "home"


@pytest.mark.parametrize(
    ("risk", "expected_decision", "expected_kind"),
    [(1, "decline battle", "declined"), (3, "offer battle", "enemy_declined")],
)
def test_preview_predicts_whether_side_offers_battle(
    create_test_game, play_next_turn, risk, expected_decision, expected_kind
):
    units, garrisons = [make_troops("a", "x", 1200), make_troops("b", "x")], [{"realm": "b", "region": "x", "risk": 1}]
    game = create_test_game(
        make_campaign_file(
            ALL_SYSTEMS,
            units,
            regions={"x": "b"},
            commanders=[make_commander("kay", "a", "x")],
            garrisons=garrisons,
            fog={},
            rules={"engagement": {"odds": {"risk_1": 2}}},
        )
    )
    player_client = create_player_client(game, "a")
    player_client.post(f"{GAME_URL}orders/", {"combat": [{"commander": "kay", "risk": risk}]})
    assumptions = player_client.post(f"{GAME_URL}previews/", {"runs": 1})["assumptions"]
    play_next_turn(game)
    [entry] = [
        report_entry
        for report_entry in player_client.get(f"{GAME_URL}reports/1/")["entries"]
        if report_entry["kind"] == expected_kind
    ]
    assert any(
        f"odds of {entry['figure'] / 100:.2f} to 1, your side would {expected_decision}" in line for line in assumptions
    ), assumptions


def make_eventful_world_file(scale=1):
    """Return a generated world file with revolts and declarations of war. Its size is proportional to `scale`."""
    rules = {"base": "campaign", "battle": {"model": "strategic"}}
    rules["campaign"] = {"economy": {"revolt_chance": 1}, "computer": {"war_chance": 1}}
    world_file = generate_world_file(4 * scale, 24 * scale, 120 * scale, seed=2) | {"rules": rules}
    world_file["regions"][0] |= {"loyalty": 0, "revenue": 9000}
    return world_file


def test_what_if_reproduces_stored_turn_and_rollback_restores_world(create_test_game, play_next_turn):
    game = create_test_game(make_eventful_world_file())
    initial_file = build_world_file(load_game_world(game).world)
    digests = [play_next_turn(game).digest for _ in range(3)]
    assert game.realms.filter(key="independents").exists()
    unchanged_summary = compare_past_turn(game, 3, lambda rules: rules).summary
    assert (unchanged_summary["as_stored"], unchanged_summary["differs"]) == (True, False)

    def override_upkeep_and_odds(rules):
        return apply_overrides(
            rules, {"campaign": {"economy": {"upkeep_share": 1}, "engagement": {"odds": {"risk_2": 0}}}}
        )

    assert compare_past_turn(game, 3, override_upkeep_and_odds).summary["differs"]
    assert compare_open_turn(game, override_upkeep_and_odds).summary["differs"]
    create_master_client(game).post(f"{GAME_URL}rollbacks/", {"to_turn": 1})
    game.refresh_from_db()

    def sort_sections(world_file):
        return {
            name: sorted(map(json.dumps, section)) if isinstance(section, list) else section
            for name, section in world_file.items()
        }

    assert sort_sections(build_world_file(load_game_world(game).world)) == sort_sections(initial_file)
    assert [play_next_turn(game).digest for _ in range(3)] == digests


def test_turn_query_count_is_independent_of_world_size(create_test_game, play_next_turn):
    def count_queries(scale):
        game = create_test_game(make_eventful_world_file(scale), f"game-{scale}")
        with CaptureQueriesContext(connection) as captured:
            play_next_turn(game)
        return len(captured)

    assert count_queries(8) <= count_queries(2) + 5


@pytest.fixture
def capture_command(db, capsys):
    """A function that runs a management command in this process and returns its standard output."""

    def run_command(command_name, *arguments):
        call_command(command_name, *arguments)
        return capsys.readouterr().out

    return run_command


def test_commands_load_documented_sheet_dry_run_turn_and_print_reports(capture_command, play_next_turn, tmp_path):
    game, sheet_directory = create_game("war", read_world(MEDITERRANEAN_PATH), 1), tmp_path / "sheets"
    sheet_directory.mkdir()
    (sheet_directory / "rome.yaml").write_text(read_yaml_example("umpire.md"))
    (sheet_directory / "gaul.yaml").write_text(
        "realm: gaul\nspy:\nrecruit:\n  - {region: roma, type: archers, men: 9}\n"
    )
    with pytest.raises(ValidationError, match=r"gaul.yaml: recruit\[0\] \(line 4\): An order for Roma cannot be"):
        capture_command("orders", "war", sheet_directory)
    (sheet_directory / "gaul.yaml").write_text("realm: gaul\naccept: [rome]\n")
    capture_command("orders", "war", sheet_directory, "--check")
    assert (capture_command("orders", "war", "--json"), game.treaties.count()) == ('{"orders":[]}\n', 0)

    for _ in range(2):
        assert "Fabius Maximus, with 9 units: Capua, Brundisium; " in capture_command("orders", "war", sheet_directory)
    assert "destination brundisium" in capture_command("orders", "war")
    dry_run_output = json.loads(capture_command("report", "war", "--dry-run", "--json"))
    assert play_next_turn(game).digest == dry_run_output["digest"]
    assert json.loads(capture_command("report", "war", "--json"))["reports"] == dry_run_output["reports"]
    capture_command("report", "war", "rome", "--out", tmp_path / "out")
    assert "1,500 men of heavy infantry at Roma" in (tmp_path / "out" / "rome-1.txt").read_text()
    assert {"between": ["rome", "gaul"], "relation": "peace"} in build_world_file(load_game_world(game).world)[
        "relations"
    ]


def test_replace_option_replaces_one_realms_orders_in_unplayed_demo(sqlite_installation):
    sqlite_installation.run_command("demo", "--turns", 0)
    for realm, commander in (("rome", "fabius"), ("carthage", "hannibal")):
        sqlite_installation.write_world_file(
            {"realm": realm, "turn": 1, "dismiss": [{"commander": commander}]}, f"{realm}.json"
        )
    sqlite_installation.run_command("orders", "demo", "rome.json", "carthage.json")
    sqlite_installation.write_world_file({"realm": "rome", "combat": [{"commander": "fabius"}]}, "rome.json")
    sqlite_installation.write_world_file({"realm": "rome", "spy": [{"region": "utica"}]}, "spies.json")
    sqlite_installation.run_command("orders", "demo", "--replace", "rome.json")
    sqlite_installation.run_command("orders", "demo", "spies.json")
    stored_orders = [
        (order["realm"], order["kind"]) for order in sqlite_installation.run_json_command("orders", "demo")["orders"]
    ]
    assert stored_orders == [("carthage", "dismiss"), ("rome", "combat"), ("rome", "spy")]


def test_handover_is_scheduled_by_api_and_persists_across_stored_turns(create_test_game, play_next_turn):
    commanders = [make_commander("kay", "a", "p"), make_commander("lot", "a", "q")]
    game = create_test_game(
        make_campaign_file("movement", [make_troops("a", "p")], "p q 16, q r 4", commanders=commanders)
    )
    player_client = create_player_client(game, "a")
    player_client.post(f"{GAME_URL}orders/", make_march_sheet("kay", "q"))
    [recipient] = player_client.post(f"{GAME_URL}orders/", make_march_sheet("lot", "r", takes_over="kay"))["commanders"]
    assert (recipient["takes_over"], recipient["path"]) == ("kay", [{"region": "r", "by": "land", "twelfths": 20}])
    [issue] = player_client.post(f"{GAME_URL}orders/", make_march_sheet("kay", takes_over="lot"), status=400)[
        "problems"
    ]
    assert "cannot take over" in str(issue)
    play_next_turn(game)
    play_next_turn(game)
    assert [player_client.get(f"{GAME_URL}commanders/lot/")[name] for name in ("region", "units")] == ["r", ["a1"]]


def test_documented_scenario_can_recruit_custom_troop_type(create_test_game, play_next_turn):
    realms = [{"key": "a", "profile": "macedonian", "treasury": 9999}]
    game = create_test_game(
        yaml.safe_load(read_yaml_example("campaign.md")) | {"realms": realms, "regions": [{"key": "x", "owner": "a"}]}
    )
    create_player_client(game, "a").post(
        f"{GAME_URL}orders/", {"recruit": [{"region": "x", "type": "phalanx", "men": 999}]}
    )
    play_next_turn(game)
    assert list(game.units.values_list("type", "men")) == [("phalanx", 300)]


def read_yaml_example(page_name):
    """Return the first YAML code block of the file `page_name` in docs/."""
    return (Path(__file__).parents[2] / "docs" / page_name).read_text().split("```yaml\n")[1].split("```")[0]


def test_a_campaign_gives_the_same_digests_on_postgresql(create_test_game, play_next_turn, postgres_installation):
    game = create_test_game(make_eventful_world_file())
    postgres_installation.run_command(
        "game",
        "create",
        postgres_installation.write_world_file(make_eventful_world_file()),
        "--key",
        "game",
        "--seed",
        1,
    )
    turns = postgres_installation.run_json_command("turn", "game", "--count", 4)["turns"]
    assert [turn["digest"] for turn in turns] == [play_next_turn(game).digest for _ in turns]


def test_orders_given_during_rebellion_turn_do_not_apply_to_rebels(create_test_game, play_next_turn):
    units = [make_troops("a", "y", key="gone"), make_troops("a", "y", key="capped"), make_troops("a", "x", key="loyal")]
    commanders = [
        make_commander("chief", "a", "x", seniority=9),
        make_commander("kay", "a", "y", loyalty=0, popularity=10),
    ]
    rules, systems = {"commanders": {"rebellion_chance": 1}}, "commanders movement engagement economy"
    game = create_test_game(make_campaign_file(systems, units, "x y 4", {"x": "a"}, commanders=commanders, rules=rules))
    player_client = create_player_client(game, "a")
    seal_turn(game)
    for key in ("gone", "loyal"):
        player_client.patch(
            f"{GAME_URL}units/{key}/", {"stance": "evasive", "stance_cap": "defensive", "captain": "Ann"}
        )
    create_master_client(game).patch(f"{GAME_URL}units/capped/", {"stance_cap": "normal"})
    sheet = {"combat": [{"commander": "kay", "risk": 3}], "rank": [{"commander": "kay", "seniority": 5}]}
    player_client.post(f"{GAME_URL}orders/", make_march_sheet("kay", "x") | sheet | {"disband": [{"unit": "gone"}]})
    play_next_turn(game)
    play_next_turn(game)

    fields = ("realm", "stance", "stance_cap", "captain")
    assert {
        unit["key"]: tuple(map(unit.get, fields))
        for unit in create_master_client(game).get_all_results(f"{GAME_URL}units/")
    } == {
        "gone": ("independents", "normal", "murderous", None),
        "capped": ("independents", "normal", "normal", None),
        "loyal": ("a", "evasive", "defensive", "Ann"),
    }
    assert game.commanders.values_list("region__key", "risk", "seniority").get(key="kay") == ("y", 2, 0)
    failure_kinds = [
        entry["kind"] for entry in player_client.get(f"{GAME_URL}reports/2/")["entries"] if "no_such" in entry["kind"]
    ]
    assert sorted(failure_kinds) == ["no_such_commander"] * 3 + ["no_such_unit"]
