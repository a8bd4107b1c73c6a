import numpy as np
import pytest

from realmwar.battles.batch import BattleEndReason, BattleModel, UnitFate
from realmwar.diplomacy.relations import Side
from tests.battles.armies import compute_win_rate, make_army, make_rules, run_battles

DETERMINISTIC_RULES = make_rules(model="strategic", strategic={"luck": 0})
STRATEGIC_RULES = make_rules(model="strategic")


@pytest.mark.parametrize(
    ("defender_men", "winner", "lost"),
    [
        (9410, Side.NEUTRAL, 9410 * 0.08 * 0.941),
        (9390, Side.ATTACKER, 9390 * 0.122),
        (6710, Side.ATTACKER, 6710 * 0.658),
        (6690, Side.ATTACKER, 6690),
    ],
)
def test_the_difference_decides_between_draw_defeat_and_destruction(defender_men, winner, lost):
    output = run_battles(make_army(men=10_000), make_army(men=defender_men), rules=DETERMINISTIC_RULES)
    assert output.results.winner[0] == winner
    assert output.fates.lost[1] == pytest.approx(lost, abs=1)
    assert output.results.decisive[0] == (lost == defender_men) == (output.fates.fate[1] == UnitFate.DESTROYED)


def test_mobility_makes_a_victory_more_decisive_but_does_not_win_it():
    mobile_output = run_battles(make_army(men=10_000, mobility=2), make_army(men=9000), rules=DETERMINISTIC_RULES)
    assert mobile_output.fates.lost[1] == pytest.approx(9000 * 0.4, abs=1)
    assert (
        run_battles(make_army(men=7000, mobility=2), make_army(men=10_000), rules=DETERMINISTIC_RULES).results.winner[0]
        == Side.DEFENDER
    )


def test_two_sides_of_zero_strength_draw():
    output = run_battles(make_army(strength=0), make_army(strength=0), rules=STRATEGIC_RULES)
    assert output.results.ending[0] == BattleEndReason.EVENLY_MATCHED
    assert not output.fates.lost.any()


@pytest.mark.parametrize("advantage", [{"skill": 9}, {"morale": 10}, {"prowess": 1.2}])
def test_skill_morale_and_prowess_affect_the_winner(advantage):
    assert (
        run_battles(make_army(**advantage), make_army(), rules=DETERMINISTIC_RULES).results.winner[0] == Side.ATTACKER
    )


def test_terrain_and_walls_affect_the_winner():
    light_army, heavy_army = make_army(type="light_infantry"), make_army()
    assert run_battles(light_army, heavy_army, rules=DETERMINISTIC_RULES).results.winner[0] == Side.DEFENDER
    assert (
        run_battles(light_army, heavy_army, rules=DETERMINISTIC_RULES, terrain="mountains").results.winner[0]
        == Side.ATTACKER
    )
    assert run_battles(heavy_army, heavy_army, rules=DETERMINISTIC_RULES, walls=2).results.winner[0] == Side.DEFENDER


def test_luck_favours_neither_side():
    output = run_battles(make_army(), make_army(), 4000, STRATEGIC_RULES)
    assert 0.2 < compute_win_rate(output) == pytest.approx(compute_win_rate(output, Side.DEFENDER), abs=0.03)


def test_a_wholly_evasive_side_loses_and_keeps_most_men():
    output = run_battles(make_army(), make_army(men=1000, stance="evasive"), rules=STRATEGIC_RULES)
    assert (output.results.winner[0], output.results.ending[0]) == (Side.ATTACKER, BattleEndReason.EVADED)
    assert output.fates.lost[0] == 0 < output.fates.lost[1] < 100


def test_sea_battles_are_strategic_under_any_ruleset():
    output = run_battles(make_army(type="warships"), make_army(type="warships"), 5, at_sea=True)
    assert np.all(output.results.model == BattleModel.STRATEGIC)
