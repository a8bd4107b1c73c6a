"""A sync refuses an export that no longer describes the game, and leaves players' pending orders alone."""

import pytest

from tests.api.scenario import GAME_PATH, make_scenario_world
from tests.support.api import create_master_client
from turns.actions.rollback import roll_back_game

WORLD_PATH = f"{GAME_PATH}world/"

CHANGES = {
    "turn": lambda scenario: scenario.play_next_turn(scenario.game),
    "rollback": lambda scenario: roll_back_game(scenario.game, 1),
    "sync": lambda scenario: scenario.master.patch(WORLD_PATH, {"units": [{"key": "cael1", "men": 5}]}),
    "rules": lambda scenario: scenario.master.patch(WORLD_PATH, {"rules": {"diplomacy": {"notice_turns": 4}}}),
    "captain": lambda scenario: scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"captain": "bors"}),
}


@pytest.mark.parametrize("method", ["PUT", "PATCH"])
@pytest.mark.parametrize("change", CHANGES)
def test_an_export_is_rejected_after_the_world_has_changed(scenario, change, method):
    export = scenario.master.get(WORLD_PATH)
    CHANGES[change](scenario)
    expected = scenario.master.get(WORLD_PATH)
    assert scenario.master.request_json(method, WORLD_PATH, export, 409)["code"] == "stale_export"
    assert scenario.master.get(WORLD_PATH) == expected


def test_an_export_is_rejected_after_a_rollback_and_a_different_replay_of_the_same_turn(scenario):
    export = scenario.master.get(WORLD_PATH)
    roll_back_game(scenario.game, 1)
    scenario.ruler.patch(f"{GAME_PATH}units/aldor3/", {"stance": "evasive"})
    scenario.play_next_turn(scenario.game)
    assert "has changed" in scenario.master.put(WORLD_PATH, export, status=409)["message"]


def test_an_export_of_another_game_is_rejected(create_test_game):
    create_test_game(make_scenario_world())
    caller = create_master_client(create_test_game(make_scenario_world(), "other"))
    export = create_master_client(create_test_game(make_scenario_world(), "third"), "third").get("games/third/world/")
    assert "'third'" in caller.put("games/other/world/", export, status=409)["message"]


def test_an_export_without_source_and_pending_overwrites_the_world(scenario):
    export = scenario.master.get(WORLD_PATH)
    assert (export["source"]["game"], export["source"]["turn"]) == ("game", 2)
    scenario.play_next_turn(scenario.game)
    del export["source"]
    assert scenario.master.put(WORLD_PATH, export, status=400)["problems"][0]["place"] == "pending"
    del export["pending"]
    scenario.master.put(WORLD_PATH, export)
    assert scenario.master.get(WORLD_PATH)["units"] == export["units"]


@pytest.mark.parametrize("method", ["PUT", "PATCH"])
def test_a_sync_can_name_the_turn_that_it_expects(scenario, method):
    assert scenario.master.request_json(method, WORLD_PATH, {"turn": 1, "name": "Late"}, 409)["code"] == "wrong_turn"
    assert scenario.master.get(WORLD_PATH)["name"] == "Test Scenario"
    assert scenario.master.request_json(method, WORLD_PATH, {"turn": 2, "name": "Current"})["effective_turn"] == 2
    assert scenario.master.get(WORLD_PATH)["name"] == "Current"


@pytest.mark.parametrize("method", ["PUT", "PATCH"])
def test_an_edited_export_keeps_the_orders_given_before_and_after_it(scenario, method):
    scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "evasive"})
    export = scenario.master.get(WORLD_PATH)
    scenario.ruler.patch(f"{GAME_PATH}units/aldor2/", {"stance": "defensive"})
    export["units"][0]["men"] = 7
    scenario.master.request_json(method, WORLD_PATH, export)
    first, second = (scenario.ruler.get(f"{GAME_PATH}units/{key}/") for key in ("aldor1", "aldor2"))
    assert (first["men"], first["stance"], second["stance"]) == (7, "evasive", "defensive")
    assert scenario.ruler.get(f"{GAME_PATH}treaties/brenn.aldor.1/")["state"] == "offered"


def test_putting_an_export_keeps_a_masters_pending_cap(scenario):
    scenario.master.patch(WORLD_PATH, {"realms": [{"key": "aldor", "stance_cap": "aggressive"}]})
    scenario.master.patch(f"{GAME_PATH}realms/aldor/", {"stance_cap": "defensive"})
    scenario.master.put(WORLD_PATH, scenario.master.get(WORLD_PATH))
    assert (
        scenario.ruler.patch(f"{GAME_PATH}realms/aldor/", {"stance_cap": "normal"}, status=409)["code"]
        == "capped_by_master"
    )


def test_an_edit_of_the_pending_list_is_rejected_and_not_ignored(scenario):
    export = scenario.master.get(WORLD_PATH)
    export["pending"].pop()
    assert scenario.master.put(WORLD_PATH, export, status=400)["problems"][0]["place"] == "pending"
