"""Previews: who would fight whom, why, and at what odds."""

import pytest

from tests.api.scenario import GAME_PATH
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file

PREVIEWS_PATH = f"{GAME_PATH}previews/"
AGGRESSIVE_PREVIEW = {"units": [{"key": "aldor1", "stance": "aggressive"}], "runs": 100}
WORLD_FILE = make_world_file(
    [
        make_unit("aldor", 600),
        make_unit("brenn", 200),
        make_unit("cael", 100),
        *(make_unit(realm, region="camp") for realm in ("aldor", "dun")),
    ],
    {"brenn cael": "alliance", "aldor dun": "peace"},
)


@pytest.fixture
def game(create_test_game):
    return create_test_game(WORLD_FILE)


def list_sides(forecast):
    return [(confrontation["attackers"], confrontation["defenders"]) for confrontation in forecast["confrontations"]]


def test_a_previews_sides_and_reasons_match_the_resolved_turn(game, play_next_turn):
    aldor = create_player_client(game, "aldor")
    (ford,) = aldor.post(PREVIEWS_PATH, AGGRESSIVE_PREVIEW)["regions"]
    assert (ford["changed"], list_sides(ford["before"]), list_sides(ford["after"])) == (
        True,
        [],
        [(["aldor"], ["brenn", "cael"])],
    )
    assert ford["text"].startswith("At ford, you would attack brenn and cael: your side would win ")
    assert ford["text"].endswith("Without the change, nobody would fight.")
    assert ford["after"]["confrontations"][0]["yours"]["chance"] > 0.8
    assert aldor.get(f"{GAME_PATH}units/aldor1/")["stance"] == "normal"

    aldor.patch(f"{GAME_PATH}units/aldor1/", {"stance": "aggressive"})
    (ordered_preview,) = aldor.post(PREVIEWS_PATH, {"runs": 100})["regions"]
    assert (ordered_preview["changed"], ordered_preview["before"]) == (False, ford["after"])
    play_next_turn(game)
    reasons = [reason["text"] for reason in aldor.get(f"{GAME_PATH}battles/1-ford-1/")["realms"]]
    assert reasons == [reason["text"] for reason in ford["after"]["realms"]]


def test_a_relation_preview_lists_the_affected_regions_and_the_notice_period(game):
    preview = create_player_client(game, "aldor").post(
        PREVIEWS_PATH, {"relations": [{"other": "dun", "relation": "war"}], "runs": 10}
    )
    assert [region["region"] for region in preview["regions"]] == ["camp"]
    assert "begins only in turn 2" in preview["assumptions"][0]


def test_a_cap_shows_the_fight_that_it_would_prevent(game):
    aldor = create_player_client(game, "aldor")
    aldor.patch(f"{GAME_PATH}units/aldor2/", {"stance": "murderous"})
    (camp,) = aldor.post(PREVIEWS_PATH, {"stance_cap": "normal", "runs": 10})["regions"]
    assert (len(list_sides(camp["before"])), list_sides(camp["after"])) == (1, [])


def test_foreign_stances_are_normal_unless_supposed_otherwise(game):
    aldor = create_player_client(game, "aldor")
    create_player_client(game, "dun").patch(f"{GAME_PATH}units/dun1/", {"stance": "murderous"})
    default_preview = aldor.post(PREVIEWS_PATH, {})
    assert (default_preview["regions"], default_preview["assumptions"][0]) == ([], "Other realms' stances are normal.")
    forces = [{"realm": "dun", "stance": "murderous", "strength": 5}, {"realm": "cael", "region": "camp"}]
    assumed_preview = aldor.post(PREVIEWS_PATH, {"suppose": {"forces": forces}, "runs": 50})
    (confrontation,) = assumed_preview["regions"][0]["after"]["confrontations"]
    assert (confrontation["attackers"], confrontation["yours"]["side"]) == (["dun"], "defender")
    assert confrontation["yours"]["chance"] < 0.2
    assert "suppose.forces[1] fits no unit" in assumed_preview["assumptions"][-1]


def test_the_odds_include_bounds_for_the_estimate_error(create_test_game):
    game = create_test_game(make_world_file([make_unit("aldor", 400), make_unit("brenn", 400)], {"aldor brenn": "war"}))
    (confrontation,) = create_player_client(game, "aldor").post(PREVIEWS_PATH, {})["regions"][0]["after"][
        "confrontations"
    ]
    assert (
        confrontation["yours"]["chance_if_stronger"]
        < confrontation["yours"]["chance"]
        < confrontation["yours"]["chance_if_weaker"]
    )


def test_a_preview_does_not_depend_on_the_games_seed(create_test_game):
    world_file = WORLD_FILE | {"rules": {"fog": {"force_error": 0, "unit_error": 0}}}
    first_client, second_client = (
        create_master_client(create_test_game(world_file, key, seed)).with_realm("aldor")
        for key, seed in (("one", 1), ("other", 2))
    )
    assert first_client.post("games/one/previews/", AGGRESSIVE_PREVIEW) == second_client.post(
        "games/other/previews/", AGGRESSIVE_PREVIEW
    )


def test_a_preview_reports_unknown_realms_and_regions(game):
    body = {"relations": [{"other": "bren", "relation": "war"}], "regions": ["ford", "nowhere"]}
    problems = create_player_client(game, "aldor").post(PREVIEWS_PATH, body, status=400)["problems"]
    assert [problem["place"] for problem in problems] == ["relations[0].other", "regions[1]"]


def test_a_large_preview_takes_fewer_runs_and_rejects_too_many(create_test_game):
    units = [make_unit(realm, region=f"r{number}") for number in range(100) for realm in ("aldor", "brenn")]
    aldor = create_player_client(
        create_test_game(make_world_file(units, {"aldor brenn": "war"}, {"battle": {"model": "strategic"}})), "aldor"
    )
    assert aldor.post(PREVIEWS_PATH, {})["runs"] == 500
    assert "limit of 1,000,000" in aldor.post(PREVIEWS_PATH, {"runs": 10_000}, status=400)["message"]
