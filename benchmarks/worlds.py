"""Worlds to time."""

import random

MIXED_TROOP_TYPES = ["heavy_infantry"] * 5 + ["light_infantry", "archers", "archers", "light_cavalry", "heavy_cavalry"]


def make_war_world(battles=5000, realms=20, per_side=10, men=200, seed=1):
    """In every region, two mixed armies of realms that are at war."""
    rng = random.Random(seed)
    keys = [f"realm-{index}" for index in range(realms)]
    units = [
        {"realm": realm, "region": f"region-{region}", "type": rng.choice(MIXED_TROOP_TYPES), "men": men}
        for region in range(battles)
        for realm in rng.sample(keys, 2)
        for _ in range(per_side)
    ]
    return {
        "realms": [{"key": key} for key in keys],
        "relations": [
            {"between": [first, second], "relation": "war"} for first in keys for second in keys if first < second
        ],
        "regions": [{"key": f"region-{region}"} for region in range(battles)],
        "units": [{"key": f"unit-{index}"} | unit for index, unit in enumerate(units)],
    }
