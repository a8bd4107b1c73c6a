"""Drafting, previewing and storing battle plans, and their use in a turn."""

import pytest

from tests.api.scenario import GAME_PATH
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file

WITHDRAWAL_PLAN = {"units": [{"key": key, "order": "withdraw"} for key in ("aldor1", "aldor2")]}


@pytest.fixture
def game(create_test_game):
    units = [
        make_unit("aldor", 400),
        make_unit("aldor", 400),
        make_unit("brenn", 200),
        make_unit("aldor", region="camp"),
    ]
    return create_test_game(make_world_file(units, {"aldor brenn": "war"}))


def preview_win_chances(aldor, **request):
    (region,) = aldor.post(f"{GAME_PATH}previews/", {"runs": 20} | request)["regions"]
    return [region[forecast_name]["confrontations"][0]["yours"]["chance"] for forecast_name in ("before", "after")]


def test_a_preview_compares_with_the_stored_plan_and_the_turn_uses_the_stored_plan(game, play_next_turn):
    aldor = create_player_client(game, "aldor")
    assert preview_win_chances(aldor, plan=WITHDRAWAL_PLAN) == [1, 0]
    assert aldor.put(f"{GAME_PATH}plans/flee/", WITHDRAWAL_PLAN)["effective_turn"] == 1
    assert preview_win_chances(aldor, plan={"units": [{"key": "aldor1", "order": "seek_enemy"}]}) == [0, 1]
    play_next_turn(game)
    assert aldor.get(f"{GAME_PATH}battles/1-ford-1/")["winner"] == "defender"
    assert [plan["effective_turn"] for plan in aldor.get_all_results(f"{GAME_PATH}plans/")] == [None]
    assert aldor.delete(f"{GAME_PATH}plans/flee/") == {"effective_turn": 2}
    assert preview_win_chances(aldor) == [1, 1]


def test_an_ai_draft_can_be_previewed_against_an_assumed_enemy_and_stored(game):
    aldor = create_player_client(game, "aldor")
    draft = aldor.post(f"{GAME_PATH}plan-drafts/", {"region": "camp", "side": "defender"})
    assert draft["battlefield"] == aldor.get(f"{GAME_PATH}regions/camp/battlefield/")
    assert [unit["key"] for unit in draft["plan"]["units"]] == ["aldor3"]
    enemy = {"realm": "brenn", "region": "camp", "men": 2000}
    assert max(preview_win_chances(aldor, plan=draft["plan"], suppose={"units": [enemy]})) < 0.2
    error = aldor.post(f"{GAME_PATH}previews/", {"suppose": {"units": [enemy | {"type": "dragons"}]}}, status=400)
    assert error["problems"][0]["place"] == "suppose.units[0].type"
    assert aldor.put(f"{GAME_PATH}plans/camp/", draft["plan"])["plan"] == draft["plan"]


def test_a_preview_can_assume_a_force_in_another_region(game):
    suppose = {"forces": [{"realm": "brenn", "move_to": "camp"}]}
    (camp,) = create_player_client(game, "aldor").post(f"{GAME_PATH}previews/", {"suppose": suppose, "runs": 1})[
        "regions"
    ]
    assert (camp["region"], camp["after"]["confrontations"][0]["units"]) == ("camp", ["aldor3", "brenn1"])


def test_an_invalid_plan_is_rejected_with_its_line_number(game):
    events = "event_result\ntrigger_id nothing\ncommand_unit aldor1\norder hold\n"
    assert (
        "line 2"
        in create_player_client(game, "aldor").put(
            f"{GAME_PATH}plans/bad/", WITHDRAWAL_PLAN | {"events": events}, status=400
        )["message"]
    )


def test_a_plan_survives_the_removal_of_a_unit_and_is_deleted_with_its_realm(game, play_next_turn):
    aldor, master = create_player_client(game, "aldor"), create_master_client(game)
    aldor.put(f"{GAME_PATH}plans/flee/", WITHDRAWAL_PLAN)
    play_next_turn(game)
    master.patch(f"{GAME_PATH}world/", {"remove": {"units": ["aldor2"]}})
    assert preview_win_chances(aldor, plan=WITHDRAWAL_PLAN) == [0, 0]
    assert [plan["key"] for plan in master.get(f"{GAME_PATH}world/")["plans"]] == ["flee"]
    master.patch(f"{GAME_PATH}world/", {"remove": {"realms": ["aldor"], "units": ["aldor1", "aldor3"]}})
    assert "plans" not in master.get(f"{GAME_PATH}world/")
