"""A full campaign turn at scale through the `turn` command, and long computer-run games of the shipped campaign."""

import random
import time
from collections import defaultdict

from benchmarks.results import BenchmarkResult
from benchmarks.turn import make_turn_result, time_first_turn
from realmwar.formats.shipped import MEDITERRANEAN_PATH
from realmwar.formats.world_files.generator import generate_world_file
from realmwar.formats.world_files.reader import read_world
from tests.campaign.simulation import simulate_campaign
from tests.support.installation import Installation

WORLD_LABEL = "500 realms, 10,000 regions, 100,000 units"
SEED_COUNT, TURN_COUNT = 10, 200


def make_marching_world(realms=500, regions=10_000, units=100_000, seed=1):
    """Players run the realms, and all neighbours are at war. A third of the units have just been sent on marches."""
    world, rng = generate_world_file(realms, regions, units, seed, players=realms), random.Random(seed)
    owner_by_region = {region["key"]: region["owner"] for region in world["regions"]}
    borders = {frozenset((owner_by_region[route["from"]], owner_by_region[route["to"]])) for route in world["routes"]}
    world["relations"] = [
        {"between": pair, "relation": "war"} for pair in sorted(map(sorted, borders)) if len(pair) > 1
    ]
    units_by_region = defaultdict(list)
    for unit in world["units"]:
        units_by_region[unit["region"]] += [unit] * (unit["type"] != "warships")
    key_by_position = {(region["x"], region["y"]): region["key"] for region in world["regions"]}
    world["commanders"], marching = [], 0
    for region in rng.sample(world["regions"], regions):
        destination = key_by_position.get(tuple(region[axis] + 50 * rng.randint(-3, 3) for axis in "xy"))
        if marching < units / 3 and destination not in (None, region["key"]):
            key = f"commander-{len(world['commanders'])}"
            world["commanders"].append(
                {"key": key, "realm": region["owner"], "region": region["key"], "destination": destination, "risk": 3}
            )
            marching += len(units_by_region[region["key"]])
            for unit in units_by_region[region["key"]]:
                unit["commander"] = key
    return world


def run_benchmark(output_directory):
    marching = time_first_turn(Installation(output_directory / "players"), make_marching_world())
    yield make_turn_result(f"{WORLD_LABEL}, a third of them marching, SQLite", marching, 12)
    computer_seconds = time_first_turn(
        Installation(output_directory / "computers"), generate_world_file(500, 10_000, 100_000, seed=1)
    )
    yield make_turn_result(f"{WORLD_LABEL}, all realms computer-run, SQLite", computer_seconds, 12)
    start = time.perf_counter()
    histories = [simulate_campaign(read_world(MEDITERRANEAN_PATH), seed, TURN_COUNT) for seed in range(SEED_COUNT)]
    seconds = (time.perf_counter() - start) / SEED_COUNT / TURN_COUNT
    for seed, history in enumerate(histories):
        yield BenchmarkResult(
            f"The Mediterranean, {TURN_COUNT} turns, seed {seed}", str(history), "alive", history.is_alive()
        )
    yield BenchmarkResult("The Mediterranean, resolving one turn", f"{seconds * 1000:.0f} ms")
