"""Orders, follow-up orders, the default line and start positions."""

import pytest

from realmwar.battles.plans.schema import Plan
from realmwar.battles.reports.record import read_replay, read_timeline
from realmwar.battles.resolution import resolve_battles
from tests.battles.armies import attach_plans, make_army, make_batch, make_mixed_army, make_rules
from tests.battles.staging import filter_timeline, get_unit_series, make_attacker, make_defender, run_recorded_battle

FRAME_PER_MINUTE_RULES = make_rules(frame_minutes=1, still_frame_minutes=1)
DISTANT_DEFENDER = make_defender(x=5000)


def record_first_battle(batch):
    blob = resolve_battles(batch, FRAME_PER_MINUTE_RULES, record=True).records[0]
    return {"replay": read_replay(blob, batch.units.key), "timeline": read_timeline(blob, batch.units.key)}


def get_approximate_position(run, key, minute):
    return pytest.approx((get_unit_series(run, key, "x")[minute], get_unit_series(run, key, "y")[minute]), abs=2)


@pytest.mark.parametrize(
    ("order", "expected_position"),
    [
        ({"order": "hold"}, (0, 0)),
        ({"order": "advance"}, (0, 120)),
        ({"order": "advance", "facing": -90}, (-120, 0)),
        ({"order": "advance_to", "to_x": -30, "to_y": 40}, (-30, 40)),
        ({"order": "seek_enemy"}, (120, 3)),
        ({"order": "rush"}, (150, 4)),
        ({"order": "withdraw"}, (0, -120)),
        ({"order": "garrison", "to_feature": "gap-1"}, (0, 100)),
        ({"order": "defend"}, (0, 0)),
    ],
    ids=str,
)
def test_position_after_two_minutes_of_each_order(order, expected_position):
    run = run_recorded_battle(make_attacker(y=0, **order), DISTANT_DEFENDER, features=[{"kind": "gap", "y": 100}])
    assert get_approximate_position(run, "A", 2) == expected_position


def test_skirmishers_shoot_and_keep_out_of_reach_while_there_is_room():
    run = run_recorded_battle(
        make_attacker(type="archers", order="skirmish", y=100), make_defender(y=400, order="seek_enemy", armour=1000)
    )
    assert filter_timeline(run, "opened_fire", "A")
    assert get_unit_series(run, "A", "y")[filter_timeline(run, "contact")[0]["minute"]] == pytest.approx(-500, abs=10)


def test_defend_attacks_a_nearby_enemy_and_hold_does_not():
    nearby_attacker = make_attacker(x=100, y=140, order="hold")
    assert filter_timeline(run_recorded_battle(nearby_attacker, make_defender(order="defend")), "contact")
    assert not filter_timeline(run_recorded_battle(nearby_attacker, make_defender(order="hold")), "contact")


def test_a_garrison_has_no_rear_and_gives_no_ground():
    def run_with_order(order):
        return run_recorded_battle(
            make_attacker(attack=90), make_defender(order=order, facing=180), features=[{"kind": "village", "y": 150}]
        )

    garrison_run, hold_run = run_with_order("garrison"), run_with_order("hold")
    assert not filter_timeline(garrison_run, "outflanked", "D")
    assert filter_timeline(hold_run, "outflanked", "D")
    assert get_unit_series(garrison_run, "D", "y")[12] == pytest.approx(150, abs=0.5)
    assert get_unit_series(hold_run, "D", "y")[12] > 151.5


def test_a_supporter_follows_its_friend_and_joins_its_fight():
    run = run_recorded_battle(
        make_attacker(y=-300),
        make_attacker("S", x=200, y=-400, order="support", support_unit="A"),
        make_defender(y=400),
    )
    assert get_unit_series(run, "S", "y")[8] < get_unit_series(run, "A", "y")[8]
    assert get_unit_series(run, "S", "x")[8] < 100
    assert get_unit_series(run, "A", "fighting").index(True) < get_unit_series(run, "S", "fighting").index(True)


@pytest.mark.parametrize(
    ("attacker_fields", "defender_fields", "minute"),
    [
        ({"order": "advance_to", "to_x": 0, "to_y": -30, "on_arrival": "withdraw"}, {}, 3),
        ({"on_contact": "withdraw"}, {}, 5),
        ({"on_fire": "withdraw"}, {"type": "archers"}, 2),
        ({"on_enemy_near": "withdraw", "near_m": 120}, {}, 3),
    ],
    ids=["arrival", "contact", "fire", "enemy_near"],
)
def test_a_follow_up_order_is_given_when_its_event_occurs(attacker_fields, defender_fields, minute):
    order_entries = filter_timeline(
        run_recorded_battle(make_attacker(**attacker_fields), make_defender(**defender_fields)), "order", "A"
    )
    assert [(entry["minute"], entry["order"]) for entry in order_entries] == [(minute, "withdraw")]


def test_a_follow_up_for_victory_comes_after_the_rout():
    run = run_recorded_battle(
        make_attacker(attack=150, morale=10, on_victory="hold"),
        make_defender(morale=0),
        make_defender("E", x=900, men=400),
    )
    assert filter_timeline(run, "order", "A")[0]["minute"] == filter_timeline(run, "routed", "D")[0]["minute"] + 1


