"""The economy: revenue, upkeep, desertion, recruitment and revolts."""

import pytest

from tests.campaign.scenarios import make_campaign_world, make_commander, make_replicated_world, make_troops, play_turn
from tests.support.worlds import parse_world_file


def make_recruit_sheet(men, troop_type="heavy_infantry", region="x"):
    return {"recruit": [{"region": region, "type": troop_type, "men": men}]}


def make_world_with_treasury(treasury, units=(), regions=None, routes="", systems="economy", **options):
    realms = {"a": {"treasury": treasury} | options.pop("realm", {})}
    return make_campaign_world(
        systems, units, routes, regions or {"x": {"owner": "a", "terrain": "farmland"}}, realms=realms, **options
    )


def test_treasury_gains_revenue_and_pays_upkeep():
    regions = {"x": "a", "y": {"owner": "a", "revenue": 1000, "devastation": 25}, "z": {"owner": "a", "siege_turns": 1}}
    played_turn = play_turn(
        make_world_with_treasury(
            100, [make_troops("a", "x"), make_troops("a", "x", 100, type="heavy_cavalry")], regions
        )
    )
    assert played_turn.realms["a"]["treasury"] == 100 + 600 + 750 - 500 - 140


def test_treasury_is_capped_at_world_file_maximum():
    assert parse_world_file(play_turn(make_world_with_treasury(10**18 - 5)).world_file).realms.treasury[0] == 10**18


def test_default_treasury_covers_one_year_of_upkeep():
    assert play_turn(make_campaign_world("economy", [make_troops("a", "x")])).realms["a"]["treasury"] == 11 * 500


@pytest.mark.parametrize(
    ("treasury", "popularity", "expected_men"), [(500, 5, 1000), (0, 5, 850), (100, 5, 880), (0, 10, 925), (0, 0, 775)]
)
def test_unpaid_troops_desert_more_under_unpopular_commander(treasury, popularity, expected_men):
    commanders = [make_commander("kay", "a", "x", popularity=popularity)]
    unit = play_turn(
        make_world_with_treasury(
            treasury, [make_troops("a", "x")], {"x": {}}, systems="economy commanders", commanders=commanders
        )
    ).units["a1"]
    assert (unit["men"], unit["morale"]) == (pytest.approx(expected_men, abs=1), 8 if expected_men == 1000 else 7)


def test_levy_recruits_regional_limit_each_turn_until_complete():
    first_turn = play_turn(make_world_with_treasury(100_000), a=make_recruit_sheet(1000))
    third_turn = first_turn.play_next_turn().play_next_turn()
    assert [
        played_turn.world.units.men.sum()
        for played_turn in (first_turn, first_turn.play_next_turn(), third_turn, third_turn.play_next_turn())
    ] == [450, 900, 1000, 1000]
    assert sorted(third_turn.world.units.men) == [200, 400, 400]
    assert third_turn.world_file["levies"] == []


def test_levy_is_limited_by_treasury():
    played_turn = play_turn(make_world_with_treasury(105), a=make_recruit_sheet(1000))
    assert (played_turn.world.units.men.sum(), played_turn.realms["a"]["treasury"]) == (100, 5)


@pytest.mark.parametrize(
    ("terrain", "troop_type", "routes", "profile", "expected_men"),
    [
        ("desert", "camelry", "", None, 500),
        ("plains", "camelry", "", None, 0),
        ("plains", "light_cavalry", "", None, 300),
        ("plains", "light_cavalry", "", "riders", 600),
        ("plains", "warships", "x y 4", None, 0),
        ("plains", "warships", "x ~y 4", None, 500),
    ],
)
def test_recruitment_depends_on_terrain_and_national_profile(terrain, troop_type, routes, profile, expected_men):
    options = {"rules": {"profiles": {"riders": {"recruits": {"light_cavalry": 2}}}}, "realm": {"profile": profile}}
    world = make_world_with_treasury(
        10**6, [], {"x": {"owner": "a", "terrain": terrain, "revenue": 1000}}, routes, **options
    )
    played_turn = play_turn(world, a=make_recruit_sheet(9999, troop_type))
    assert played_turn.world.units.men.sum() == expected_men
    assert ("no_recruits" in played_turn.get_entry_kinds("a")) == (expected_men == 0)


def test_levy_in_lost_region_is_cancelled_and_reported():
    played_turn = play_turn(
        make_world_with_treasury(10**6, [make_troops("b", "x")], systems="economy sieges"), a=make_recruit_sheet(100)
    )
    assert (played_turn.world_file["levies"], "not_held" in played_turn.get_entry_kinds("a")) == ([], True)


def test_disbanded_unit_is_removed():
    world = make_world_with_treasury(999, [make_troops("a", "x"), make_troops("a", "x")])
    assert list(play_turn(world, a={"disband": [{"unit": "a1"}]}).units) == ["a2"]


@pytest.mark.parametrize(
    ("loyalty", "garrison_men", "expected_rate"), [(0, 1, 0.48), (23, 1, 0.25), (48, 1, 0), (0, 180, 0.24), (0, 360, 0)]
)
def test_disloyal_regions_revolt_unless_garrisoned(loyalty, garrison_men, expected_rate):
    regions, rules = {"x": {"owner": "a", "loyalty": loyalty}}, {"economy": {"revolt_chance": 0.5}}
    played_turn = play_turn(
        make_replicated_world(400, "economy", [make_troops("a", "x", garrison_men)], regions=regions, rules=rules)
    )
    assert played_turn.count_entries("a", "revolted") / 400 == pytest.approx(
        expected_rate, abs=0.06 * bool(expected_rate)
    )


def test_rebels_form_independent_realm_at_war_with_former_owner():
    rules = {"economy": {"revolt_chance": 1, "loyalty_gain": 0}}
    played_turn = play_turn(make_campaign_world("economy", regions={"x": {"owner": "a", "loyalty": 0}}, rules=rules))
    assert played_turn.get_owner("x") == "independents"
    assert {"between": ["a", "independents"], "relation": "war"} in played_turn.world_file["relations"]
    assert [(unit["realm"], unit["men"]) for unit in played_turn.units.values()] == [("independents", 360)]
