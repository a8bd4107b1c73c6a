"""Commanders (ratings, illness, rebellion, appointment) and intelligence (visibility, spies)."""

import numpy as np
import pytest

from realmwar.core.rng import derive_secret
from realmwar.turns.fog import build_fogged_world
from tests.campaign.scenarios import (
    make_campaign_world,
    make_commander,
    make_march_sheet,
    make_replicated_world,
    make_troops,
    play_turn,
)

CHIEF = make_commander("chief", "a", "x", seniority=9)


def make_world_with_commanders(commander_count, commander_rules, units=(), systems="commanders", **ratings):
    commanders = [make_commander(f"c{index}", "a", "x", **ratings) for index in range(commander_count)]
    return make_campaign_world(
        systems,
        units,
        regions={"x": {}},
        commanders=[CHIEF | {"health": 10}, *commanders],
        rules={"commanders": commander_rules},
    )


def test_fogged_skill_and_loyalty_are_approximate_and_stable_across_turns():
    world = make_world_with_commanders(200, {}, skill=6, loyalty=7)
    fogged_commanders = [
        build_fogged_world(true_world, 0, derive_secret(1)).world.campaign.commanders.take_rows(slice(1, None))
        for true_world in (world, play_turn(world).world)
    ]
    assert set(fogged_commanders[0].reputation) == set(fogged_commanders[0].skill) == {4, 5, 6, 7, 8}
    assert set(fogged_commanders[0].loyalty) == {5, 6, 7, 8, 9}
    assert np.array_equal(fogged_commanders[0].loyalty, fogged_commanders[1].loyalty)
    assert np.array_equal(fogged_commanders[0].reputation, fogged_commanders[1].reputation)


def test_victory_raises_reputation_and_defeat_lowers_it():
    commanders = [make_commander(key, realm, "x", reputation=5) for key, realm in (("kay", "a"), ("bors", "b"))]
    played_turn = play_turn(
        make_campaign_world("commanders", [make_troops("a", "x"), make_troops("b", "x", 850)], commanders=commanders)
    )
    assert [played_turn.commanders[key]["reputation"] for key in ("kay", "bors")] == [5.5, 4.5]


@pytest.mark.parametrize(("health", "illness_rate", "death_rate"), [(10, 0, 0), (5, 0.3, 0.045), (0, 0.6, 0.18)])
def test_health_determines_illness_and_death_rates(health, illness_rate, death_rate):
    played_turn = play_turn(make_world_with_commanders(600, {"illness_chance": 0.3}, health=health))
    death_count = played_turn.count_entries("a", "died_of_illness")
    assert (played_turn.count_entries("a", "fell_ill") + death_count) / 600 == pytest.approx(
        illness_rate, abs=illness_rate / 6
    )
    assert death_count / 600 == pytest.approx(death_rate, abs=death_rate / 2)
    assert len(played_turn.commanders) == 601 - death_count


def test_route_attrition_increases_illness_rate():
    def count_illnesses(attrition):
        options = {
            "commanders": [make_commander("kay", "a", "p", destination="q")],
            "rules": {"commanders": {"hardship_chance": 0.5}},
        }
        world = make_replicated_world(100, "commanders movement", [], f"p q 4 {attrition}", **options)
        return play_turn(world).count_entries("a", "fell_ill")

    assert count_illnesses(1) == 0
    assert count_illnesses(3) > 25


def test_defeated_commanders_are_wounded_twice_as_often():
    commanders = [make_commander("kay", "a", "x", health=10), make_commander("bors", "b", "x", health=10)]
    rules = {"commanders": {"wound_chance": 0.3}}
    played_turn = play_turn(
        make_replicated_world(
            300, "commanders", [make_troops("a", "x"), make_troops("b", "x", 850)], commanders=commanders, rules=rules
        )
    )
    assert [played_turn.count_entries(realm, "wounded") / 300 for realm in "ab"] == pytest.approx([0.3, 0.6], abs=0.08)


