"""Sieges: assaults, surrender, sacking and the capture of undefended regions."""

import pytest

from tests.campaign.scenarios import (
    make_campaign_world,
    make_commander,
    make_fleet,
    make_march_sheet,
    make_replicated_world,
    make_troops,
    play_turn,
)

SYSTEMS = "engagement retreats sieges"
CITY = {"x": {"owner": "b", "revenue": 750}}
"""A city whose stores feed 1,000 men for the default six turns."""
NO_ASSAULT = {"assault_odds": dict.fromkeys(("risk_1", "risk_2", "risk_3"), 100)}


def play_siege(men, copy_count=1, risk=2, regions=CITY, extra_units=(), systems=SYSTEMS, garrison_men=1000, **options):
    units = [make_troops("a", "x", men), make_troops("b", "x", garrison_men), *extra_units]
    garrisons = [{"realm": "a", "region": "x", "risk": risk}]
    return play_turn(make_replicated_world(copy_count, systems, units, regions=regions, garrisons=garrisons, **options))


def count_assaults(played_turn):
    return played_turn.count_entries("a", "stormed") + played_turn.count_entries("a", "repulsed")


@pytest.mark.parametrize(("risk", "min_men"), [(1, 5000), (2, 4000), (3, 3000)])
def test_assault_starts_at_or_above_odds_threshold_of_risk_level(risk, min_men):
    assert [count_assaults(play_siege(men, risk=risk)) for men in (min_men - 1, min_men)] == [0, 1]


def test_assault_chance_is_zero_below_three_to_one_and_increases_with_odds():
    aggressive_options = {
        "systems": f"{SYSTEMS} commanders",
        "commanders": [make_commander("kay", "a", "x", activity=10)],
        "risk": 3,
    }
    aggressive_options["commanders"][0] |= {"risk": 3}
    below_threshold, at_threshold, above_threshold = (
        play_siege(men, 300, **aggressive_options) for men in (2999, 3000, 5000)
    )
    assert count_assaults(below_threshold) == 300
    assert below_threshold.count_entries("a", "stormed") == 0
    assert {entry["men"] for entry in below_threshold.get_entries("a", "repulsed")} <= {-599, -600}
    assert at_threshold.count_entries("a", "stormed") / 300 == pytest.approx(0.35, abs=0.08)
    assert above_threshold.count_entries("a", "stormed") / 300 == pytest.approx(0.65, abs=0.08)


def test_skill_does_not_bypass_minimum_assault_odds():
    commanders = [make_commander("kay", "a", "x", activity=10, skill=8, risk=3)]
    played_turn = play_siege(2900, 100, systems=f"{SYSTEMS} commanders", commanders=commanders)
    assert (played_turn.count_entries("a", "repulsed"), played_turn.count_entries("a", "stormed")) == (100, 0)


def test_assault_odds_include_walls_and_troop_type_assault_values():
    assert count_assaults(play_siege(4000, regions={"x": {"owner": "b", "walls": 1}})) == 0
    assert count_assaults(play_siege(3000, extra_units=[make_troops("a", "x", 1000, type="heavy_cavalry")])) == 0
    assert count_assaults(play_siege(3000, extra_units=[make_troops("a", "x", 250, type="engines")])) == 1
    assert count_assaults(play_siege(3000, extra_units=[make_fleet("a", "x", 5000)])) == 1


def test_allies_combine_strength_and_largest_captures_city():
    options = {
        "relations": {"b c": "war", "a c": "alliance"},
        "rules": {"sieges": {"assault_chance": 1, "best_assault_chance": 1}},
    }
    single_realm_turn = play_siege(4000, **options)
    for own_men, allied_men, expected_owner in ((2400, 1600, "a"), (1600, 2400, "c")):
        allied_turn = play_siege(own_men, extra_units=[make_troops("c", "x", allied_men)], **options)
        assert allied_turn.get_owner("x-0") == expected_owner
        assert allied_turn.world.units.men.sum() == single_realm_turn.world.units.men.sum() == 3700


def measure_surrender_rate(siege_turns, men=3000, copy_count=1000, city=CITY["x"], rules=NO_ASSAULT, **options):
    played_turn = play_siege(
        men, copy_count, regions={"x": city | {"siege_turns": siege_turns - 1}}, rules={"sieges": rules}, **options
    )
    return played_turn.count_entries("a", "took_by_surrender") / copy_count


@pytest.mark.parametrize("siege_turns", [1, 2, 3, 6])
def test_surrender_chance_grows_with_square_of_siege_turns(siege_turns):
    assert measure_surrender_rate(siege_turns) == pytest.approx(0.025 * siege_turns**2, abs=0.012 * min(siege_turns, 3))


def test_surrender_is_certain_when_computed_chance_reaches_one():
    rules = NO_ASSAULT | {"surrender_chance": 0.04}
    assert measure_surrender_rate(4, copy_count=100, rules=rules) < 0.8
    assert measure_surrender_rate(5, copy_count=100, rules=rules) == 1


