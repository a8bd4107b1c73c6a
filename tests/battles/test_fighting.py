"""Tactical advantage, damage, morale and the end of a battle, one rule at a time."""

import random

import numpy as np
import pytest

from realmwar.battles.batch import BattleEndReason, UnitFate
from realmwar.battles.reports.record import read_replay
from realmwar.battles.resolution import resolve_battles
from realmwar.diplomacy.relations import Side
from tests.battles.armies import (
    RULES,
    compute_win_rate,
    make_army,
    make_batch,
    make_mixed_army,
    make_rules,
    run_battles,
)
from tests.battles.staging import (
    compute_entry_frequency,
    filter_timeline,
    get_unit_series,
    make_attacker,
    make_defender,
    run_recorded_battle,
    simulate_odds,
    simulate_timelines,
)

ONE_MINUTE = {"time_limit_minutes": 1}
LAND_TYPES = [name for name, troop_type in RULES.troop_types.items() if not troop_type.naval]


@pytest.mark.parametrize(("attack", "expected_rate"), [(40, 0.5), (60, 0.68), (140, 1)])
def test_the_advantage_goes_by_attack_and_a_roll_of_0_to_100(attack, expected_rate):
    """The unit with the advantage deals more damage."""
    rules = make_rules(**ONE_MINUTE, field={"line_m": 0, "fortune": 0})
    men_lost = run_battles(make_army(men=10**7, attack=attack), make_army(men=10**7), 6000, rules).fates.lost.reshape(
        -1, 2
    )
    assert (men_lost[:, 1] > men_lost[:, 0]).mean() == pytest.approx(expected_rate, abs=0.02)


def test_the_winner_pushes_the_loser_back_and_depth_pushes_harder():
    def measure_push_distance(**fields):
        run = run_recorded_battle(
            make_attacker(y=-4, **fields), make_defender(y=4, morale=10), battle={"time_limit_minutes": 10}
        )
        return get_unit_series(run, "D", "y")[-1] - 4

    assert 20 < measure_push_distance(attack=100) < measure_push_distance(attack=100, men=400, ranks=16)


@pytest.mark.parametrize("morale", [0, 5, 8, 10])
def test_morale_m_passes_m_checks_in_ten(morale):
    """A charge that deals no damage causes exactly one check."""
    rules = {"time_limit_minutes": 2, "melee": {"damage": 0, "push_m": 0}}
    units = make_attacker(type="heavy_cavalry"), make_defender(morale=morale)
    fates = simulate_odds(*units, runs=4000, battle=rules)["units_by_key"]["D"]["fates"]
    assert fates["stood"] / 4000 == pytest.approx(morale / 10, abs=0.02)
    assert fates["stood"] + fates["shaken"] == 4000


def test_losses_can_rout_a_unit_with_maximum_morale():
    assert (
        simulate_odds(make_attacker(attack=90, morale=10), make_defender(morale=10))["units_by_key"]["D"]["fates"][
            "routed"
        ]
        > 450
    )


def measure_first_minute_loss(attacker_fields=None, defender_fields=None, **file_fields):
    units = (
        make_attacker(y=-8, **{"men": 8000} | (attacker_fields or {})),
        make_defender(y=4, **{"men": 8000} | (defender_fields or {})),
    )
    return simulate_odds(*units, battle=ONE_MINUTE | {"morale": {"surrounded_strain": 0}}, **file_fields)[
        "units_by_key"
    ]["D"]["lost"]


def test_damage_follows_the_line_of_contact_and_not_the_number_of_men():
    baseline_loss = measure_first_minute_loss()
    assert measure_first_minute_loss({"men": 16_000, "ranks": 16}) == pytest.approx(baseline_loss, rel=0.02)
    assert measure_first_minute_loss({"men": 16_000}, {"men": 16_000}) == pytest.approx(2 * baseline_loss, rel=0.02)
    assert baseline_loss < measure_first_minute_loss({"men": 800_000}) < 2.1 * baseline_loss


def test_armour_lessens_damage():
    assert measure_first_minute_loss(None, {"armour": 100}) == pytest.approx(
        measure_first_minute_loss(None, {"armour": 0}) / 2, rel=0.02
    )


def test_rear_attacks_beat_flank_attacks_which_beat_frontal_ones():
    front, flank, rear = (
        simulate_odds(make_attacker(), make_defender(facing=facing), runs=3000)["win_rate"] for facing in (0, 90, 180)
    )
    assert front + 0.02 < flank < rear - 0.05
    assert (
        compute_entry_frequency(
            simulate_timelines(make_attacker(), make_defender(facing=180)), kind="shaken", cause="rear_attack"
        )
        > 0.15
    )


@pytest.mark.parametrize(
    "advantage",
    [{"walls": 3}, {"features": [{"kind": "hill", "y": 160}]}, {"features": [{"kind": "village", "y": 150}]}],
    ids=["walls", "hill", "village"],
)
def test_walls_and_features_favour_the_defender(advantage):
    assert simulate_odds(make_attacker(), make_defender(), **advantage)["win_rate"] < 0.33