def test_laid_up_commander_marches_after_recovery():
    world = make_campaign_world(
        "commanders movement", [], "x y 4", commanders=[make_commander("kay", "a", "x", laid_up_turns=2)]
    )
    first_turn = play_turn(world, a=make_march_sheet("kay", "y"))
    assert "laid_up" in first_turn.get_entry_kinds("a")
    assert [
        played_turn.get_regions("kay")
        for played_turn in (first_turn, first_turn.play_next_turn(), first_turn.play_next_turn().play_next_turn())
    ] == [["x"], ["x"], ["y"]]


def test_assassination_targets_senior_enemy_commander_and_survival_depends_on_health():
    def list_plot_outcomes(health):
        commanders = [
            make_commander("bors", "b", "x", seniority=1, health=health),
            make_commander("ban", "b", "x"),
            make_commander("cai", "c", "x", seniority=5),
        ]
        options = {"spies": [{"realm": "a", "region": "x", "task": "assassinate"}], "commanders": commanders}
        rules = {"intelligence": {"assassination_chance": 1}, "commanders": {"murder_chance": 0.5}}
        played_turn = play_turn(
            make_campaign_world("commanders intelligence", regions={"x": {}}, rules=rules, **options)
        )
        return [(entry["kind"], entry["subject"]) for realm in "bc" for entry in played_turn.get_entries(realm)]

    assert list_plot_outcomes(0) == [("assassinated", "bors"), ("chief_died", "bors")]
    assert list_plot_outcomes(10) == [("survived_plot", "bors")]


def test_death_of_chief_lowers_morale_and_causes_revolts():
    def get_morale_and_revolt_count(victim_index):
        commanders = [CHIEF | {"health": 10}, make_commander("kay", "a", "x", health=10)]
        commanders[victim_index]["health"] = 0
        rules = {"commanders": {"illness_chance": 1, "death_chance": 1, "succession_revolt_chance": 0.6}}
        regions = {f"r{index}": "a" for index in range(100)}
        played_turn = play_turn(
            make_campaign_world(
                "commanders", [make_troops("a", "x")], regions=regions, commanders=commanders, rules=rules
            )
        )
        return played_turn.units["a1"]["morale"], played_turn.count_entries("a", "revolted")

    assert get_morale_and_revolt_count(1) == (8, 0)
    assert get_morale_and_revolt_count(0) == (7, pytest.approx(30, abs=12))


@pytest.mark.parametrize(("loyalty", "expected_rate"), [(5, 0), (4, 0.1), (0, 0.5)])
def test_disloyal_commanders_rebel(loyalty, expected_rate):
    played_turn = play_turn(make_world_with_commanders(400, {"rebellion_chance": 0.5}, loyalty=loyalty))
    assert played_turn.count_entries("a", "rebelled") / 400 == pytest.approx(
        expected_rate, abs=0.06 * bool(expected_rate)
    )


@pytest.mark.parametrize("popularity", [0, 7, 10])
def test_units_join_rebel_in_proportion_to_popularity_and_chief_never_rebels(popularity):
    commanders = [CHIEF | {"loyalty": 0}, make_commander("kay", "a", "y", loyalty=0, popularity=popularity)]
    units, rules = [make_troops("a", "y", 10) for _ in range(200)], {"commanders": {"rebellion_chance": 1}}
    played_turn = play_turn(
        make_campaign_world("commanders", units, regions={"x": {}}, commanders=commanders, rules=rules)
    )
    assert [played_turn.commanders[key]["realm"] for key in ("chief", "kay")] == ["a", "independents"]
    rebel_unit_count = sum(unit["realm"] == "independents" for unit in played_turn.units.values())
    assert rebel_unit_count == pytest.approx(20 * popularity, abs=20 * (popularity == 7))


@pytest.mark.parametrize(
    ("commander_key", "seniority", "expected_loyalties"),
    [("c", 4, [7, 6, 8]), ("c", 2, [7, 7, 7]), ("b", 0, [7, 5, 7])],
)
def test_demotion_or_being_overtaken_in_seniority_lowers_loyalty(commander_key, seniority, expected_loyalties):
    commanders = [
        make_commander(key, "a", "x", seniority=rank, loyalty=7) for key, rank in (("a", 5), ("b", 3), ("c", 1))
    ]
    played_turn = play_turn(
        make_campaign_world("commanders", regions={"x": {}}, commanders=commanders),
        a={"rank": [{"commander": commander_key, "seniority": seniority}]},
    )
    assert [played_turn.commanders[key]["loyalty"] for key in "abc"] == expected_loyalties


