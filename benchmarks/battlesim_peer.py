"""Prints battlesim's unit-rounds a second at its best size of battle. `engine` runs it in its own environment.

The first figure is for `simulate_k`, its call for many runs of one battle. The second is for its compiled loop alone.
Neither keeps frames, so units are counted from as many other runs of the same armies on the same ground.
"""

import statistics
import time

import battlesim
from battlesim.simulation import simulate_battle

RUN_COUNT = 20


def measure_unit_round_rates(units_per_side):
    battle = battlesim.Battle(use_tqdm=False)
    armies = (("B1 battledroid", 0), ("Clone Trooper", 10))
    battle.create_army(
        [battlesim.Composite(name, units_per_side, battlesim.Sampling("normal", centre, 2)) for name, centre in armies]
    )
    rates = []
    for _ in range(7):
        start = time.perf_counter()
        battle.simulate_k(RUN_COUNT)
        middle = time.perf_counter()
        for _ in range(RUN_COUNT):
            simulate_battle(battle.M_.copy(), battle.T_, ret_frames=False)
        end = time.perf_counter()
        rounds = sum((simulate_battle(battle.M_.copy(), battle.T_)["hp"] > 0).sum() for _ in range(RUN_COUNT))
        rates.append((rounds / (middle - start), rounds / (end - middle)))
    return [statistics.median(column) for column in zip(*rates, strict=True)]


if __name__ == "__main__":
    print(*map(max, zip(*map(measure_unit_round_rates, (10, 30, 100, 300)), strict=True)))
