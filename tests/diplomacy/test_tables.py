"""Every cell of the default attack and support tables against an independent copy, and the forbidden cell values."""

import itertools

import pytest

from realmwar.analysis.sides import analyze_sides
from realmwar.core.errors import ValidationError
from realmwar.turns.ruleset import compose_ruleset
from tests.support.worlds import make_unit, make_world

RELATIONS = ["hatred", "war", "neutral", "peace", "alliance", "federation"]
STANCES = ["evasive", "defensive", "normal", "aggressive", "murderous"]
EXPECTED_ATTACK_TABLE = {
    "federation": "no  no  no  no  no",
    "alliance": "  no  no  no  no  yes",
    "peace": "     no  no  no  no  yes",
    "neutral": "   no  no  no  yes yes",
    "war": "       no  no  yes yes yes",
    "hatred": "    no  yes yes yes yes",
}
EXPECTED_SUPPORT_TABLE = {
    "federation": "d d d d d - -",
    "alliance": "  d d d d - a a",
    "peace": "     d d d - a a a",
    "neutral": "   d d - a a a a",
    "war": "       - - a a a a a",
    "hatred": "    - - a a a a a",
}
SIDES_BY_SYMBOL = {"a": "attacker", "d": "defender", "-": "neutral"}


def analyze_region(*arguments, **options):
    return analyze_sides(make_world(*arguments, **options), b"secret")["regions"][0]


@pytest.mark.parametrize(("relation", "stance"), list(itertools.product(RELATIONS, STANCES)))
def test_a_unit_attacks_where_the_attack_table_says_yes(relation, stance):
    region = analyze_region([make_unit("a", 100, stance), make_unit("b", 200, "evasive")], {"a b": relation})
    should_attack = EXPECTED_ATTACK_TABLE[relation].split()[STANCES.index(stance)] == "yes"
    assert [confrontation["attackers"] for confrontation in region["confrontations"]] == (
        [["a"]] if should_attack else []
    )


@pytest.mark.parametrize(("to_defender", "to_attacker"), list(itertools.product(RELATIONS, RELATIONS)))
def test_a_third_realm_takes_the_side_in_the_support_table(to_defender, to_attacker):
    relations = {"a d": "war", "c a": to_attacker, "c d": to_defender}
    third_party = analyze_region([make_unit("a", 300), make_unit("d", 200), make_unit("c", 100)], relations)["realms"][
        2
    ]
    assert (
        third_party["side"]
        == SIDES_BY_SYMBOL[EXPECTED_SUPPORT_TABLE[to_defender].split()[RELATIONS.index(to_attacker)]]
    )
    assert third_party["cell"] == {"table": "support", "row": to_defender, "columns": [to_attacker]}


@pytest.mark.parametrize("relation", RELATIONS)
def test_own_column_has_the_expected_defaults(relation):
    assert (
        compose_ruleset({}).diplomacy.support[relation]["own"]
        == SIDES_BY_SYMBOL[EXPECTED_SUPPORT_TABLE[relation].split()[-1]]
    )


def test_override_changes_only_its_own_cell():
    default_rules = compose_ruleset({})
    overridden_rules = compose_ruleset({"diplomacy": {"support": {" Alliance": {"PEACE": "Neutral "}}}})
    expected = default_rules.to_json_dict()
    expected["diplomacy"]["support"]["alliance"]["peace"] = "neutral"
    assert overridden_rules.to_json_dict() == expected != default_rules.to_json_dict()


@pytest.mark.parametrize(
    ("tables", "location", "expected_message"),
    [
        ({"attack": {"hatred": ["evasive"]}}, "attack.hatred.evasive", "evasive units may never attack"),
        ({"attack": {"federation": ["murderous"]}}, "attack.federation.murderous", "federated"),
        ({"support": {"war": {"peace": "defender"}}}, "support.war.peace", "never support an enemy"),
        ({"support": {"neutral": {"hatred": "attacker"}}}, "support.neutral.hatred", "never support an enemy"),
        ({"support": {"federation": {"peace": "attacker"}}}, "support.federation.peace", "never oppose a federated"),
        ({"support": {"peace": {"federation": "defender"}}}, "support.peace.federation", "never oppose a federated"),
        ({"support": {"peace": {"own": "defender"}}}, "support.peace.own", "attacker or neutral"),
    ],
)
def test_forbidden_cell_is_rejected_with_its_location(tables, location, expected_message):
    with pytest.raises(ValidationError) as exc_info:
        compose_ruleset({"diplomacy": tables})
    [issue] = exc_info.value.issues
    assert issue.location == f"rules.diplomacy.{location}"
    assert expected_message in issue.message
