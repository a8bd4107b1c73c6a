from collections import Counter

import pytest

from realmwar.analysis.sides import analyze_sides
from realmwar.diplomacy.choices import ChoiceReason
from realmwar.diplomacy.parties import describe_sides
from realmwar.diplomacy.sides import form_confrontations
from tests.support.worlds import make_unit, make_world, make_world_file, parse_world_file

LOWEST_RELATIONS_RULES = {"diplomacy": {"method": "lowest_relations"}}
DISOWNED_ATTACK_RULES = {"diplomacy": {"support": {"alliance": {"own": "neutral"}}}}


def analyze_region(*arguments, secret=b"secret", **options):
    return analyze_sides(make_world(*arguments, **options), secret)["regions"][0]


def list_sides(region):
    return [(confrontation["attackers"], confrontation["defenders"]) for confrontation in region["confrontations"]]


def get_party(region, realm_key):
    return next(party for party in region["realms"] if party["realm"] == realm_key)


def test_of_three_mutual_enemies_the_two_largest_fight():
    region = analyze_region(
        [make_unit("c", 100), make_unit("a", 300), make_unit("b", 200)], {"a b": "war", "a c": "war", "b c": "war"}
    )
    assert list_sides(region) == [(["a"], ["b"])]
    assert get_party(region, "c")["text"] == "c stayed out: it is at war with both a and b."


def test_two_unrelated_wars_give_two_battles():
    region = analyze_region(
        [make_unit("a", 400), make_unit("b", 300), make_unit("c", 200), make_unit("d", 100)],
        {"a b": "war", "c d": "war"},
    )
    assert list_sides(region) == [(["a"], ["b"]), (["c"], ["d"])]
    assert [party["side"] for party in region["realms"]] == ["attacker", "defender"] * 2


def test_larger_force_defends_its_own_region_unless_only_it_would_attack():
    region = analyze_region([make_unit("a", 300), make_unit("b", 200)], {"a b": "war"}, owner="a")
    assert list_sides(region) == [(["b"], ["a"])]
    region = analyze_region([make_unit("a", 300), make_unit("b", 200, "defensive")], {"a b": "war"}, owner="a")
    assert list_sides(region) == [(["a"], ["b"])]


def test_units_with_no_men_are_ignored():
    region = analyze_region(
        [make_unit("a", 0, "murderous"), make_unit("a", 10, "defensive"), make_unit("b", 10), make_unit("c", 0)],
        {"b c": "war"},
    )
    assert list_sides(region) == []
    assert {party["realm"]: party["reason"] for party in region["realms"]} == {"a": "no_quarrel", "b": "no_quarrel"}


def test_land_and_sea_forces_form_sides_separately():
    assert list_sides(analyze_region([make_unit("a"), make_unit("b", type="warships")], {"a b": "war"})) == []
    region = analyze_region(
        [make_unit("a", 300), make_unit("b"), make_unit("a", 9, type="warships"), make_unit("b", type="warships")],
        {"a b": "war"},
    )
    assert [
        (confrontation["forces"], confrontation["attackers"], confrontation["units"])
        for confrontation in region["confrontations"]
    ] == [
        ("land", ["a"], ["a1", "b1"]),
        ("sea", ["b"], ["a2", "b2"]),
    ]


@pytest.mark.parametrize("capped_entity", ["unit", "realm"])
def test_stance_cap_limits_the_stance(capped_entity):
    world_file = make_world_file([make_unit("a", stance="murderous"), make_unit("b")], {"a b": "alliance"})
    assert list_sides(analyze_sides(parse_world_file(world_file), b"")["regions"][0]) == [(["a"], ["b"])]
    world_file[f"{capped_entity}s"][0]["stance_cap"] = "aggressive"
    assert list_sides(analyze_sides(parse_world_file(world_file), b"")["regions"][0]) == []