def test_skill_and_terrain_affect_the_win_rate():
    assert simulate_odds(make_attacker(leader_skill=10), make_defender())["win_rate"] > 0.62
    light, heavy = make_army(5, "light_infantry"), make_army(5)
    assert (
        compute_win_rate(run_battles(light, heavy, 300, terrain="mountains"))
        > compute_win_rate(run_battles(light, heavy, 300)) + 0.2
    )


def test_steady_deep_infantry_usually_stops_a_charge_and_shaken_infantry_does_not():
    knights = make_attacker(type="heavy_cavalry", men=80, y=-400, morale=10)
    assert compute_entry_frequency(simulate_timelines(knights, make_defender()), kind="broke_through") < 0.35
    # Arrows shake a unit of no morale before the charge arrives, and are too few to rout it.
    archers = make_attacker("B", y=100, x=60, type="archers", men=500, ammunition=1, missile_damage=4, order="hold")
    timelines = simulate_timelines(knights, archers, make_defender(morale=0), battle={"morale": {"most_checks": 1}})
    timelines = [
        timeline for timeline in timelines if compute_entry_frequency([timeline], kind="shaken", unit="D", minute=1)
    ]
    timelines = [
        timeline for timeline in timelines if not compute_entry_frequency([timeline], kind="routed", unit="D", minute=2)
    ]
    assert len(timelines) > 100
    assert compute_entry_frequency(timelines, kind="broke_through") > 0.6


def test_a_charge_that_breaks_through_turns_on_the_rear():
    run = run_recorded_battle(
        make_attacker(type="elephants", attack=200, damage=0.1),
        make_defender(morale=10),
        battle={"melee": {"push_m": 0}},
    )
    minute = filter_timeline(run, "broke_through")[0]["minute"]
    assert get_unit_series(run, "A", "y")[minute] > get_unit_series(run, "D", "y")[minute]
    assert filter_timeline(run, "outflanked", "D")[0]["minute"] == minute + 1


def test_no_charge_breaks_through_a_village():
    units = make_attacker(type="elephants", attack=200), make_defender()
    assert (
        compute_entry_frequency(
            simulate_timelines(*units, runs=50, features=[{"kind": "village", "y": 150}]), kind="broke_through"
        )
        == 0
    )


def test_archers_shoot_within_range_until_their_ammunition_is_gone():
    def measure_loss(y, **file_fields):
        units = make_attacker(y=y, type="archers", order="hold", ammunition=3), make_defender(y=0, men=2000, morale=10)
        return simulate_odds(*units, runs=100, **file_fields)["units_by_key"]["D"]["lost"]

    assert measure_loss(-200) == 0 < measure_loss(-170) < measure_loss(-50)
    assert (
        measure_loss(-50)
        == measure_loss(-50, battle={"time_limit_minutes": 3})
        > measure_loss(-50, battle={"time_limit_minutes": 2})
    )
    assert measure_loss(
        -50, features=[{"kind": "wood", "radius_m": 30}, {"kind": "wood", "radius_m": 200}]
    ) < 0.6 * measure_loss(-50)
    assert measure_loss(-200, features=[{"kind": "hill", "y": -200}]) > 0


def test_light_troops_escape_heavy_ones_but_not_the_other_way_round():
    def measure_escape(evader_type, pursuer_type):
        units = make_attacker(y=-4, type=pursuer_type), make_defender(y=4, type=evader_type, stance="evasive")
        return simulate_odds(*units)["units_by_key"]["D"]["fates"]["withdrew"] / 500, simulate_odds(*units)[
            "defender_loss"
        ]

    (light_escape_rate, light_loss), (_, heavy_loss) = (
        measure_escape("light_infantry", "heavy_infantry"),
        measure_escape("heavy_infantry", "light_cavalry"),
    )
    assert light_escape_rate > 0.9
    assert light_loss < 0.03
    assert heavy_loss > 2 * light_loss


def test_a_wholly_evasive_side_loses_however_strong_and_keeps_the_men_who_escape():
    output = run_battles(make_army(men=10), make_army(5, stance="evasive"), 20)
    assert set(output.results.winner) == {Side.ATTACKER}
    assert set(output.results.ending) == {BattleEndReason.EVADED}
    assert not output.fates.lost.any()
    assert set(output.fates.fate.reshape(20, -1)[:, 1:].ravel()) == {UnitFate.WITHDREW}


@pytest.mark.parametrize("model", ["tactical", "strategic"])
def test_two_wholly_evasive_sides_draw_without_a_fight(model):
    output = run_battles(make_army(stance="evasive"), make_army(5, stance="evasive"), 20, make_rules(model=model))
    assert set(output.results.winner) == {Side.NEUTRAL}
    assert set(output.results.ending) == {BattleEndReason.BOTH_EVADED}
    assert not output.fates.lost.any()


