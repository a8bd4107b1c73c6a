from collections import Counter

import numpy as np
import pytest

from realmwar.analysis.simulations import simulate_odds, simulate_turn
from realmwar.core.serialization import deserialize_value, serialize_value
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.resolution import complete_turn, compute_turn, prepare_battles, resolve_region_batch
from realmwar.turns.world import TurnOrders, World
from tests.support.random_worlds import generate_random_world_file, shuffle_world_file
from tests.support.worlds import make_unit, make_world, parse_world_file


def compute_first_turn_digest(world, secret=b"secret"):
    return compute_turn_digest(compute_turn(world, TurnOrders(), secret, 1))


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_rows_give_the_same_digest(seed):
    world_file = generate_random_world_file(seed)
    digest = compute_first_turn_digest(parse_world_file(world_file))
    assert digest == compute_first_turn_digest(parse_world_file(shuffle_world_file(world_file, seed)))
    assert digest != compute_first_turn_digest(parse_world_file(world_file), b"other")


@pytest.mark.parametrize("batch_count", [2, 5, 40])
def test_batches_and_threads_give_the_same_digest(batch_count):
    world = parse_world_file(generate_random_world_file())
    pre_battle_state = prepare_battles(world, TurnOrders(), b"secret", 1)
    batch_results = [
        resolve_region_batch(pre_battle_state, batch_index, batch_count, threads=3)
        for batch_index in reversed(range(batch_count))
    ]
    assert compute_turn_digest(complete_turn(pre_battle_state, batch_results)) == compute_first_turn_digest(world)


@pytest.mark.parametrize(
    "unit_overrides", [{"men": 7}, {"morale": 1}, {"stance": "evasive"}, {"attack": 41}, {"key": "z"}]
)
def test_digest_covers_units_outside_battles(unit_overrides):
    assert compute_first_turn_digest(make_world([make_unit("a")])) != compute_first_turn_digest(
        make_world([make_unit("a") | unit_overrides])
    )


def test_serialized_world_round_trips():
    world = parse_world_file(generate_random_world_file())
    assert compute_first_turn_digest(deserialize_value(World, serialize_value(world))) == compute_first_turn_digest(
        world
    )


@pytest.mark.parametrize("seed", range(3))
def test_initial_men_equal_final_men_plus_losses(seed):
    world_file = generate_random_world_file(seed)
    result, losses_by_unit = simulate_turn(parse_world_file(world_file), b"secret"), Counter()
    for report in result["battles"]:
        losses_by_unit.update({unit["key"]: unit["lost"] for unit in report["units"]})
    assert losses_by_unit.total() > 0
    for initial_unit, final_unit in zip(world_file["units"], result["units"], strict=True):
        assert initial_unit["men"] - final_unit["men"] == final_unit["lost"] == losses_by_unit[initial_unit["key"]]
        assert final_unit["men"] >= 0


def test_no_unit_is_in_two_battles_of_one_wave():
    reports = simulate_turn(parse_world_file(generate_random_world_file(units=400)), b"secret")["battles"]
    assert max(report["wave"] for report in reports) > 1
    assert max(Counter((report["wave"], unit["key"]) for report in reports for unit in report["units"]).values()) == 1


def test_defeat_sets_must_retreat_and_costs_morale_until_turns_without_battle():
    world = make_world(
        [make_unit("a", 1000), make_unit("b", 400, "evasive", morale=6)],
        {"a b": "war"},
        {"battle": {"model": "strategic"}},
    )
    next_world = compute_turn(world, TurnOrders(), b"", 1).world
    assert (next_world.units.must_retreat.tolist(), next_world.units.morale.tolist()) == ([False, True], [8, 5])
    assert np.array_equal(next_world.units.region, world.units.region)
    world, morale_by_turn = make_world([make_unit("b", morale=5, must_retreat=True), make_unit("b", morale=10)]), []
    for turn in range(4):
        world = compute_turn(world, TurnOrders(), b"", turn).world
        morale_by_turn.append(world.units.morale.tolist())
    assert morale_by_turn == [[6, 10], [7, 10], [8, 10], [8, 10]]
    assert not world.units.must_retreat.any()


def test_first_odds_run_equals_the_turns_battle():
    world = make_world(
        [make_unit("a", 310), make_unit("a", 90, type="light_cavalry"), make_unit("b", 420)], {"a b": "war"}
    )
    for secret in (b"a", b"b", b"c"):
        [odds], [report] = simulate_odds(world, secret, 1)["confrontations"], simulate_turn(world, secret)["battles"]
        for side, totals in report["sides"].items():
            assert odds[f"{side}_loss"] == totals["lost"] / totals["men"]
            assert odds[f"{side}_wins"] == (report["winner"] == side)


def test_mirror_matches_are_even_whichever_realm_comes_first():
    region_units = [
        make_unit(realm, type=troop_type)
        for realm in "ab"
        for troop_type in ("heavy_infantry", "archers", "light_cavalry")
    ]
    units = [unit | {"region": f"r{number}"} for number in range(600) for unit in region_units]
    reports = simulate_turn(make_world(units, {"a b": "war"}), b"secret")["battles"]
    win_counts = Counter(report[f"{report['winner']}s"][0] for report in reports if report["winner"] != "draw")
    assert win_counts.total() > 400
    assert abs(win_counts["a"] - win_counts["b"]) < 4 * win_counts.total() ** 0.5


def test_walls_protect_the_owners_side_when_it_defends():
    def simulate_defender_walls(owner):
        regions = [{"key": "ford", "owner": owner, "walls": 3}]
        world = make_world([make_unit("a", 300), make_unit("b", stance="defensive")], {"a b": "war"}, regions=regions)
        return simulate_turn(world, b"")["battles"][0]["walls"]

    assert [simulate_defender_walls("b"), simulate_defender_walls("a"), simulate_defender_walls(None)] == [3, 0, 0]


def test_an_empty_world_resolves():
    world = parse_world_file({})
    assert simulate_turn(world, b"")["battles"] == simulate_odds(world, b"", 10)["confrontations"] == []
