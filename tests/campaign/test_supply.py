"""Supply: foraging, supply lines, stores, devastation and seasons."""

import pytest

from tests.campaign.scenarios import make_campaign_world, make_commander, make_fleet, make_troops, play_turn

DESERT = {"terrain": "desert"}


def get_food_shortfall(units, routes="", regions=None, systems="supply", **options):
    """Play one turn and return the percentage of its food requirement that realm a's force lacks."""
    hunger_entries = play_turn(
        make_campaign_world(systems, units, routes, {"x": DESERT} | (regions or {}), **options)
    ).get_entries("a", "hungry")
    return hunger_entries[0]["figure"] if hunger_entries else 0


@pytest.mark.parametrize(
    ("unit", "region_fields", "month", "expected_shortfall"),
    [
        (make_troops("a", "x", 5000), {}, 4, 0),
        (make_troops("a", "x", 10_000), {}, 4, 50),
        (make_troops("a", "x", 5000, type="light_cavalry"), {}, 4, 50),
        (make_troops("a", "x", 5000), {"devastation": 30}, 4, 30),
        (make_troops("a", "x", 5000), {}, 1, 60),
        (make_troops("a", "x", 7500), {}, 8, 0),
        (make_troops("a", "x", 1000), DESERT, 4, 60),
        (make_troops("a", "x", 100_000), DESERT | {"owner": "a"}, 1, 0),
    ],
)
def test_shortfall_depends_on_troop_type_terrain_season_and_devastation(unit, region_fields, month, expected_shortfall):
    assert (
        get_food_shortfall([unit], regions={"x": region_fields}, rules={"calendar": {"first_month": month}})
        == expected_shortfall
    )


def test_forces_in_one_region_share_its_yield():
    assert get_food_shortfall([make_troops("a", "x", 400), make_troops("c", "x", 400)]) == 50


@pytest.mark.parametrize(
    ("routes", "intermediate_region", "other_units", "is_supplied"),
    [
        ("x y 6, y home 6", {}, [], True),
        ("x y 6, y home 7", {}, [], False),
        ("x home 40", {}, [], True),
        ("x y 4, y home 4", {"owner": "b"}, [], False),
        ("x y 4, y home 4", {}, [make_troops("b", "y", 100)], False),
        ("x y 4, y home 4", {}, [make_troops("b", "y", 99)], True),
        ("x y 4, y home 4", {}, [make_fleet("b", "y")], True),
        ("x ~y 4, y ~home 4", {"owner": "b"}, [make_troops("b", "y")], True),
        ("x ~y 4, y ~home 4", {}, [make_fleet("b", "y")], False),
        ("x ~home 4", {}, [make_fleet("b", "x")], False),
        ("x y 4, y ~home 4", {}, [], True),
    ],
)
def test_supply_line_to_friendly_region_feeds_army_unless_blocked(
    routes, intermediate_region, other_units, is_supplied
):
    assert (
        get_food_shortfall([make_troops("a", "x"), *other_units], routes, {"y": intermediate_region, "home": "a"}) == 0
    ) == is_supplied


def test_starvation_consumes_stores_then_morale_then_men():
    regions = {"x": {"devastation": 100}}
    world = make_campaign_world(
        "supply",
        [make_troops("a", "x", commander="kay")],
        regions=regions,
        commanders=[make_commander("kay", "a", "x")],
        rules={"supply": {"recovery": 0}},
    )
    turns = [play_turn(world)]
    for _ in range(4):
        turns.append(turns[-1].play_next_turn())
    states = [
        (played_turn.commanders["kay"]["stores"], played_turn.units["a1"]["morale"], played_turn.units["a1"]["men"])
        for played_turn in turns
    ]
    assert states == [(1000, 8, 1000), (0, 8, 1000), (0, 6, 1000), (0, 4, 1000), (0, 2, 850)]


def test_commander_refills_stores_in_own_region():
    commanders = [make_commander("kay", "a", "x", stores=0)]
    world = make_campaign_world(
        "supply", [make_troops("a", "x", commander="kay")], regions={"x": "a"}, commanders=commanders
    )
    assert play_turn(world).commanders["kay"]["stores"] == 2000


@pytest.mark.parametrize(
    ("siege_turns", "routes", "expected_shortfall"), [(5, "x home 4", 0), (6, "x home 4", 100), (6, "x ~home 4", 0)]
)
def test_besieged_force_is_supplied_by_city_stores_and_by_sea(siege_turns, routes, expected_shortfall):
    regions = {"x": {"owner": "a", "revenue": 750, "siege_turns": siege_turns}, "home": "a"}
    units, rules = [make_troops("a", "x"), make_troops("b", "x", 2000)], {"sieges": {"surrender_chance": 0}}
    assert get_food_shortfall(units, routes, regions, "supply sieges engagement", rules=rules) == expected_shortfall


def test_winter_outside_own_regions_lowers_morale():
    units, rules = [make_troops("a", "x", 100), make_troops("a", "home", 100)], {"calendar": {"first_month": 12}}
    played_turn = play_turn(make_campaign_world("supply", units, regions={"home": "a"}, rules=rules))
    assert [played_turn.units[key]["morale"] for key in ("a1", "a2")] == [7, 8]


def test_devastation_rises_with_enemies_present_and_falls_without_them():
    regions = {"x": "b", "y": {"owner": "b", "devastation": 20}}
    played_turn = play_turn(make_campaign_world("supply", [make_troops("a", "x", 5000)], regions=regions))
    assert [played_turn.regions[key]["devastation"] for key in "xy"] == [15, 15]


def test_negligible_enemy_force_causes_no_devastation():
    played_turn = play_turn(
        make_campaign_world("supply", [make_troops("a", "x", 1)], regions={"x": {"owner": "b", "devastation": 20}})
    )
    assert played_turn.regions["x"]["devastation"] == 15


def test_calendar_rules_determine_date_labels():
    played_turn = play_turn(
        make_campaign_world(
            "supply", [make_troops("a", "x")], rules={"calendar": {"turns_per_year": 2, "first_month": 9}}
        )
    )
    dates = [turn.resolution.report_data.date_label for turn in (played_turn, played_turn.play_next_turn())]
    assert dates == ["September, year 1", "March, year 2"]