def test_a_rout_spreads_to_nearby_friends_unless_they_are_over_twice_the_size():
    def measure_panic_rate(**friend_fields):
        units = (
            make_attacker(attack=150),
            make_defender(morale=0),
            make_defender("F", **{"x": 70, "morale": 3} | friend_fields),
        )
        return compute_entry_frequency(simulate_timelines(*units), unit="F", cause="friend_broke")

    assert measure_panic_rate() > 0.5
    assert measure_panic_rate(men=450) == measure_panic_rate(x=300) == 0


@pytest.mark.parametrize("cause", ["losses", "pushed_back", "leader_fell", "general_fell", "charge", "losing"])
def test_each_shock_can_break_a_unit(cause):
    units = [
        make_attacker(f"A{index}", x=40 * index, type=kind)
        for index, kind in enumerate(["heavy_infantry"] * 4 + ["light_cavalry"])
    ]
    units += [
        make_defender(f"D{index}", x=40 * index, type="light_infantry", order="seek_enemy", armour=100)
        for index in range(5)
    ]
    assert compute_entry_frequency(simulate_timelines(*units, runs=200), cause=cause) > 0


def test_a_shaken_unit_drops_its_offensive_order():
    run = run_recorded_battle(
        make_attacker(morale=0, y=-300), make_defender(type="archers", ammunition=2, missile_damage=3, y=0)
    )
    minute = filter_timeline(run, "shaken", "A")[0]["minute"]
    assert get_unit_series(run, "A", "order")[minute - 1 : minute + 1] == ["seek_enemy", "defend"]


@pytest.mark.parametrize("army", [make_army(10), make_mixed_army()], ids=["infantry", "mixed"])
def test_most_of_a_losers_losses_come_after_the_rout(army):
    batch = make_batch(army, army, 40)
    output = resolve_battles(batch, make_rules(frame_minutes=1, still_frame_minutes=1), record=True)
    losses_after_rout = total_losses = 0
    for blob, winner in zip(output.records, output.results.winner, strict=True):
        frames, is_loser = read_replay(blob, batch.units.key)["frames"], batch.units.realm == 1 - winner
        men, state = (np.array([frame[name] for frame in frames])[:, is_loser] for name in ("men", "state"))
        losses_after_rout += -np.diff(men, axis=0)[state[:-1] == "routed"].sum()
        total_losses += (men[0] - men[-1]).sum()
    assert losses_after_rout > total_losses / 2


def test_murderous_units_pursue_longer():
    def simulate_pursuit(stance):
        return simulate_odds(
            make_attacker(type="light_cavalry", men=400, stance=stance, order="rush"), make_defender(type="archers")
        )

    aggressive, murderous = simulate_pursuit("aggressive"), simulate_pursuit("murderous")
    assert murderous["defender_loss"] > aggressive["defender_loss"] + 0.02


def test_a_victory_is_decisive_when_the_loser_loses_over_half():
    output = run_battles(make_army(1, "light_cavalry"), make_army(1, "archers"), 200)
    assert 0 < output.results.decisive.sum() < 200
    assert (output.results.decisive == (output.fates.lost.reshape(200, -1)[:, -1] > 100)).all()


def test_armies_that_never_meet_draw_at_the_time_limit():
    run = run_recorded_battle(make_attacker(order="hold"), make_defender())
    assert (run["winner"], run["ending"], run["minutes"]) == (None, "time_limit", RULES.battle.time_limit_minutes)


def test_losses_over_varied_armies_match_the_historical_ranges():
    generator, winner_losses, loser_losses, draw_count = random.Random(5), [], [], 0
    while len(winner_losses) + draw_count < 600:
        sides = [
            [
                {
                    "type": generator.choice(LAND_TYPES),
                    "men": generator.randint(80, 480),
                    "morale": generator.randint(5, 9),
                }
                for _ in range(generator.randint(3, 14))
            ]
            for _ in range(2)
        ]
        men = [sum(unit["men"] for unit in side) for side in sides]
        if max(men) <= 1.5 * min(men):
            output = run_battles(*sides, 4, seed=len(winner_losses), features=None, site=len(winner_losses))
            losses = np.add.reduceat(output.fates.lost.reshape(4, -1), [0, len(sides[0])], axis=1) / men
            for winner, loss in zip(output.results.winner, losses, strict=True):
                draw_count += winner == Side.NEUTRAL
                winner_losses += [loss[winner]] if winner != Side.NEUTRAL else []
                loser_losses += [loss[1 - winner]] if winner != Side.NEUTRAL else []
    assert 0.05 <= np.median(winner_losses) <= 0.17
    assert 0.15 <= np.median(loser_losses) <= 0.37
    assert draw_count <= 0.15 * 600


def test_at_equal_cost_every_troop_type_loses_to_another():
    armies_by_type = {name: make_army(6, name, round(2000 / RULES.troop_types[name].cost)) for name in LAND_TYPES}
    for name, army in armies_by_type.items():
        outputs = (
            run_battles(army, armies_by_type[enemy_name], 2000) for enemy_name in armies_by_type if enemy_name != name
        )
        assert any(compute_win_rate(output, Side.DEFENDER) > compute_win_rate(output) + 0.05 for output in outputs), (
            name
        )
