"""Creating a game, and synchronizing its world with PATCH and PUT."""

import pytest

from diplomacy.actions import accept_treaty_offer, withdraw_treaty_offer
from realmwar.core.errors import NotFoundError
from tests.api.scenario import GAME_PATH, make_scenario_world
from tests.support.api import create_master_client
from tests.support.worlds import omit_source
from turns.actions.games import publish_ruleset
from turns.actions.sealing import seal_turn
from turns.queries.world import load_latest_ruleset

WORLD_PATH = f"{GAME_PATH}world/"


def export_entries_by_key(scenario, section):
    return {entry["key"]: entry for entry in scenario.master.get(WORLD_PATH)[section]}


def list_error_locations(error):
    return [problem["place"] for problem in error["problems"]]


@pytest.mark.parametrize("extra_patch", [{}, {"remove": {"units": ["never-was"]}}], ids=["some units", "whole world"])
def test_a_patch_changes_only_the_fields_that_it_gives(scenario, extra_patch):
    before = export_entries_by_key(scenario, "units")
    meta = {"id": 2**70, "b": [None], "a": "\u0000<b>\ud800"}
    units = [
        {"key": "new", "realm": "esk", "region": "isle"},
        {"key": " aldor1", "men": 7, "attack": 55, "meta": meta},
        {"key": "aldor2", "region": "isle", "stance": " Defensive "},
    ]
    patch = {"realms": [{"key": "esk"}], "regions": [{"key": "isle", "owner": "esk"}], "units": units}
    receipt = scenario.master.patch(WORLD_PATH, patch | extra_patch)
    assert receipt == {"effective_turn": 2, "realms": 5, "regions": 4, "routes": 1, "units": 8}
    after = export_entries_by_key(scenario, "units")
    assert after.pop("new")["realm"] == "esk"
    before["aldor1"] |= {"men": 7, "attack": 55, "meta": meta}
    before["aldor2"] |= {"region": "isle", "stance": "defensive"}
    assert after == before
    assert scenario.ruler.get(f"{GAME_PATH}units/aldor1/")["meta"] is None


def test_null_restores_a_default(scenario):
    scenario.master.patch(
        WORLD_PATH, {"units": [{"key": "aldor1", "attack": 9}], "regions": [{"key": "far", "owner": "dun"}]}
    )
    reset_patch = {
        "units": [{"key": "aldor1", "attack": None}],
        "regions": [{"key": "far", "owner": None, "walls": None}],
    }
    scenario.master.patch(WORLD_PATH, reset_patch)
    assert "attack" not in export_entries_by_key(scenario, "units")["aldor1"]
    assert "owner" not in export_entries_by_key(scenario, "regions")["far"]


def test_a_bad_patch_names_each_bad_item_and_changes_nothing(scenario):
    before = scenario.master.get(WORLD_PATH)
    units = [
        {"key": "cael2", "men": 1},
        {"key": "cael1", "men": -1},
        {"key": "aldor1", "region": "fjord"},
        {"key": "new", "region": "ford"},
        {"key": "cael2", "men": 2},
        {"key": "aldor2", "stance": "agressive"},
        7,
    ]
    error = scenario.master.patch(WORLD_PATH, {"name": "Changed", "units": units}, status=400)
    assert list_error_locations(error) == [
        "units[1].men",
        "units[2].region",
        "units[3].realm",
        "units[4]",
        "units[5].stance",
        "units[6]",
    ]
    assert "did you mean 'ford'" in error["problems"][1]["cause"]
    assert error["problems"][0]["hint"] == "key 'cael1'"
    assert scenario.master.get(WORLD_PATH) == before


@pytest.mark.parametrize("method", ["PATCH", "PUT"])
def test_a_malformed_patch_is_rejected_with_the_error_location(scenario, method):
    malformed_values = [None, 7, "\ud800", "a\0b", [[]], {"a": {}}]
    entries = {"units": ["key", "realm"], "relations": ["between"], "routes": ["from", "kind"], "spies": ["realm"]}
    patches = [
        {section: [{field: value}]}
        for section, fields in entries.items()
        for field in fields
        for value in malformed_values
    ]
    patches += [{name: value} for name in ("units", "rules", "remove") for value in malformed_values[1:]]
    for patch in patches:
        assert list_error_locations(scenario.master.request_json(method, WORLD_PATH, patch, 400))[0].startswith(
            *patch
        ), patch