def test_surrender_chance_depends_on_stores_skill_morale_and_bribes():
    baseline_rate = measure_surrender_rate(4, copy_count=300)
    skill_options = {"systems": f"{SYSTEMS} commanders", "commanders": [make_commander("kay", "a", "x", skill=10)]}
    bribe_options = {"systems": f"{SYSTEMS} intelligence", "spies": [{"realm": "a", "region": "x", "task": "bribe"}]}
    assert measure_surrender_rate(4, copy_count=300, city={"owner": "b", "revenue": 1500}) < baseline_rate - 0.1
    assert measure_surrender_rate(4, copy_count=300, city={"owner": "b", "revenue": 400}) > baseline_rate + 0.2
    assert measure_surrender_rate(4, copy_count=300, **skill_options) > baseline_rate + 0.05
    assert measure_surrender_rate(4, copy_count=300, **bribe_options) > baseline_rate + 0.05
    assert (
        measure_surrender_rate(4, copy_count=300, garrison_men=500, extra_units=[make_troops("b", "x", 500, morale=0)])
        > baseline_rate + 0.08
    )


def test_surrender_destroys_garrison_without_besieger_losses():
    played_turn = play_siege(3000, regions={"x": CITY["x"] | {"siege_turns": 20}}, rules={"sieges": NO_ASSAULT})
    assert played_turn.get_owner("x-0") == "a"
    assert played_turn.units["a1-0"]["men"] == 3000
    assert played_turn.units["b1-0"]["men"] == 0


def test_lifted_siege_resets_turn_count():
    units, commanders = [make_troops("a", "x", 2000), make_troops("b", "x")], [make_commander("kay", "a", "x")]
    rules = {"sieges": {"surrender_chance": 0}}
    second_turn = play_turn(
        make_campaign_world(f"{SYSTEMS} movement", units, "x y 4", CITY, commanders=commanders, rules=rules)
    ).play_next_turn()
    lifted_turn = second_turn.play_next_turn(a=make_march_sheet("kay", "y"))
    assert "siege_lifted" in lifted_turn.get_entry_kinds("b")
    turns = (second_turn, lifted_turn, lifted_turn.play_next_turn(a=make_march_sheet("kay", "x")))
    assert [turn.regions["x"].get("siege_turns") for turn in turns] == [2, None, 1]


@pytest.mark.parametrize(("men", "expects_siege"), [(100, True), (98, False)])
def test_force_under_a_tenth_of_garrison_cannot_besiege(men, expects_siege):
    units = [make_troops("a", "x", men), make_troops("b", "x", stance="evasive")]
    rules = {"engagement": {"odds": {"risk_2": 0}}, "sieges": {"surrender_chance": 0}}
    played_turn = play_turn(make_campaign_world("engagement sieges", units, regions=CITY, rules=rules))
    assert ("besieged" in played_turn.get_entry_kinds("b")) == expects_siege


@pytest.mark.parametrize(
    ("units", "expected_owner"),
    [
        ([make_troops("a", "x", 1)], "a"),
        ([make_troops("c", "x")], "b"),
        ([make_fleet("a", "x")], "b"),
        ([make_troops("a", "x", stance="evasive")], "b"),
        ([make_troops("a", "x", stance="defensive"), make_troops("b", "x", 100, stance="defensive")], "b"),
    ],
)
def test_undefended_region_is_captured_by_enemy_present_at_end_of_turn(units, expected_owner):
    assert play_turn(make_campaign_world(SYSTEMS, units, regions=CITY)).get_owner("x") == expected_owner


def test_stormed_city_is_sacked_and_recovers_after_sacked_turns():
    rules = {"sieges": {"assault_chance": 1, "best_assault_chance": 1, "sack_chance": 1, "sacked_turns": 2}}
    played_turn = play_siege(9000, rules=rules, systems=f"{SYSTEMS} economy")
    assert played_turn.get_entries("a", "sacked")[0]["money"] == 1500
    full_treasury_turn = play_siege(
        9000, rules=rules, systems=f"{SYSTEMS} economy", realms={"a": {"treasury": 10**18 - 5}}
    )
    assert full_treasury_turn.get_entries("a", "sacked")[0]["money"] == 5
    second_turn = played_turn.play_next_turn()
    turns = (played_turn, second_turn, second_turn.play_next_turn())
    assert [turn.regions["x-0"].get("sacked_turns") for turn in turns] == [2, 1, None]


def test_capture_of_destination_is_reported_and_march_continues():
    units, commanders = [make_troops("a", "home"), make_troops("b", "x", 10)], [make_commander("kay", "a", "home")]
    world = make_campaign_world(
        f"{SYSTEMS} movement", units, "home x 20", {"home": "a", "x": "a"}, commanders=commanders
    )
    first_turn = play_turn(world, a=make_march_sheet("kay", "x"))
    assert (first_turn.get_owner("x"), "destination_fell" in first_turn.get_entry_kinds("a")) == ("b", True)
    assert (
        first_turn.play_next_turn().get_regions("kay")
        == first_turn.play_next_turn().play_next_turn().get_regions("kay")
        == ["x"]
    )


@pytest.mark.parametrize(("men", "expected_relief_failed"), [(99, True), (100, None)])
def test_landing_a_tenth_of_garrison_clears_relief_failed(men, expected_relief_failed):
    units = [
        make_troops("a", "x", 2000),
        make_troops("b", "x", 900),
        make_troops("b", "port", men),
        make_fleet("b", "port"),
    ]
    regions = {"x": CITY["x"] | {"siege_turns": 1, "relief_failed": True}}
    rules = {"sieges": {"surrender_chance": 0, "failed_relief_chance": 0}}
    rules["movement"] = {"storm_chance": {"rating_1": 0}}
    commanders = [make_commander("bors", "b", "port")]
    world = make_campaign_world(f"{SYSTEMS} movement", units, "port ~x 4", regions, commanders=commanders, rules=rules)
    assert play_turn(world, b=make_march_sheet("bors", "x")).regions["x"].get("relief_failed") == expected_relief_failed
