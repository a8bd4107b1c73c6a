"""Batches that use most rules. Run as a program, this module prints the digest of two varied battles."""

import hashlib
import random

from realmwar.battles.battlefield import build_battlefield
from realmwar.battles.plans.ai import generate_plan
from realmwar.battles.plans.schema import Plan
from realmwar.battles.resolution import resolve_battles
from realmwar.state.units import MAX_MEN, Stance
from tests.battles.armies import RULES, attach_plans, make_army, make_batch, make_mixed_army

LAND_TYPES = [name for name, troop_type in RULES.troop_types.items() if not troop_type.naval]
EVENTS = """
event_trigger
id across
line_crossed a0
line_crossed_y 400

event_result
trigger_id across
command_formation bows
order advance_to
to_x 50
to_y 450
"""


def make_varied_batch(runs):
    allies = make_army(2, "elephants", 30, realm=2, stance="murderous", skill=8) + make_army(
        1, realm=2, stance="evasive"
    )
    allies += make_army(3, "light_infantry", 40, realm=2, attack=33.3)
    batch = make_batch(
        make_mixed_army() + allies,
        make_mixed_army() + make_army(1, men=1500),
        runs,
        terrain="farmland",
        features=None,
        site=7,
    )
    planned_units = [
        {"key": "a0", "x": -60, "y": 280, "facing": 20, "order": "advance", "on_enemy_near": "rush"},
        {"key": "a4", "order": "skirmish"},
        {"key": "a6", "formation": "bows"},
        {"key": "a8", "order": "support", "support_unit": "a0"},
    ]
    defender_plan = generate_plan(
        batch.units.take_rows(batch.units.realm == 1), 1, build_battlefield("farmland", 7, None, RULES), RULES, 3
    )
    return attach_plans(batch, {0: Plan(units=planned_units, events=EVENTS), 1: defender_plan})


def make_random_batch(seed):
    """Return five battles between random armies with extreme values. The defenders follow a generated plan."""
    generator = random.Random(seed)

    def make_random_army(realm):
        return [
            {
                "type": generator.choice(LAND_TYPES),
                "men": generator.choice([1, 2, 50, 300, 10**5, MAX_MEN]),
                "stance": generator.choice(Stance.get_labels()),
                "morale": generator.randint(0, 10),
                "realm": realm + 2 * generator.randint(0, 1),
            }
            | generator.choice(
                [{}, {}, {"damage": 0}, {"damage": 100, "attack": 1000}, {"speed_m": 1000}, {"ranks": 1}]
            )
            for _ in range(generator.choice([1, 2, 5, 20]))
        ]

    batch = make_batch(
        make_random_army(0),
        make_random_army(1),
        5,
        seed,
        generator.choice(list(RULES.terrains)),
        generator.choice([0, 10]),
        features=None,
    )
    return attach_plans(batch, {1: generate_plan(batch.units.take_rows(batch.units.realm == 1), 1, (), RULES, seed)})


def compute_digest(output):
    columns = [*output.results.get_columns().values(), *output.fates.get_columns().values()]
    return hashlib.sha256(b"".join([*(column.tobytes() for column in columns), *output.records])).hexdigest()


if __name__ == "__main__":
    print(compute_digest(resolve_battles(make_varied_batch(2), RULES, record=True)))