def test_put_deletes_omitted_entries_and_keeps_the_fields_that_players_set(scenario, play_next_turn):
    scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "defensive"})
    play_next_turn(scenario.game)
    scenario.master.put(WORLD_PATH, {"units": [{"key": "aldor1", "realm": "aldor", "region": "far"}]})
    (remaining_unit,) = scenario.master.get_all_results(f"{GAME_PATH}units/")
    assert (remaining_unit["region"], remaining_unit["men"], remaining_unit["stance"], remaining_unit["captain"]) == (
        "far",
        100,
        "defensive",
        "kay",
    )
    assert len(export_entries_by_key(scenario, "regions")) == 3


def test_putting_an_unchanged_export_changes_nothing_and_cancels_no_order(scenario):
    scenario.master.patch(WORLD_PATH, {"units": [{"key": "aldor1", "stance": "defensive"}]})
    scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "evasive"})
    before = scenario.master.get(WORLD_PATH)
    scenario.master.put(WORLD_PATH, before)
    assert scenario.master.get(WORLD_PATH) == before
    assert scenario.master.get(f"{GAME_PATH}rules/")["version"] == 1
    assert scenario.ruler.get(f"{GAME_PATH}units/aldor1/")["stance"] == "evasive"
    assert scenario.ruler.get(f"{GAME_PATH}treaties/brenn.aldor.1/")["state"] == "offered"


def test_put_cancels_the_orders_for_the_values_that_it_changes(scenario):
    scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "evasive"})
    units = [{"key": "aldor1", "realm": "aldor", "region": "ford", "stance": "aggressive"}]
    scenario.master.put(WORLD_PATH, {"units": units, "relations": []})
    assert scenario.ruler.get(f"{GAME_PATH}units/aldor1/")["stance"] == "aggressive"
    assert scenario.ruler.get(f"{GAME_PATH}treaties/brenn.aldor.1/")["state"] == "overtaken"
    assert scenario.ruler.get(f"{GAME_PATH}treaties/aldor.dun.1/")["state"] == "offered"


def test_removing_a_region_deletes_its_routes_and_is_rejected_while_it_has_units(scenario):
    error = scenario.master.patch(WORLD_PATH, {"remove": {"regions": ["camp"]}}, status=400)
    assert [problem["hint"] for problem in error["problems"]] == ["key 'aldor3'", "key 'cael1'"]
    receipt = scenario.master.patch(WORLD_PATH, {"remove": {"regions": ["camp"], "units": ["aldor3", "cael1"]}})
    assert (receipt["regions"], receipt["routes"], receipt["units"]) == (2, 0, 5)


def test_routes_and_relations_are_the_same_whichever_end_comes_first(scenario):
    peace = [{"between": pair, "relation": "peace"} for pair in (["brenn", "aldor"], ["aldor", "brenn"])]
    scenario.master.patch(WORLD_PATH, {"routes": [{"from": "camp", "to": "ford", "points": 9}], "relations": peace})
    world = scenario.master.get(WORLD_PATH)
    assert [route["points"] for route in world["routes"]] == [9]
    assert [pair["relation"] for pair in world["relations"]] == ["peace"]


def test_a_masters_stance_or_relation_overrides_pending_orders(scenario):
    scenario.ruler.patch(
        f"{GAME_PATH}units/", {"units": [{"key": f"aldor{number}", "stance": "murderous"} for number in (1, 2, 3)]}
    )
    scenario.ruler.post(f"{GAME_PATH}treaties/", {"kind": "declaration", "other": "cael", "relation": "war"})
    units = [{"key": "aldor1", "stance": "evasive"}, {"key": "aldor2", "men": 5}, {"key": "aldor3", "realm": "dun"}]
    scenario.master.patch(
        WORLD_PATH, {"units": units, "relations": [{"between": ["cael", "aldor"], "relation": "alliance"}]}
    )
    scenario.play_next_turn(scenario.game)
    assert [export_entries_by_key(scenario, "units")[f"aldor{number}"]["stance"] for number in (1, 2, 3)] == [
        "evasive",
        "murderous",
        "normal",
    ]
    assert [pair["relation"] for pair in scenario.ruler.get_all_results(f"{GAME_PATH}relations/?realm=cael")] == [
        "alliance"
    ]
    assert scenario.ruler.get(f"{GAME_PATH}treaties/aldor.cael.1/")["state"] == "overtaken"
    assert scenario.ruler.get(f"{GAME_PATH}treaties/brenn.aldor.1/")["state"] == "offered"


