"""The layout of a plan, compared with the start of a real battle."""

import math

import pytest

from tests.api.scenario import GAME_PATH
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file

PLAN = {
    "units": [
        *({"key": key, "formation": "line"} for key in ("aldor1", "aldor8", "aldor2")),
        {"key": "aldor3", "formation": "line", "x": 200, "y": 0},
        {"key": "aldor4", "formation": "line"},
        *({"key": key, "formation": "column"} for key in ("aldor5", "aldor6")),
        {"key": "aldor7", "x": -200, "y": 5000, "order": "advance_to", "to_feature": "knoll", "to_x": 10},
    ],
    "formations": [
        {"key": "line", "x": 40, "facing": 20},
        {"key": "column", "feature": "knoll", "x": 15, "y": -30, "facing": -45, "column": True},
    ],
}


def make_world(side):
    """Return a world in which Aldor fights on `side`, with a hill 100 m to its left and 350 m behind the centre."""
    own_stance, enemy_stance, sign = ("normal", "defensive", 1) if side == "attacker" else ("defensive", "normal", -1)
    units = [
        make_unit("aldor", 400, own_stance),
        make_unit("aldor", 150, own_stance, type="archers"),
        make_unit("aldor", 200, own_stance),
        make_unit("aldor", 300, own_stance, ranks=3, spacing_m=2),
        make_unit("aldor", 250, own_stance),
        make_unit("aldor", 100, own_stance, type="archers"),
        make_unit("aldor", 120, own_stance),
        make_unit("aldor", 100, region="camp"),
        make_unit("brenn", 1500, enemy_stance),
    ]
    world_file = make_world_file(units, {"aldor brenn": "war"})
    ford = next(region for region in world_file["regions"] if region["key"] == "ford")
    ford["features"] = [{"key": "knoll", "kind": "hill", "x": -100 * sign, "y": -350 * sign}]
    return world_file


def request_layout(client, plan, side="attacker", region="ford", **options):
    return client.post(f"{GAME_PATH}plan-layouts/", {"region": region, "side": side, "plan": plan}, **options)


def compute_block_geometry(layout):
    """Return x, y, frontage and depth by unit key, turning and limiting the offsets as the schema describes."""
    facings = {formation["key"]: formation["facing"] for formation in PLAN["formations"]}
    zone, geometry = layout["deployment_zone"], {}
    for assignment in layout["assignments"]:
        angle, start = math.radians(facings.get(assignment["key"], 0)), assignment["start"]
        for block in assignment["blocks"]:
            x = start["x"] + block["right_m"] * math.cos(angle) - block["back_m"] * math.sin(angle)
            y = start["y"] - block["right_m"] * math.sin(angle) - block["back_m"] * math.cos(angle)
            y = min(max(y, zone["min_y"]), zone["max_y"])
            geometry[block["key"]] = (x, y, block["frontage_m"], block["depth_m"])
    return geometry


@pytest.fixture
def aldor(create_test_game):
    return create_player_client(create_test_game(make_world("attacker")), "aldor")


@pytest.mark.parametrize(("side", "sign"), [("attacker", 1), ("defender", -1)])
def test_the_layout_equals_the_first_frame_of_the_battle(create_test_game, play_next_turn, side, sign):
    game = create_test_game(make_world(side))
    aldor = create_player_client(game, "aldor")
    layout = request_layout(aldor, PLAN, side)["layout"]
    aldor.put(f"{GAME_PATH}plans/test/", PLAN)
    play_next_turn(game)
    replay = create_master_client(game).get(f"{GAME_PATH}battles/1-ford-1/replay/")
    frame, centre_y = replay["frames"][0], layout["depth_m"] / 2
    expected = {
        unit["key"]: pytest.approx((x * sign, y * sign + centre_y, unit["frontage_m"], unit["depth_m"]), abs=0.2)
        for unit, x, y in zip(replay["units"], frame["x"], frame["y"], strict=True)
        if unit["side"] == side
    }
    assert len(expected) == 7
    assert compute_block_geometry(layout) == expected
    assert [(feature["x"], feature["y"]) for feature in layout["features"]] == [(-100, centre_y - 350)]
    assert layout["assignments"][-1]["goal"] == {"x": -90, "y": centre_y - 350}


def test_only_own_units_in_the_region_get_blocks(aldor):
    plan = {"units": [{"key": key, "formation": "line"} for key in ("brenn1", "aldor1", "aldor8")]}
    (formation,) = request_layout(aldor, plan)["layout"]["assignments"]
    assert [(block["key"], block["right_m"]) for block in formation["blocks"]] == [("aldor1", 0)]


def test_a_missing_feature_gives_no_position(aldor):
    plan = {"units": [{"key": "aldor1", "feature": "missing", "order": "defend", "to_feature": "missing"}]}
    (unit,) = request_layout(aldor, plan)["layout"]["assignments"]
    assert (unit["start"], unit["goal"]) == (None, None)


def test_an_empty_plan_has_no_assignments(aldor):
    assert request_layout(aldor, {})["layout"]["assignments"] == []


def test_an_unknown_region_or_an_invalid_plan_is_rejected(aldor):
    request_layout(aldor, PLAN, region="missing", status=404)
    request_layout(aldor, PLAN | {"events": [{"trigger_id": "missing"}]}, status=400)


def test_events_are_returned_as_text(aldor):
    mappings = [
        {"id": "late", "minute_reached": 10},
        {"event_logic": {"id": "early", "type": "not", "input_1": "late"}},
        {"trigger_id": "late", "command_formation": "line", "order": "rush"},
    ]
    text = (
        "event_trigger\nid late\nminute_reached 10\n\n"
        "event_logic\nid early\ntype not\ninput_1 late\n\n"
        "event_result\ntrigger_id late\ncommand_formation line\norder rush\n"
    )
    commented_text = f"# A comment\n{text}"
    for events, expected in ((mappings, text), (commented_text,) * 2, (commented_text.split("\n"), commented_text)):
        assert request_layout(aldor, PLAN | {"events": events})["events_text"] == expected