def test_ties_are_broken_randomly_and_independently_of_row_order():
    lead_attacker_counts = Counter()
    for number in range(200):
        secret = bytes([number])
        sides = list_sides(analyze_region([make_unit("a"), make_unit("b")], {"a b": "war"}, secret=secret))
        assert sides == list_sides(analyze_region([make_unit("b"), make_unit("a")], {"b a": "war"}, secret=secret))
        lead_attacker_counts[sides[0][0][0]] += 1
    assert 75 < lead_attacker_counts["a"] < 125


def test_an_evasive_unit_is_in_the_battle_only_if_the_other_side_would_attack_its_realm():
    units = [
        make_unit("a", 300),
        make_unit("a", 10, "evasive"),
        make_unit("b", 100, "defensive"),
        make_unit("b", 10, "evasive"),
    ]
    assert analyze_region(units, {"a b": "war"})["confrontations"][0]["units"] == ["a1", "b1", "b2"]


def test_disowned_attack_includes_only_the_initiating_units():
    units = [make_unit("a", 100, "murderous"), make_unit("a", 300), make_unit("b"), make_unit("c", 50)]
    region = analyze_region(units, {"a b": "alliance", "a c": "alliance"}, DISOWNED_ATTACK_RULES)
    assert region["confrontations"][0]["units"] == ["a1", "b1"]
    assert (get_party(region, "a")["reason"], get_party(region, "a")["units"]) == ("attacks_disowned", ["a1"])
    assert get_party(region, "a")["cell"] == {"table": "attack", "row": "alliance", "columns": ["murderous"]}
    assert get_party(region, "c")["reason"] == "attack_disowned"


@pytest.mark.parametrize(
    ("relations", "rules", "expected_reason", "expected_text"),
    [
        ({"c a": "peace"}, {}, "support_table", "c joined a's side: it is at peace with a and is neutral toward b."),
        (
            {"c a": "peace", "d a": "alliance", "c d": "war"},
            {},
            "enemy_on_side",
            "c stayed out: it would not stand beside its enemy d on a's side.",
        ),
        (
            {"c a": "peace", "d b": "alliance", "c d": "federation"},
            {},
            "federate_opposite",
            "c stayed out: joining a's side would set it against d, with which it is federated.",
        ),
        (
            {},
            LOWEST_RELATIONS_RULES,
            "even_relations",
            "c stayed out: its relations with a's side and b's side are even.",
        ),
        (
            {"c a": "peace", "c b": "peace", "d b": "alliance"},
            LOWEST_RELATIONS_RULES,
            "better_relations",
            "c joined a's side: taking its relations with each side from the lowest up, the first difference is peace "
            "on this side against neutral on the other.",
        ),
    ],
)
def test_each_choice_has_its_reason_and_sentence(relations, rules, expected_reason, expected_text):
    region = analyze_region(
        [make_unit("a", 400), make_unit("b", 300), make_unit("c", 200), make_unit("d", 100)],
        {"a b": "war"} | relations,
        rules,
    )
    assert (get_party(region, "c")["reason"], get_party(region, "c")["text"]) == (expected_reason, expected_text)


def test_other_realms_see_the_initiating_units_but_no_stances():
    world = make_world(
        [make_unit("a", 300, "aggressive"), make_unit("b"), make_unit("c", 50, "evasive")], {"a c": "peace"}
    )
    context, rules = world.build_battle_context(world.derive_region_seeds(b"")), world.rules.diplomacy
    [region] = describe_sides(
        context, rules, form_confrontations(context, rules), is_insider=lambda realm: realm == "b"
    )
    assert get_party(region, "a")["units"] == ["a1"]
    assert "aggressive" not in str(region)
    assert "evasive" not in str(region)
    [unredacted_region] = describe_sides(context, rules, form_confrontations(context, rules))
    assert get_party(unredacted_region, "c")["reason"] == ChoiceReason.EVASIVE.label


def test_two_hundred_realms_in_one_region_all_get_a_reason():
    keys = [f"r{number}x" for number in range(200)]
    region = analyze_region([make_unit(key, 1000 - index, "aggressive") for index, key in enumerate(keys)])
    assert list_sides(region) == [([keys[index]], [keys[index + 1]]) for index in range(0, 200, 2)]
    assert len(region["realms"]) == 200
