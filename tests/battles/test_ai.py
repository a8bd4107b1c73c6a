"""The battlefield AI: generated battlefields, key points, tasks and generated plans."""

from collections import Counter

import numpy as np
import pytest

from realmwar.battles.battlefield import Feature, build_battlefield
from realmwar.battles.plans.ai import ArmyOrder, choose_task, generate_plan
from realmwar.battles.plans.computer_plans import add_computer_plans
from realmwar.battles.plans.key_points import RESERVE_INDEX, KeyPoint, assign_key_points, rank_key_points
from realmwar.battles.plans.schema import MAX_PLAN_UNITS, Plan
from realmwar.battles.resolution import resolve_battles
from realmwar.diplomacy.relations import Side
from tests.battles.armies import RULES, attach_plans, compute_win_rate, make_army, make_batch, make_mixed_army

AI_RULES = RULES.battle.ai
FEATURES = (
    Feature(key="village", kind="village", y=120),
    Feature(key="cross", kind="crossroads", x=90, y=170),
    Feature(key="knoll", kind="hill", x=-130, y=150),
    Feature(key="copse", kind="wood", x=220, y=100),
    Feature(key="theirs", kind="village", y=-200),
)


def generate_defender_plan(army, seed=0, features=FEATURES, order=None):
    units = make_batch(make_army(), army).units
    return generate_plan(units.take_rows(units.realm == 1), Side.DEFENDER, features, RULES, seed, order)


def test_generated_battlefield_is_deterministic_and_depends_on_terrain():
    forest = build_battlefield("forest", 1, None, RULES)
    assert forest == build_battlefield("forest", 1, None, RULES) != build_battlefield("forest", 2, None, RULES)
    assert Counter(feature.kind for feature in forest) == {"wood": 4, "crossroads": 2, "gap": 2}
    assert len({feature.key for feature in forest}) == 8
    assert build_battlefield("forest", 1, (), RULES) == []


def test_named_features_rank_first_and_open_ground_pads_to_five_key_points():
    def get_ranked_features(battlefield, **order_fields):
        return [
            point.feature
            for point in rank_key_points(battlefield, Side.DEFENDER, ArmyOrder(**order_fields), 50, RULES.battle)
        ]

    assert get_ranked_features(FEATURES) == ["village", "knoll", "cross", "copse", None]
    assert get_ranked_features(FEATURES, features=["copse", "nowhere", "theirs"])[:3] == ["copse", "theirs", "village"]
    assert "theirs" in get_ranked_features(FEATURES, order="attack")
    assert get_ranked_features(()) == [None] * 5


def test_each_roll_selects_the_key_point_in_the_table():
    expected_points = [0] * 30 + [1] * 30 + [2] * 10 + [3] * 10 + [4] * 10 + [RESERVE_INDEX] * 90
    assert [assign_key_points([roll], AI_RULES)[0] for roll in range(1, 181)] == expected_points


@pytest.mark.parametrize(
    ("rolls", "expected_points"),
    [
        ([31, 35, 59 + 60], [1, 2, RESERVE_INDEX]),
        ([85, 85, 85, 95, 95], [4, 0, 1, RESERVE_INDEX, RESERVE_INDEX]),
        ([1, 1, 1, 1, 1, 65, 1], [0, 1, 2, 3, 4, 2, 0]),
    ],
)
def test_a_taken_point_passes_to_the_next_unused_one_until_all_are_used(rolls, expected_points):
    assert assign_key_points(rolls, AI_RULES) == expected_points


@pytest.mark.parametrize(
    ("type_name", "expected_rate"), [("heavy_infantry", 0.1), ("light_cavalry", 0.7), ("heavy_cavalry", 0.9)]
)
def test_cavalry_is_mostly_held_in_reserve(type_name, expected_rate):
    units = make_batch(make_army(), make_army(1, type_name)).units.take_rows(slice(1, 2))
    plans = (generate_plan(units, Side.DEFENDER, (), RULES, seed) for seed in range(400))
    assert sum(plan.units[0].formation == "reserve" for plan in plans) / 400 == pytest.approx(expected_rate, abs=0.06)


