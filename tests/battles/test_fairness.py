"""Fairness: neither the side nor the division of an army into units decides a battle."""

import pytest

from realmwar.diplomacy.relations import Side
from tests.battles.armies import RULES, compute_win_rate, make_army, make_mixed_army, run_battles

ARMIES = {
    "infantry": {"heavy_infantry": 2000},
    "archers": {"archers": 2000},
    "foot": {"heavy_infantry": 1200, "archers": 800},
    "knights": {"heavy_infantry": 1600, "heavy_cavalry": 400},
    "cavalry": {"heavy_cavalry": 2000},
    "horse": {"light_cavalry": 800, "light_infantry": 400, "heavy_cavalry": 800},
    "mixed": {"heavy_infantry": 800, "light_infantry": 400, "archers": 400, "heavy_cavalry": 400},
}


def divide_army(men_by_type, unit_count, scale=1, **fields):
    counts = {name: max(1, unit_count * men // 2000) for name, men in men_by_type.items()}
    return [
        unit
        for name, count in counts.items()
        for unit in make_army(count, name, round(men_by_type[name] * scale / count), **fields)
    ]


@pytest.mark.parametrize("army", [make_army(1), make_army(10), make_mixed_army()], ids=["duel", "infantry", "mixed"])
def test_mirror_armies_win_equally_often(army):
    output = run_battles(army, army, 4000)
    assert compute_win_rate(output) == pytest.approx(compute_win_rate(output, Side.DEFENDER), abs=0.05)


@pytest.mark.parametrize("terrain", RULES.terrains)
def test_a_generated_battlefield_favours_neither_side(terrain):
    output = run_battles(make_mixed_army(), make_mixed_army(), 1500, terrain=terrain, features=None, site=12345)
    assert compute_win_rate(output) == pytest.approx(compute_win_rate(output, Side.DEFENDER), abs=0.08)


@pytest.mark.parametrize(
    ("trait", "values"),
    [
        ("men", (160, 200, 220, 260)),
        ("attack", (30, 40, 45, 60)),
        ("armour", (0, 50, 70, 200)),
        ("morale", (0, 6, 8, 10)),
    ],
)
def test_win_rate_increases_with_each_trait(trait, values):
    cavalry = make_army(1, "light_cavalry", 100)
    win_rates = [
        compute_win_rate(run_battles(make_army(4, **{trait: value}) + cavalry, make_army(4) + cavalry, 1500))
        for value in values
    ]
    assert win_rates == sorted(win_rates)
    assert win_rates[-1] > win_rates[0] + 0.2


@pytest.mark.parametrize("stance", ["normal", "aggressive"])
@pytest.mark.parametrize(("attacker_unit_count", "defender_unit_count"), [(1, 10), (3, 10), (100, 10), (1, 50)])
@pytest.mark.parametrize("name", ARMIES)
def test_dividing_an_army_differently_gains_little(name, attacker_unit_count, defender_unit_count, stance):
    attackers, defenders = (
        divide_army(ARMIES[name], count, stance=stance) for count in (attacker_unit_count, defender_unit_count)
    )
    runs = 600 if max(attacker_unit_count, defender_unit_count) > 10 else 2000
    assert 0.25 <= compute_win_rate(run_battles(attackers, defenders, runs)) <= 0.6


@pytest.mark.parametrize(("strong_unit_count", "weak_unit_count"), [(1, 10), (10, 1), (100, 10), (10, 100)])
@pytest.mark.parametrize("name", ARMIES)
def test_a_large_advantage_wins_however_the_men_are_divided(name, strong_unit_count, weak_unit_count):
    men, runs = ARMIES[name], 150 if max(strong_unit_count, weak_unit_count) > 10 else 1500
    larger, smaller = divide_army(men, strong_unit_count, 1.5), divide_army(men, weak_unit_count)
    assert compute_win_rate(run_battles(larger, smaller, runs)) > 0.75
    high_morale, low_morale = divide_army(men, strong_unit_count, morale=9), divide_army(men, weak_unit_count, morale=5)
    assert compute_win_rate(run_battles(high_morale, low_morale, runs)) > 0.75
