"""What a realm learns from its map, its reports and its replays."""

import pytest

from tests.api.scenario import GAME_PATH
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file

WAR = {"aldor brenn": "war"}
REPORT_PATH = f"{GAME_PATH}battles/1-ford-1/"


def get_force(caller, realm, region="ford"):
    (region_forces,) = caller.get_all_results(f"{GAME_PATH}forces/?region={region}&units=true")
    return next(force for force in region_forces["forces"] if force["realm"] == realm)


def test_a_realm_sees_estimates_where_it_has_land_or_troops_and_nothing_elsewhere(create_test_game):
    units = [make_unit("aldor", 1234), *(make_unit("brenn", 1234, region=region) for region in ("ford", "home", "far"))]
    world_file = make_world_file(units)
    world_file["regions"][1]["owner"] = "aldor"
    game = create_test_game(world_file)
    aldor = create_player_client(game, "aldor")
    assert [entry["region"] for entry in aldor.get_all_results(f"{GAME_PATH}forces/?limit=1")] == ["ford", "home"]
    assert (get_force(aldor, "aldor")["men"], get_force(create_master_client(game), "brenn", "far")["men"]) == (
        1234,
        1234,
    )
    for force in (get_force(aldor, "brenn"), get_force(aldor, "brenn", "home")):
        assert (force["exact"], force["men"] % 10) == (False, 0)
        assert 0.7 < force["men"] / 1234 < 1.35


def test_an_estimate_is_the_same_across_turns_and_in_reports(create_test_game, play_next_turn):
    game = create_test_game(make_world_file([make_unit("aldor", 900), *(make_unit("brenn", 333) for _ in range(3))]))
    aldor = create_player_client(game, "aldor")
    initial_force = get_force(aldor, "brenn")
    play_next_turn(game)
    assert get_force(aldor, "brenn") == initial_force
    aldor.patch(f"{GAME_PATH}units/aldor1/", {"stance": "aggressive"})
    play_next_turn(game)
    report = aldor.get(f"{GAME_PATH}battles/2-ford-1/")
    assert [unit["men"] for unit in report["units"][1:]] == [unit["men"] for unit in initial_force["units"]]
    assert report["sides"]["defender"]["men"] == initial_force["men"] != 999


@pytest.mark.parametrize(("detail_share", "has_detail"), [(0.05, False), (0, True)])
def test_a_one_man_attack_learns_only_what_the_ruleset_grants(
    create_test_game, play_next_turn, detail_share, has_detail
):
    units = [make_unit("aldor", 1, "aggressive"), make_unit("brenn", 777), make_unit("brenn", 333, type="elephants")]
    game = create_test_game(make_world_file(units, rules={"fog": {"detail_share": detail_share}}))
    aldor = create_player_client(game, "aldor")
    responses = [get_force(aldor, "brenn"), aldor.post(f"{GAME_PATH}previews/", {"runs": 1})]
    play_next_turn(game)
    responses += [report := aldor.get(REPORT_PATH), aldor.get(f"{REPORT_PATH}replay/")]
    assert ["brenn2" in str(response) for response in responses] == [has_detail] * 4
    assert report["armies"][1]["men"] == responses[0]["men"] != 1110
    assert create_player_client(game, "brenn").get(REPORT_PATH)["detailed"]


def test_a_report_hides_foreign_stances_morale_and_orders(create_test_game, play_next_turn):
    game = create_test_game(
        make_world_file([make_unit("aldor", 300, "defensive"), make_unit("brenn", 337, "murderous", morale=9)], WAR)
    )
    play_next_turn(game)
    assert "murderous" in str(create_master_client(game).get(REPORT_PATH))
    report = create_player_client(game, "aldor").get(REPORT_PATH)
    assert "murderous" not in str(report)
    assert [(unit["stance"], unit["morale"]) for unit in report["units"]] == [(None, None), ("defensive", 8)]
    assert report["realms"][0]["units"] == ["brenn1"]
    assert report["timeline"]
    assert not [entry for entry in report["timeline"] if entry["kind"] == "order" and entry["unit"] == "brenn1"]


def test_only_the_evasive_side_sees_the_ending_evaded(create_test_game, play_next_turn):
    game = create_test_game(make_world_file([make_unit("aldor"), make_unit("brenn", stance="evasive")], WAR))
    play_next_turn(game)
    assert [create_player_client(game, realm).get(REPORT_PATH)["ending"] for realm in ("aldor", "brenn")] == [
        "broken",
        "evaded",
    ]


def test_a_replay_draws_foreign_blocks_so_that_their_men_cannot_be_counted(create_test_game, play_next_turn):
    game = create_test_game(
        make_world_file([make_unit(realm, 137) for realm in ("aldor", "brenn") for _ in range(4)], WAR)
    )
    play_next_turn(game)
    exact_replay, fogged_replay = (
        create_master_client(game).get(f"{REPORT_PATH}replay/"),
        create_player_client(game, "aldor").get(f"{REPORT_PATH}replay/"),
    )
    estimates = {unit["key"]: unit["men"] for unit in create_player_client(game, "aldor").get(REPORT_PATH)["units"]}
    is_own_block = [block["key"].startswith("aldor") for block in fogged_replay["units"]]
    for row, (block, exact) in enumerate(zip(fogged_replay["units"], exact_replay["units"], strict=True)):
        men, orders = ([frame[name][row] for frame in fogged_replay["frames"]] for name in ("men", "order"))
        assert block["men"] == men[0] == estimates[block["key"]]
        if is_own_block[row]:
            assert (block, men) == (exact, [frame["men"][row] for frame in exact_replay["frames"]])
        else:
            assert block["frontage_m"] != exact["frontage_m"]
            assert set(men) <= {-(-block["men"] * tenths // 10) for tenths in range(11)}
            assert set(orders) == {None}
    pairs = zip(fogged_replay["frames"][0]["x"], exact_replay["frames"][0]["x"], is_own_block, strict=True)
    assert any(abs(x - exact) > 1 for x, exact, is_own in pairs if not is_own)


def test_no_response_reveals_a_seed_and_players_see_no_turn_statistics(scenario):
    secret = bytes(scenario.game.secret).hex()
    for path in ("", "world/", "turns/1/", "events/", "battles/1-ford-1/", "battles/1-ford-1/replay/"):
        text = scenario.master.send_request("GET", GAME_PATH + path).content.decode()
        assert secret not in text
        assert '"seed"' not in text
    assert scenario.master.get(f"{GAME_PATH}turns/1/")["battles"] == 1
    visible_fields = {name for name, value in scenario.ruler.get(f"{GAME_PATH}turns/1/").items() if value is not None}
    assert visible_fields == {"turn", "state", "stopped", "ruleset"}