def test_task_depends_on_key_point_kind_position_arm_and_aim():
    def measure_task_rate(task, arm="infantry", kind="village", y=300, aim="defend"):
        point = KeyPoint("it", kind, 0, y)
        return sum(choose_task(arm, point, aim, roll / 200, RULES.battle) == task for roll in range(200)) / 200

    assert (
        measure_task_rate("garrison")
        > 0.6
        > measure_task_rate("garrison", y=700)
        > measure_task_rate("garrison", arm="cavalry")
    )
    assert measure_task_rate("defend", kind="hill") > 0.8
    assert measure_task_rate("support", arm="cavalry", kind="open") > 0.8
    assert measure_task_rate("advance", aim="attack") > 0.8


def test_generated_plan_is_valid_with_a_reserve_in_column_and_stacked_formations():
    army = (
        make_army(10) + make_army(1, "heavy_cavalry") + make_army(1, "light_cavalry") + make_army(1, stance="evasive")
    )
    plans = [generate_defender_plan(army, seed) for seed in range(30)]
    for plan in plans:
        assert Plan.model_validate_json(plan.model_dump_json(exclude_defaults=True)).model_dump() == plan.model_dump()
        assert sorted(unit.key for unit in plan.units) == sorted(f"d{index}" for index in range(12))
    reserves = [(plan, formation) for plan in plans for formation in plan.formations if formation.key == "reserve"]
    assert {(formation.x, formation.y, formation.column) for _, formation in reserves} == {
        (0, AI_RULES.reserve_m, True)
    }
    assert all(any(result.formation == "reserve" for result in plan.parsed_events.results) for plan, _ in reserves)
    assert any(
        formation.feature and formation.y == -RULES.battle.orders.engage_m
        for plan in plans
        for formation in plan.formations
    )


def test_the_ai_plans_for_no_units_and_for_more_than_a_plan_holds():
    assert not generate_defender_plan(make_army(stance="evasive")).units
    assert len(generate_defender_plan(make_army(MAX_PLAN_UNITS + 50) + make_army(1, men=10**9)).units) == MAX_PLAN_UNITS


def test_ai_defence_of_features_beats_the_default_line():
    ai_win_rate = default_win_rate = 0
    for seed in range(40):
        batch = make_batch(make_mixed_army(), make_mixed_army(), 25, seed, features=FEATURES[:4])
        default_win_rate += compute_win_rate(resolve_battles(batch, RULES, record=False), Side.DEFENDER) / 40
        ai_batch = attach_plans(batch, {1: generate_defender_plan(make_mixed_army(), seed, FEATURES[:4])})
        ai_win_rate += compute_win_rate(resolve_battles(ai_batch, RULES, record=False), Side.DEFENDER) / 40
    assert ai_win_rate > default_win_rate + 0.08


def test_ai_plans_for_computer_defenders_with_a_strong_point_and_no_plan():
    def get_ai_led_realms(computer_realms, features=FEATURES, plans=None):
        batch = attach_plans(
            make_batch(
                make_army(5), make_army(5) + make_army(5, realm=3) + make_army(1, realm=5), 2, features=features
            ),
            plans or {},
        )
        ai_batch = add_computer_plans(batch, np.isin(np.arange(6), computer_realms), RULES)
        realm_plans = zip(ai_batch.units.realm[ai_batch.fighters.unit], ai_batch.fighters.plan, strict=True)
        return {realm for realm, plan in realm_plans if plan >= len(batch.plans)}, len(ai_batch.plans)

    assert get_ai_led_realms([0, 1, 3, 5]) == ({1, 3}, 4)
    assert get_ai_led_realms([3]) == ({3}, 2)
    assert get_ai_led_realms([1, 3], plans={1: Plan()}) == ({3}, 3)
    assert get_ai_led_realms([1, 3], features=FEATURES[1:]) == (set(), 0)


def test_on_open_plains_the_ai_keeps_its_formations_together_in_one_line():
    plan = generate_defender_plan(
        make_army(2, men=800) + make_army(1, men=160), 1, build_battlefield("plains", 5, None, RULES)
    )
    positions = sorted((formation.x, formation.y) for formation in plan.formations if formation.key != "reserve")
    assert {y for _, y in positions} == {300}
    assert 0 < positions[-1][0] - positions[0][0] <= 105 / 2 + 105 + 21 / 2
