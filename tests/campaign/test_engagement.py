"""Offering and declining battle, fallback actions, and retreats after a defeat."""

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
NEVER_CAUGHT = {"engagement": {"manoeuvre_caught": 0, "retreat_caught": 0}}
NO_CAPTURE = {"sieges": {"surrender_chance": 0, "assault_odds": dict.fromkeys(("risk_1", "risk_2", "risk_3"), 100)}}


def make_garrison_order(realm, risk=2, fallback="defend", region="x"):
    return {"realm": realm, "region": region, "risk": risk, "fallback": fallback}


def has_offered_battle(played_turn, realm="a"):
    return "declined" not in played_turn.get_entry_kinds(realm)


@pytest.mark.parametrize(("risk", "min_men"), [(1, 1250), (2, 1000), (3, 800)])
def test_battle_is_offered_at_or_above_odds_threshold_of_risk_level(risk, min_men):
    def offers_battle_with(men):
        units = [make_troops("a", "x", men), make_troops("b", "x")]
        return has_offered_battle(
            play_turn(
                make_campaign_world(SYSTEMS, units, garrisons=[make_garrison_order("a", risk)], rules=NEVER_CAUGHT)
            )
        )

    assert (offers_battle_with(min_men - 1), offers_battle_with(min_men)) == (False, True)


@pytest.mark.parametrize(("activity", "skill", "min_men"), [(10, 0, 600), (10, 5, 800), (10, 10, 1000), (0, 0, 1400)])
def test_activity_shifts_odds_threshold_more_at_lower_skill(activity, skill, min_men):
    def offers_battle_with(men):
        commanders = [make_commander("kay", "a", "x", activity=activity, skill=skill)]
        units = [make_troops("a", "x", men), make_troops("b", "x")]
        return has_offered_battle(
            play_turn(make_campaign_world(f"{SYSTEMS} commanders", units, commanders=commanders, rules=NEVER_CAUGHT))
        )

    assert (offers_battle_with(min_men - 1), offers_battle_with(min_men + 1)) == (False, True)


def test_battle_decision_uses_estimates_that_spies_improve():
    def count_declined_battles(**file_sections):
        units = [make_troops("a", "x", 1100), make_troops("b", "x")]
        world = make_replicated_world(
            200, f"{SYSTEMS} intelligence", units, fog={}, rules=NEVER_CAUGHT, **file_sections
        )
        return play_turn(world).count_entries("a", "declined")

    assert count_declined_battles() > 20
    assert count_declined_battles(spies=[{"realm": "a", "region": "x"}]) == 0


@pytest.mark.parametrize(
    ("fallback", "city", "can_retreat", "expected_action"),
    [
        ("defend", {"owner": "a"}, True, "defends"),
        ("defend", {"owner": "c"}, True, "retreats"),
        ("defend", {"owner": "a", "tribal": True}, True, "retreats"),
        ("defend", {"owner": "a", "sacked_turns": 3}, True, "retreats"),
        ("defend", {"owner": "c"}, False, "manoeuvres"),
        ("retreat", {"owner": "a"}, True, "retreats"),
        ("retreat", {"owner": "a"}, False, "defends"),
        ("retreat", {"owner": "a", "sacked_turns": 3}, False, "manoeuvres"),
        ("retreat", {"owner": "c"}, False, "manoeuvres"),
        ("manoeuvre", {"owner": "a"}, True, "manoeuvres"),
        ("manoeuvre", {"owner": "a", "siege_turns": 1}, True, "defends"),
        ("retreat", {"owner": "a", "siege_turns": 1}, True, "defends"),
    ],
)
def test_fallback_action_depends_on_city_and_retreat_route(fallback, city, can_retreat, expected_action):
    units, regions = (
        [make_troops("a", "x", 600), make_troops("b", "x")],
        {"x": city, "home": "a" if can_retreat else "c"},
    )
    garrisons = [make_garrison_order("a", fallback=fallback)]
    played_turn = play_turn(
        make_campaign_world(SYSTEMS, units, "x home 30", regions, garrisons=garrisons, rules=NEVER_CAUGHT | NO_CAPTURE)
    )
    entry_kind_by_action = {"defends": "besieged", "retreats": "retreated", "manoeuvres": "manoeuvred"}
    assert played_turn.get_entry_kinds("a") & set(entry_kind_by_action.values()) == {
        entry_kind_by_action[expected_action]
    }
    assert played_turn.battle_count == 0
    assert played_turn.get_regions("a1") == ["home" if expected_action == "retreats" else "x"]


