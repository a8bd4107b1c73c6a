"""Seeded random world files with varied relations, stances, terrain and troop types."""

import itertools
import random

RELATIONS = ["hatred", "war", "war", "neutral", "peace", "alliance", "federation"]
STANCES = ["evasive", "defensive", "normal", "normal", "aggressive", "murderous"]
TROOP_TYPE_KEYS = [
    "heavy_infantry",
    "light_infantry",
    "archers",
    "light_cavalry",
    "heavy_cavalry",
    "elephants",
    "warships",
]


def generate_random_world_file(seed=1, realms=6, regions=12, units=120, **fields):
    rng = random.Random(seed)
    realm_keys = [f"realm-{index}" for index in range(realms)]
    return {
        "realms": [{"key": key} for key in realm_keys],
        "relations": [
            {"between": list(pair), "relation": rng.choice(RELATIONS)} for pair in itertools.combinations(realm_keys, 2)
        ],
        "regions": [
            {
                "key": f"region-{index}",
                "owner": rng.choice([None, *realm_keys]),
                "terrain": rng.choice(["plains", "hills"]),
            }
            for index in range(regions)
        ],
        "units": [
            {
                "key": f"unit-{index}",
                "realm": rng.choice(realm_keys),
                "region": f"region-{rng.randrange(regions)}",
                "type": rng.choice(TROOP_TYPE_KEYS),
                "men": rng.choice([0, 1, 100, 200, 200, 200, 400]),
                "stance": rng.choice(STANCES),
            }
            for index in range(units)
        ],
    } | fields


def shuffle_world_file(world_file, seed):
    """Return a copy of `world_file` with each top-level list in random order."""
    rng = random.Random(seed)
    return {
        name: rng.sample(value, len(value)) if isinstance(value, list) else value for name, value in world_file.items()
    }
