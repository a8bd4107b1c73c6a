"""Later waves of battles: a battle against a negligible force does not prevent one between real enemies."""

import itertools

import pytest

from realmwar.analysis.simulations import simulate_turn
from tests.support.worlds import make_unit, make_world


def simulate_battles(*arguments, secret=b"secret", **options):
    return simulate_turn(make_world(*arguments, **options), secret)["battles"]


def list_opposed_pairs(reports):
    return [
        frozenset(pair) for report in reports for pair in itertools.product(report["attackers"], report["defenders"])
    ]


@pytest.mark.parametrize("model", ["tactical", "strategic"])
@pytest.mark.parametrize("method", ["largest_army", "lowest_relations"])
@pytest.mark.parametrize("stance", ["evasive", "defensive", "normal"])
@pytest.mark.parametrize("decoy_stance", ["evasive", "normal"])
@pytest.mark.parametrize("men", [(2000, 1500), (1500, 2000), (30, 2000)])
def test_one_man_decoy_realm_does_not_prevent_a_battle(model, method, stance, decoy_stance, men):
    units = [make_unit("prey", men[0], stance), make_unit("foe", men[1]), make_unit("jester", 1, decoy_stance)]
    relations = {"prey foe": "war", "jester prey": "hatred", "jester foe": "hatred"}
    rules = {"diplomacy": {"method": method}, "battle": {"model": model}}
    for secret in (b"a", b"b", b"c"):
        assert list_opposed_pairs(simulate_battles(units, relations, rules, secret=secret)).count({"prey", "foe"}) == 1


def test_many_one_man_decoy_realms_do_not_prevent_a_battle():
    decoy_keys = [f"j{number}x" for number in range(8)]
    relations = {"prey foe": "war"} | {
        f"{decoy} {opponent}": "hatred" for decoy in decoy_keys for opponent in ("prey", "foe")
    }
    units = [make_unit("prey", 2000, "evasive"), make_unit("foe", 1500), *(make_unit(key, 1) for key in decoy_keys)]
    pairs = list_opposed_pairs(simulate_battles(units, relations, {"diplomacy": {"method": "lowest_relations"}}))
    assert {"prey", "foe"} in pairs
    assert len(pairs) == len(set(pairs)), "two realms faced each other twice"


def test_losses_above_token_share_prevent_a_second_battle():
    units = [make_unit("a", 1000), make_unit("b", 990), make_unit("c", 500)]
    rules = {"battle": {"model": "strategic"}}
    assert len(simulate_battles(units, {"a b": "war", "a c": "war", "b c": "war"}, rules)) == 1


def test_later_wave_starts_with_the_survivors_of_the_first():
    units = [make_unit("a", 10_000), make_unit("b", 1000), make_unit("c", 900)]
    first_report, second_report = simulate_battles(
        units, {"a b": "war", "a c": "war", "b c": "war"}, {"battle": {"model": "strategic"}}
    )
    assert [(report["key"], report["wave"], report["defenders"]) for report in (first_report, second_report)] == [
        ("1-ford-1", 1, ["b"]),
        ("1-ford-2", 2, ["c"]),
    ]
    assert second_report["units"][0]["men"] == 10_000 - first_report["units"][0]["lost"] < 10_000


def test_a_supporter_does_not_face_the_same_realm_twice():
    units = [
        make_unit("a", 9000),
        make_unit("c", 8000, "defensive"),
        make_unit("x", 1, "evasive"),
        make_unit("y", 1, "evasive"),
    ]
    rules = {"battle": {"model": "strategic", "strategic": {"winner_loss": 0, "draw_below": 0.9, "destroys_above": 1}}}
    first_report, second_report = simulate_battles(
        units, {"a x": "war", "a y": "war", "c x": "alliance", "c y": "alliance"}, rules
    )
    assert "c" in first_report["defenders"]
    assert next(party for party in second_report["realms"] if party["realm"] == "c")["reason"] == "already_faced"