def test_a_formation_starts_side_by_side_and_keeps_its_shape_and_pace():
    units = [{"key": key, "side": "attacker", "men": 240, "formation": "wing"} for key in "LR"]
    units[1]["speed_m"] = 200
    advance_to_run = run_recorded_battle(
        *units,
        DISTANT_DEFENDER,
        formations=[{"key": "wing", "x": 100, "y": -90, "order": "advance_to", "to_x": 0, "to_y": 0}],
    )
    assert (get_approximate_position(advance_to_run, "L", 0), get_approximate_position(advance_to_run, "R", 0)) == (
        (84, -90),
        (116, -90),
    )
    assert (get_approximate_position(advance_to_run, "L", 5), get_approximate_position(advance_to_run, "R", 5)) == (
        (-16, 0),
        (16, 0),
    )
    advance_run = run_recorded_battle(
        *units, DISTANT_DEFENDER, formations=[{"key": "wing", "y": -90, "order": "advance"}]
    )
    assert (
        get_unit_series(advance_run, "L", "y")[3]
        == get_unit_series(advance_run, "R", "y")[3]
        == pytest.approx(90, abs=1)
    )


@pytest.mark.parametrize(
    ("stance", "attacker_order", "defender_order"),
    [
        ("evasive", "withdraw", "withdraw"),
        ("defensive", "advance", "hold"),
        ("normal", "advance", "advance"),
        ("aggressive", "rush", "rush"),
        ("murderous", "rush", "rush"),
    ],
)
def test_without_a_plan_stance_picks_the_order(stance, attacker_order, defender_order):
    assert record_first_battle(make_batch(make_army(stance=stance), make_army(stance=stance)))["replay"]["frames"][0][
        "order"
    ] == [
        attacker_order,
        defender_order,
    ]


def test_the_default_line_has_cavalry_on_the_wings_and_archers_behind():
    run = record_first_battle(make_batch(make_mixed_army(), make_mixed_army()))
    x, y = ({key: get_unit_series(run, key, axis)[0] for key in (f"a{index}" for index in range(10))} for axis in "xy")
    assert {min(x, key=x.get), max(x, key=x.get)} == {"a8", "a9"}
    assert set(sorted(y, key=y.get)[:2]) == {"a6", "a7"}


def test_plan_coordinates_are_relative_to_the_sides_own_edge():
    def make_plan(key):
        return Plan(units=[{"key": key, "x": 50, "y": 100, "order": "advance_to", "to_x": 50, "to_y": 200}])

    run = record_first_battle(
        attach_plans(make_batch(make_army(), make_army()), {0: make_plan("a0"), 1: make_plan("d0")})
    )
    assert (get_approximate_position(run, "a0", 0), get_approximate_position(run, "d0", 0)) == ((50, -400), (-50, 400))
    assert (get_approximate_position(run, "a0", 3), get_approximate_position(run, "d0", 3)) == ((50, -300), (-50, 300))


def test_a_plan_places_units_in_their_own_sector_of_an_allied_line():
    batch = make_batch(make_army(1) + make_army(1, realm=2) + make_army(8, realm=4), make_army(10))
    run = record_first_battle(attach_plans(batch, {0: Plan(units=[{"key": "a0", "x": 0, "y": 250}])}))
    ally_xs = [get_unit_series(run, f"a{index}", "x")[0] for index in range(2, 10)]
    assert not min(ally_xs) <= get_unit_series(run, "a0", "x")[0] <= max(ally_xs)


def test_a_plan_cannot_start_units_outside_their_zone_or_command_others():
    invalid_plan = Plan(units=[{"key": "a0", "x": 90_000, "y": 900}, {"key": "d0", "order": "withdraw"}])
    run = record_first_battle(attach_plans(make_batch(make_army(), make_army()), {0: invalid_plan}))
    assert get_unit_series(run, "a0", "y")[0] == pytest.approx(-200, abs=1)
    assert get_unit_series(run, "a0", "x")[0] < 450
    assert get_unit_series(run, "d0", "order")[0] == "advance"


def test_an_evasive_unit_withdraws_whatever_the_plan_says():
    plan = Plan(units=[{"key": "a0", "order": "rush", "on_enemy_near": "rush", "near_m": 2000}])
    run = record_first_battle(
        attach_plans(make_batch(make_army(stance="evasive") + make_army(), make_army()), {0: plan})
    )
    assert set(get_unit_series(run, "a0", "order")) == {"withdraw"}


def test_an_absent_unit_counts_as_destroyed_and_an_absent_feature_is_ignored():
    events = [
        {"id": "lost", "unit_destroyed": "gone"},
        {"trigger_id": "lost", "command_unit": "a0", "order": "hold"},
        {"trigger_id": "lost", "command_unit": "gone", "order": "rush"},
    ]
    units = [{"key": "a0", "feature": "moat", "order": "garrison", "to_feature": "moat"}, {"key": "gone", "x": 5}]
    run = record_first_battle(attach_plans(make_batch(make_army(), make_army()), {0: Plan(units=units, events=events)}))
    assert get_unit_series(run, "a0", "order")[:2] == ["advance", "hold"]
    assert [(entry["unit"], entry["plan_event"]) for entry in filter_timeline(run, "plan_event")] == [("a0", "lost")]


def test_a_holding_line_advances_together_once_any_of_it_is_approached():
    run = record_first_battle(make_batch(make_army(men=100), make_army(12, stance="defensive")))
    orders = [get_unit_series(run, f"d{index}", "order") for index in range(12)]
    engage_minute = min(unit_orders.index("seek_enemy") for unit_orders in orders if "seek_enemy" in unit_orders)
    assert {unit_orders[engage_minute - 1] for unit_orders in orders} == {"hold"}
    assert "hold" not in {unit_orders[engage_minute + 1] for unit_orders in orders}