@pytest.mark.parametrize(
    ("blocker", "expected_region"),
    [(make_troops("b", "home", 60), "x"), (make_troops("b", "home", 59), "home"), (make_fleet("b", "home"), "home")],
)
def test_retreat_is_blocked_only_by_enemy_land_force_with_a_tenth_of_the_men(blocker, expected_region):
    world = make_campaign_world(
        "engagement",
        [make_troops("a", "x", 600), make_troops("b", "x"), blocker],
        "x home 4",
        {"home": "a"},
        rules=NEVER_CAUGHT,
    )
    assert play_turn(world).get_regions("a1") == [expected_region]


@pytest.mark.parametrize(
    ("fallback", "pursuer_type", "expected_rate"),
    [
        ("manoeuvre", "heavy_infantry", 0.5),
        ("manoeuvre", "heavy_cavalry", 0.75),
        ("retreat", "heavy_infantry", 0.12),
        ("retreat", "light_cavalry", 0.24),
    ],
)
def test_chance_of_being_caught_increases_with_enemy_mobility(fallback, pursuer_type, expected_rate):
    units = [make_troops("a", "x", 600), make_troops("b", "x", type=pursuer_type)]
    played_turn = play_turn(
        make_replicated_world(
            500, "engagement", units, "x home 4", {"home": "a"}, garrisons=[make_garrison_order("a", fallback=fallback)]
        )
    )
    assert played_turn.count_entries("a", "caught") == played_turn.battle_count
    assert played_turn.battle_count / 500 == pytest.approx(expected_rate, abs=0.06)


def test_no_battle_occurs_if_neither_side_offers():
    garrisons = [make_garrison_order(realm, 1, "manoeuvre") for realm in "ab"]
    assert (
        play_turn(
            make_replicated_world(50, SYSTEMS, [make_troops("a", "x"), make_troops("b", "x")], garrisons=garrisons)
        ).battle_count
        == 0
    )


def test_evasive_side_never_offers_battle_and_ignores_negligible_enemy():
    def play_against(enemy_men):
        units = [make_troops("a", "x", stance="evasive"), make_troops("b", "x", enemy_men)]
        return play_turn(make_campaign_world(SYSTEMS, units, "x home 4", {"home": "a"}, rules=NEVER_CAUGHT))

    assert (play_against(100).battle_count, play_against(100).get_regions("a1")) == (0, ["home"])
    assert play_against(1).get_regions("a1") == ["x"]


@pytest.mark.parametrize(
    ("relation", "men", "expects_battle"), [("alliance", 100, False), ("alliance", 99, True), ("peace", 100, True)]
)
def test_a_side_obeys_the_least_aggressive_order_of_allies_with_a_tenth_of_its_men(relation, men, expects_battle):
    units = [make_troops("a", "x", 900), make_troops("c", "x", men), make_troops("b", "x")]
    garrisons = [make_garrison_order("a", 3), make_garrison_order("c", 1), make_garrison_order("b", 3)]
    assert (
        play_turn(
            make_campaign_world(SYSTEMS, units, relations={"a c": relation}, garrisons=garrisons, rules=NEVER_CAUGHT)
        ).battle_count
        == expects_battle
    )


def test_units_keep_combat_order_of_departed_commander():
    world = make_campaign_world(
        f"{SYSTEMS} movement", [make_troops("a", "x")], "x y 4", commanders=[make_commander("kay", "a", "x")]
    )
    played_turn = play_turn(
        world, a=make_march_sheet("kay", "y", units=[]) | {"combat": [{"commander": "kay", "risk": 3}]}
    )
    assert played_turn.world_file["garrisons"] == [make_garrison_order("a", 3)]


def test_manoeuvring_force_harasses_enemy_and_protects_city_in_proportion_to_size():
    def play_manoeuvre(men):
        units, garrisons = (
            [make_troops("a", "x", men), make_troops("b", "x")],
            [make_garrison_order("a", fallback="manoeuvre")],
        )
        return play_turn(
            make_replicated_world(200, SYSTEMS, units, regions={"x": "a"}, garrisons=garrisons, rules=NEVER_CAUGHT)
        )

    large_force_turn = play_manoeuvre(600)
    assert large_force_turn.count_entries("a", "fell_undefended") == 0
    assert large_force_turn.count_entries("b", "harassed") > 150
    assert 70 < play_manoeuvre(250).count_entries("a", "fell_undefended") < 130
    assert play_manoeuvre(90).count_entries("a", "fell_undefended") == 200


