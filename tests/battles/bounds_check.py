"""The subprocess of test_kernel_bounds.py: `python -m tests.battles.bounds_check CACHE_DIRECTORY`."""

import json
import sys

from realmwar.battles.kernel_cache import configure_kernel_cache
from realmwar.battles.plans.ai import generate_plan
from realmwar.battles.resolution import resolve_battles
from realmwar.battles.tactical import runner
from realmwar.battles.tactical.inputs import build_kernel_input
from tests.battles.armies import RULES, attach_plans, make_army, make_batch, make_mixed_army, make_rules
from tests.battles.digests import compute_digest, make_random_batch, make_varied_batch


def iter_cases():
    """Yield pairs of a batch and its rules."""
    yield make_varied_batch(40), RULES  # Plans, follow-up orders, events and features.
    yield make_varied_batch(20), make_rules(most_units=4)  # Merging.
    yield make_varied_batch(10), make_rules(frame_minutes=1, still_frame_minutes=1, time_limit_minutes=9)
    yield make_batch(make_army(men=1), make_army(men=1), 20), RULES
    yield make_batch(make_army(stance="evasive"), make_mixed_army(), 5), RULES
    # Walls, rosters too long to search whole, and volleys that spread over several units.
    attackers = make_mixed_army(stance="murderous") * 6 + make_army(2, "archers", 3000)
    batch = make_batch(attackers, make_mixed_army() * 5, 10, walls=2, terrain="forest", features=None)
    yield batch, RULES
    defender_plan = generate_plan(batch.units.take_rows(batch.units.realm == 1), 1, (), RULES, 1)
    yield attach_plans(batch, {1: defender_plan}), RULES
    for seed in range(40):
        yield make_random_batch(seed), RULES


def compute_case_digests():
    return [
        compute_digest(resolve_battles(batch, rules, record=record))
        for batch, rules in iter_cases()
        for record in (True, False)
    ]


def run_with_invalid_index():
    """Return the name of the error that a `troop_index` one past the end of its table causes, or None."""
    kernel_input = build_kernel_input(make_batch(make_army(), make_army()), RULES)
    kernel_input.units.troop_index[0] = len(kernel_input.troop_stats)
    try:
        runner.run_kernel(kernel_input, slice(0, 1), runner.allocate_record_buffers(0, 0))
    except IndexError as error:
        return type(error).__name__
    return None


if __name__ == "__main__":
    configure_kernel_cache(sys.argv[1])
    print(json.dumps({"digests": compute_case_digests(), "invalid_index_error": run_with_invalid_index()}))
