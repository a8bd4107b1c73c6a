"""Turns of worlds with other shapes than the usual benchmark's."""

from benchmarks.turn import make_turn_result, time_first_turn
from benchmarks.worlds import make_war_world
from tests.support.installation import Installation
from tests.support.random_worlds import generate_random_world_file


def make_dominant_realm_world():
    world = make_war_world()
    for index, unit in enumerate(world["units"]):
        unit["realm"] = "realm-0" if index % 20 < 10 else f"realm-{1 + index // 20 % 19}"
    return world


def run_benchmark(output_directory):
    worlds = {
        "100,000 units at peace": make_war_world() | {"relations": []},
        "100,000 units, half of them one realm's": make_dominant_realm_world(),
        "100,000 units of 20 realms, with random relations, stances and places": generate_random_world_file(
            1, 20, 5000, 100_000
        ),
        "200 realms with random relations and 2,000 units in one region": generate_random_world_file(1, 200, 1, 2000),
        "One battle of 10,000 v 10,000 units": make_war_world(battles=1, per_side=10_000),
    }
    for index, (label, world) in enumerate(worlds.items()):
        yield make_turn_result(label, time_first_turn(Installation(output_directory / str(index)), world, games=1))