def play_defeat(regions, routes="", extra_units=(), **options):
    """Play a turn in which 850 men of realm a lose to 1,000 of realm b in region x, with survivors."""
    return play_turn(
        make_campaign_world(
            "retreats", [make_troops("a", "x", 850), make_troops("b", "x"), *extra_units], routes, regions, **options
        )
    )


@pytest.mark.parametrize(
    ("men", "expected_kind", "expected_men"),
    [(941, "drew", 870), (939, "lost", 824), (671, "lost", 230), (669, "lost", 0)],
)
def test_margin_under_6_percent_is_draw_and_over_33_percent_destroys_loser(men, expected_kind, expected_men):
    played_turn = play_turn(
        make_campaign_world("retreats", [make_troops("a", "x", men), make_troops("b", "x")], regions={"x": "a"})
    )
    assert expected_kind in played_turn.get_entry_kinds("a")
    assert played_turn.units["a1"]["men"] == pytest.approx(expected_men, abs=1)


def test_defeated_force_retreats_to_own_city_or_nearest_friendly_region():
    routes = "x near 2, near far 2, x slow 9"
    assert "took_shelter" in play_defeat({"x": "a", "far": "a"}, routes).get_entry_kinds("a")
    assert play_defeat({"far": "a", "slow": "a"}, routes).get_regions("a1") == ["far"]
    assert play_defeat({"far": "a", "slow": "a", "near": "b"}, routes).get_regions("a1") == ["slow"]
    assert play_defeat({"far": "c", "slow": "a"}, routes, relations={"a c": "alliance"}).get_regions("a1") == ["far"]


def test_defeated_force_without_land_retreat_embarks_or_is_destroyed():
    assert play_defeat({"port": "a"}, "x ~port 9", [make_fleet("a", "x")]).get_regions("a1", "a2") == ["port", "port"]
    for played_turn in (
        play_defeat({"port": "a"}, "x ~port 9", [make_fleet("a", "x", 100)]),
        play_defeat({"port": "a"}, "x ~port 9"),
    ):
        assert (played_turn.units["a1"]["men"], "cut_off" in played_turn.get_entry_kinds("a")) == (0, True)


def test_defeated_commander_retreats_with_units_and_abandons_march():
    units = [make_troops("a", "home", 850), make_troops("b", "x")]
    world = make_campaign_world(
        "movement retreats", units, "home x 4, x y 4", {"home": "a"}, commanders=[make_commander("kay", "a", "home")]
    )
    played_turn = play_turn(world, a=make_march_sheet("kay", "y"))
    assert (
        played_turn.get_regions("kay", "a1")
        == played_turn.play_next_turn().get_regions("kay", "a1")
        == ["home", "home"]
    )
    assert "march_abandoned" in played_turn.get_entry_kinds("a")


def test_relief_force_must_fight_and_enters_city_without_stores_if_defeated():
    units = [make_troops("a", "x", 300), make_troops("a", "home", 550, commander="kay"), make_troops("b", "x")]
    regions, commanders = {"x": {"owner": "a", "siege_turns": 1}, "home": "a"}, [make_commander("kay", "a", "home")]
    rules = {"sieges": NO_CAPTURE["sieges"] | {"failed_relief_chance": 1}}
    world = make_campaign_world(f"{SYSTEMS} movement", units, "home x 4", regions, commanders=commanders, rules=rules)
    assert play_turn(world).battle_count == 0
    relief_turn = play_turn(world, a=make_march_sheet("kay", "x"))
    assert {"forced_to_fight", "lost", "relief_failed", "besieged"} <= relief_turn.get_entry_kinds("a")
    assert (world.campaign.commanders.stores[0], relief_turn.commanders["kay"]["stores"]) == (1100, 0)
    assert (relief_turn.get_owner("x"), relief_turn.play_next_turn().get_owner("x")) == ("a", "b")