def test_commander_count_per_realm_is_capped_and_at_least_one():
    regions = {f"r{index}": "a" for index in range(5)}
    world = make_campaign_world("commanders", [make_troops("b", "x")], regions=regions)
    played_turn = play_turn(world, a={"appoint": [{"region": key} for key in (*regions, "x")]})
    assert [played_turn.count_entries("a", kind) for kind in ("appointed", "no_vacancy", "not_held")] == [4, 1, 1]
    assert played_turn.count_entries("b", "appointed") == 1


def test_new_commander_cannot_be_dismissed_before_term_ends():
    rules = {"commanders": {"per_realm": 1, "term_turns": 3}}
    played_turn = play_turn(make_campaign_world("commanders", [make_troops("a", "x")], regions={"x": "a"}, rules=rules))
    [key] = played_turn.commanders
    replacement_sheet = {"dismiss": [{"commander": key}], "appoint": [{"region": "x"}]}
    for _ in range(3):
        played_turn = played_turn.play_next_turn(a=replacement_sheet)
        assert list(played_turn.commanders) == [key]
        assert played_turn.get_entry_kinds("a") == {"term_unserved", "no_vacancy"}
    played_turn = played_turn.play_next_turn(a=replacement_sheet)
    assert played_turn.get_entry_kinds("a") == {"dismissed", "appointed"}
    dismissal_sheet = {"dismiss": [{"commander": min(played_turn.commanders)}]}
    assert "term_unserved" in played_turn.play_next_turn(a=dismissal_sheet).get_entry_kinds("a")


@pytest.mark.parametrize(("home_owner", "expected_kind"), [("a", "escaped"), ("b", "captured")])
def test_unescorted_commander_among_enemies_escapes_or_is_captured(home_owner, expected_kind):
    world = make_campaign_world(
        "commanders",
        [make_troops("b", "x")],
        "x home 4",
        {"home": home_owner},
        commanders=[make_commander("kay", "a", "x")],
    )
    assert expected_kind in play_turn(world).get_entry_kinds("a")


def test_realm_sees_adjacent_regions_and_regions_with_its_spies():
    def get_reported_men(systems, **sheets):
        units = [make_troops("c", region) for region in ("home", "near", "far", "beyond")]
        world = make_campaign_world(systems, units, "home near 4, near far 4, far beyond 4", {"home": "a"}, fog={})
        played_turn = play_turn(world, **sheets)
        fogged_world = build_fogged_world(played_turn.world, 0, derive_secret(1)).world
        men_by_region = {entry["region"]: entry["figure"] for entry in played_turn.get_entries("a", "saw_army")}
        assert men_by_region == dict(
            zip(fogged_world.regions.key[fogged_world.units.region], fogged_world.units.men, strict=True)
        )
        return men_by_region

    assert get_reported_men("supply").keys() == {"home"}
    assert get_reported_men("intelligence").keys() == {"home", "near"}
    men_seen_with_spy = get_reported_men("intelligence", a={"spy": [{"region": "beyond"}]})
    assert men_seen_with_spy.keys() == {"home", "near", "beyond"}
    assert men_seen_with_spy["beyond"] == pytest.approx(1000, abs=100)


@pytest.mark.parametrize(
    ("treasury", "expected_spy_count", "expected_kind"), [(10_000, 2, "too_many_spies"), (799, 1, "no_money")]
)
def test_spy_networks_are_limited_and_cost_money(treasury, expected_spy_count, expected_kind):
    options = {"rules": {"intelligence": {"networks_per_realm": 2}}, "realms": {"a": {"treasury": treasury}}}
    played_turn = play_turn(
        make_campaign_world("intelligence economy", routes="x y 4, y z 4", **options),
        a={"spy": [{"region": key} for key in "xyz"]},
    )
    assert len(played_turn.world_file["spies"]) == expected_spy_count
    assert played_turn.realms["a"]["treasury"] == treasury - 440 * expected_spy_count
    assert expected_kind in played_turn.get_entry_kinds("a")
    second_turn = played_turn.play_next_turn(a={"spy": [{"region": key, "task": "disband"} for key in "xyz"]})
    assert len(second_turn.world_file["spies"]) == 0