def test_rules_in_a_patch_are_published_as_a_version(scenario):
    scenario.master.patch(WORLD_PATH, {"rules": {"diplomacy": {"notice_turns": 4}}})
    scenario.master.patch(WORLD_PATH, {"rules": {"diplomacy": {"offer_turns": 3}}})
    latest_rules = scenario.ruler.get(f"{GAME_PATH}rules/")
    assert (latest_rules["version"], latest_rules["rules"]["diplomacy"]["notice_turns"]) == (3, 4)
    error = scenario.master.patch(WORLD_PATH, {"rules": {"diplomacy": {"attack": {"war": ["evasive"]}}}}, status=400)
    assert list_error_locations(error) == ["rules.diplomacy.attack.war.evasive"]


def test_a_sealed_turn_blocks_world_changes_but_not_orders(scenario):
    seal_turn(scenario.game)
    assert scenario.master.patch(WORLD_PATH, {"name": "x"}, status=409)["code"] == "turn_sealed"
    assert scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "evasive"})["effective_turn"] == 3


def test_a_games_creator_is_master_of_that_game_only(scenario):
    game_creator = create_master_client(username="maker")
    assert game_creator.post("games/", {"key": "mine", "world": make_scenario_world()}, status=201)["role"] == "master"
    assert [game["key"] for game in game_creator.get_all_results("games/")] == ["mine"]
    forbidden_message, missing_message = (
        game_creator.get(f"games/{key}/", status=404)["message"] for key in ("game", "none")
    )
    assert forbidden_message == missing_message.replace("'none'", "'game'")
    assert "--game" in forbidden_message
    assert game_creator.post("games/", {"key": "mine", "world": {}}, status=409)["code"] == "game_exists"
    error = game_creator.post("games/", {"key": "bad", "world": {"units": [{"key": "u"}]}}, status=400)
    assert list_error_locations(error) == ["world.units[0].realm", "world.units[0].region"]


def test_commanders_survive_a_patch_and_are_deleted_with_their_region(create_test_game):
    world_file = make_scenario_world() | {"rules": {"base": "campaign"}}
    world_file["commanders"] = [
        {"key": "gen", "realm": "aldor", "region": "ford"},
        {"key": "lost", "realm": "dun", "region": "isle"},
    ]
    world_file["regions"].append({"key": "isle"})
    world_file["units"][0]["commander"] = world_file["units"][1]["commander"] = "gen"
    master = create_master_client(create_test_game(world_file))
    before = omit_source(master.get(WORLD_PATH))
    master.patch(WORLD_PATH, {"units": [{"key": "aldor2", "men": 5}]})
    before["units"][1]["men"] = 5
    assert omit_source(master.get(WORLD_PATH)) == before
    master.patch(WORLD_PATH, {"remove": {"regions": ["isle"]}})
    expected = before | {"regions": before["regions"][:3], "commanders": before["commanders"][:1]}
    assert omit_source(master.get(WORLD_PATH)) == expected
    master.patch(WORLD_PATH, {"remove": {"commanders": ["gen"]}})
    assert not any("commander" in unit for unit in master.get(WORLD_PATH)["units"])


def test_a_troop_type_that_the_rules_have_dropped_is_rejected(scenario):
    rules = load_latest_ruleset(scenario.game)
    remaining_types = {name: troop_type for name, troop_type in rules.troop_types.items() if name != "camelry"}
    publish_ruleset(scenario.game, rules.model_copy(update={"troop_types": remaining_types}), "admin")
    assert list_error_locations(
        scenario.master.patch(WORLD_PATH, {"units": [{"key": "aldor1", "type": "camelry"}]}, status=400)
    ) == ["units[0].type"]


@pytest.mark.parametrize("treaty_action", [accept_treaty_offer, withdraw_treaty_offer])
def test_accepting_or_withdrawing_an_offer_of_a_removed_realm_raises_not_found(scenario, treaty_action):
    offer = scenario.game.treaties.get(other__key="dun")
    scenario.master.patch(WORLD_PATH, {"remove": {"realms": ["dun"]}})
    with pytest.raises(NotFoundError):
        treaty_action(offer, "ann")