@pytest.mark.parametrize("row_step", [1, -1])
def test_allied_units_of_same_type_keep_their_own_national_modifiers(row_step):
    def compute_enemy_losses(fierce_realms):
        units = [make_troops("a", "x", 800), make_troops("c", "x", 200), make_troops("b", "x")][::row_step]
        rules = {"profiles": {"fierce": {"prowess": {"heavy_infantry": 1.5}}}}
        realms = {realm: {"profile": "fierce"} for realm in fierce_realms}
        world = make_campaign_world(
            "retreats", units, regions={"x": "b"}, relations={"a c": "alliance"}, rules=rules, realms=realms
        )
        return 1000 - play_turn(world).units["b1"]["men"]

    # The loser's loss fraction is twice the relative strength difference: 2 * 100 / 1,100 and 2 * 400 / 1,400.
    assert compute_enemy_losses("c") == pytest.approx(182, abs=1)
    assert compute_enemy_losses("a") == pytest.approx(571, abs=1)


def test_allied_side_uses_skill_of_most_senior_commander():
    def get_entry_kinds_for_seniority(seniority):
        commanders = [
            make_commander("kay", "a", "x", skill=0, seniority=1),
            make_commander("cai", "c", "x", skill=10, seniority=seniority),
        ]
        units = [make_troops("a", "x", 800), make_troops("c", "x", 200), make_troops("b", "x")]
        return play_turn(
            make_campaign_world("commanders", units, relations={"a c": "alliance"}, commanders=commanders)
        ).get_entry_kinds("a")

    assert "won" in get_entry_kinds_for_seniority(2)
    assert "lost" in get_entry_kinds_for_seniority(0)


@pytest.mark.parametrize(
    ("fallback", "expected_kind", "expected_region"), [("defend", "besieged", "x"), ("retreat", "retreated", "home")]
)
def test_negligible_second_enemy_does_not_cancel_fallback(fallback, expected_kind, expected_region):
    units, relations = (
        [make_troops("a", "x", 600), make_troops("b", "x"), make_troops("c", "x", 1)],
        {"a c": "war", "b c": "war"},
    )
    options = {
        "relations": relations,
        "garrisons": [make_garrison_order("a", fallback=fallback)],
        "rules": NEVER_CAUGHT | NO_CAPTURE,
    }
    played_turn = play_turn(make_campaign_world(SYSTEMS, units, "x home 4", {"x": "a", "home": "a"}, **options))
    assert expected_kind in played_turn.get_entry_kinds("a")
    assert played_turn.get_regions("a1") == [expected_region]


@pytest.mark.parametrize(("men", "expected_battle_count"), [(89, 0), (90, 1)])
def test_relief_force_under_a_tenth_of_its_side_does_not_trigger_sally(men, expected_battle_count):
    units = [make_troops("a", "x", 810), make_troops("c", "home", men), make_troops("b", "x")]
    options = {"relations": {"b c": "war"}, "commanders": [make_commander("cai", "c", "home")], "rules": NO_CAPTURE}
    world = make_campaign_world(
        f"{SYSTEMS} movement", units, "home x 4", {"x": {"owner": "a", "siege_turns": 1}}, **options
    )
    assert play_turn(world, c=make_march_sheet("cai", "x")).battle_count == expected_battle_count


def test_negligible_force_in_defeated_sally_is_not_a_failed_relief():
    units = [make_troops("a", "x", 850), make_troops("a", "home", 10), make_troops("b", "x")]
    options = {"commanders": [make_commander("kay", "a", "home", risk=3)], "rules": NO_CAPTURE}
    world = make_campaign_world(
        f"{SYSTEMS} movement", units, "home x 4", {"x": {"owner": "a", "siege_turns": 1}}, **options
    )
    assert play_turn(world, a=make_march_sheet("kay", "x")).get_entry_kinds("a") & {"lost", "relief_failed"} == {"lost"}


def test_commander_leaves_combat_order_with_units_on_his_path():
    units, commanders = [make_troops("a", "x"), make_troops("a", "z")], [make_commander("kay", "a", "w", risk=3)]
    world = make_campaign_world(f"{SYSTEMS} movement", units, "w x 4, x y 4, w z 4", commanders=commanders)
    assert play_turn(world, a=make_march_sheet("kay", "y")).world_file["garrisons"] == [make_garrison_order("a", 3)]
