"""Stances, caps and treaties, as players give them."""

import pytest

from tests.api.scenario import GAME_PATH
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file
from turns.actions.sealing import seal_turn


@pytest.fixture
def game(create_test_game):
    """Two neutrals side by side, who fight only if someone is aggressive."""
    return create_test_game(
        make_world_file([make_unit("aldor"), make_unit("aldor"), make_unit("brenn")], realms=["cael"])
    )


def test_a_stance_shows_at_once_and_starts_a_battle_in_the_turn_named(game, play_next_turn):
    aldor = create_player_client(game, "aldor")
    updated_unit = aldor.patch(f"{GAME_PATH}units/aldor2/", {"stance": " Aggressive"})
    assert (updated_unit["stance"], updated_unit["effective_turn"]) == ("aggressive", 1)
    assert aldor.get_all_results(f"{GAME_PATH}units/?stance=aggressive") == [updated_unit]
    play_next_turn(game)
    assert aldor.get(f"{GAME_PATH}battles/1-ford-1/")["realms"][0]["units"] == ["aldor2"]
    assert aldor.get(f"{GAME_PATH}units/aldor2/")["effective_turn"] is None


def test_an_order_given_while_a_turn_is_resolved_counts_for_the_next(game, play_next_turn):
    aldor = create_player_client(game, "aldor")
    seal_turn(game)
    assert (
        aldor.patch(f"{GAME_PATH}units/aldor1/", {"stance": "aggressive", "turn": 1}, status=409)["code"]
        == "wrong_turn"
    )
    assert aldor.patch(f"{GAME_PATH}units/aldor1/", {"stance": "aggressive", "turn": 2})["effective_turn"] == 2
    assert [play_next_turn(game).battles, play_next_turn(game).battles] == [0, 1]


def test_a_bad_bulk_edit_names_each_bad_item_and_changes_nothing(game):
    aldor = create_player_client(game, "aldor")
    changes = [{"key": key, "stance": "evasive"} for key in ("aldor1", "brenn1", "nobody", "aldor1")]
    problems = aldor.patch(f"{GAME_PATH}units/", {"units": changes}, status=400)["problems"]
    assert [problem["path"][1] for problem in problems] == [1, 2, 3]
    assert problems[0]["cause"].replace("brenn1", "nobody") == problems[1]["cause"]
    assert aldor.get_all_results(f"{GAME_PATH}units/?stance=evasive") == []


def test_a_master_orders_units_of_several_realms_at_once(game):
    changes = [{"key": key, "stance": "evasive"} for key in ("aldor1", "brenn1")]
    create_master_client(game).patch(f"{GAME_PATH}units/", {"units": changes})
    assert [
        unit["key"] for unit in create_master_client(game).get_all_results(f"{GAME_PATH}units/?stance=evasive")
    ] == [
        "aldor1",
        "brenn1",
    ]


@pytest.mark.parametrize("cap_path", ["units/aldor1/", "realms/aldor/"])
def test_a_cap_limits_a_captains_stance_until_it_is_lifted(game, play_next_turn, cap_path):
    ruler, captain = create_player_client(game, "aldor"), create_player_client(game, "aldor", "kay")
    ruler.patch(f"{GAME_PATH}units/aldor1/", {"captain": "kay"})
    assert ruler.patch(GAME_PATH + cap_path, {"stance_cap": "normal"})["effective_turn"] == 1
    assert captain.patch(f"{GAME_PATH}units/aldor1/", {"stance": "murderous"})["effective_stance"] == "normal"
    assert [play_next_turn(game).battles, play_next_turn(game).battles] == [0, 0]
    ruler.patch(GAME_PATH + cap_path, {"stance_cap": "murderous"})
    assert play_next_turn(game).battles == 1


@pytest.mark.parametrize(("section", "key"), [("units", "aldor1"), ("realms", "aldor")])
def test_a_ruler_cannot_lift_a_masters_cap(game, section, key):
    ruler, path = create_player_client(game, "aldor"), f"{GAME_PATH}{section}/{key}/"
    create_master_client(game).patch(path, {"stance_cap": "normal"})
    assert ruler.patch(path, {"stance_cap": "aggressive"}, status=409)["code"] == "capped_by_master"
    assert ruler.patch(path, {"stance_cap": "defensive"})["stance_cap"] == "defensive"
    create_master_client(game).patch(f"{GAME_PATH}world/", {section: [{"key": key, "stance_cap": "murderous"}]})
    assert ruler.get(path)["stance_cap"] == "murderous"
    assert ruler.patch(path, {"stance_cap": "aggressive"})["stance_cap"] == "aggressive"


def post_treaty(caller, kind, other, relation, **options):
    return caller.post(f"{GAME_PATH}treaties/", {"kind": kind, "other": other, "relation": relation}, **options)


def list_relation_states(caller):
    return [
        (relation["standing"], relation["relation"], relation["eventual"])
        for relation in caller.get_all_results(f"{GAME_PATH}relations/")
    ]


def test_peace_requires_an_accepted_offer_and_ends_after_a_notice_period(game, play_next_turn):
    aldor, brenn, cael = (create_player_client(game, realm) for realm in ("aldor", "brenn", "cael"))
    offer = post_treaty(aldor, "offer", "brenn", "peace")
    assert post_treaty(aldor, "offer", "brenn", "peace") == offer
    assert brenn.get_all_results(f"{GAME_PATH}treaties/?pending=true") == [offer]
    assert brenn.post(f"{GAME_PATH}treaties/{offer['key']}/accept/")["effective_turn"] == 1
    assert (list_relation_states(aldor), list_relation_states(cael)) == ([("neutral", "peace", "peace")], [])
    play_next_turn(game)
    assert post_treaty(brenn, "declaration", "aldor", "war")["effective_turn"] == 3
    assert (list_relation_states(aldor), list_relation_states(cael)) == (
        [("peace", "peace", "war")],
        [("peace", "peace", "peace")],
    )


def test_a_withdrawn_or_lapsed_offer_cannot_be_accepted(game, play_next_turn):
    aldor, brenn = create_player_client(game, "aldor"), create_player_client(game, "brenn")
    withdrawn = aldor.post(f"{GAME_PATH}treaties/{post_treaty(aldor, 'offer', 'brenn', 'peace')['key']}/withdraw/")
    lapsed = post_treaty(aldor, "offer", "brenn", "alliance")
    play_next_turn(game), play_next_turn(game)
    for offer in (withdrawn, lapsed):
        assert brenn.post(f"{GAME_PATH}treaties/{offer['key']}/accept/", status=409)["code"] == "offer_closed"
    assert [treaty["state"] for treaty in brenn.get_all_results(f"{GAME_PATH}treaties/?limit=1")] == [
        "lapsed",
        "withdrawn",
    ]


def test_a_master_must_name_the_realm_to_act_for(create_test_game):
    game = create_test_game(make_world_file([make_unit("Ærø"), make_unit("brenn")]))
    assert (
        post_treaty(create_master_client(game), "declaration", "brenn", "war", status=403)["code"] == "realm_required"
    )
    assert (
        post_treaty(create_master_client(game).with_realm("%C3%86r%C3%B8"), "declaration", "brenn", "war")["realm"]
        == "Ærø"
    )
    create_master_client(game).with_realm("").get(f"{GAME_PATH}units/", status=404)
    create_player_client(game, "brenn").with_realm("%C3%86r%C3%B8").get(f"{GAME_PATH}units/", status=403)
