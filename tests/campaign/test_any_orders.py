"""Fuzz test: for random worlds and orders, turns resolve, reports reconcile and row order has no effect.

The environment variable CAMPAIGN_SEEDS sets the number of seeds.
"""

import os
import random

import pytest

from realmwar.campaign.ruleset import SYSTEM_NAMES
from realmwar.diplomacy.relations import Relation
from realmwar.state.units import Stance
from realmwar.turns.digest import compute_turn_digest
from tests.campaign.scenarios import play_turn
from tests.support.worlds import parse_world_file

REALM_KEYS, REGION_KEYS = "abcd", [f"r{index}" for index in range(6)]
TROOP_TYPES = ["heavy_infantry", "light_cavalry", "engines", "warships", "warships"]
FALLBACKS = ["retreat", "defend", "manoeuvre"]


def make_random_world_file(rng):
    """Return a random world file with only six regions, so that the campaign systems interact often."""

    def make_region(key):
        state = {
            "siege_turns": rng.choice([0, 0, 2]),
            "loyalty": rng.choice([0, 100]),
            "tribal": rng.random() < 0.2,
        }
        return {"key": key, "owner": rng.choice([*REALM_KEYS, None]), "revenue": rng.choice([0, 600])} | state

    def make_located_entry(key):
        return {"key": key, "realm": rng.choice(REALM_KEYS), "region": rng.choice(REGION_KEYS)}

    def list_pairs(keys):
        return [(first_key, second_key) for first_key in keys for second_key in keys if first_key < second_key]

    campaign_rules = {system: {"enabled": rng.random() < 0.8} for system in SYSTEM_NAMES}
    campaign_rules["commanders"] |= {"rebellion_chance": 0.3, "illness_chance": 0.1, "plot_chance": 0.1}
    campaign_rules["economy"] |= {"revolt_chance": 0.3}
    return {
        "rules": {"battle": {"model": "strategic"}, "campaign": campaign_rules},
        "realms": [
            {"key": key, "computer": rng.random() < 0.3, "treasury": rng.choice([0, 9000, None])} for key in REALM_KEYS
        ],
        "relations": [
            {"between": pair, "relation": rng.choice([*Relation.get_labels(), "war"])}
            for pair in list_pairs(REALM_KEYS)
        ],
        "regions": [make_region(key) for key in REGION_KEYS],
        "routes": [
            {
                "from": first_key,
                "to": second_key,
                "kind": kind,
                "points": rng.choice([1, 4, 4, 15]),
                "attrition": rng.randint(1, 3),
            }
            for first_key, second_key in list_pairs(REGION_KEYS)
            for kind in ("land", "sea")
            if rng.random() < 0.35
        ],
        "units": [
            make_located_entry(f"u{index}")
            | {"type": rng.choice(TROOP_TYPES), "men": rng.choice([0, 1, 300, 300, 5000, 10**9])}
            | {"stance": rng.choice([*Stance.get_labels(), "normal", "normal"])}
            for index in range(30)
        ],
        "commanders": [make_located_entry(f"c{index}") | {"loyalty": rng.randint(0, 10)} for index in range(12)],
    }


def make_random_sheet(rng):
    def sample_keys(prefix, key_count, max_count):
        return [f"{prefix}{index}" for index in rng.sample(range(key_count), rng.randint(0, max_count))]

    return {
        "march": [
            {"commander": key, "destination": rng.choice([*REGION_KEYS, "gone", None]), "path": sample_keys("r", 6, 2)}
            | {"units": rng.choice([None, sample_keys("u", 30, 25)])}
            | {"takes_over": rng.choice([None, f"c{rng.randrange(13)}"])}
            for key in sample_keys("c", 13, 12)
        ],
        "combat": [
            {"commander": key, "risk": rng.randint(1, 3), "fallback": rng.choice(FALLBACKS)}
            for key in sample_keys("c", 13, 6)
        ],
        "recruit": [
            {"region": key, "type": rng.choice(TROOP_TYPES), "men": rng.choice([0, 900])}
            for key in sample_keys("r", 7, 3)
        ],
        "spy": [
            {"region": key, "task": rng.choice(["bribe", "assassinate", "disband"])} for key in sample_keys("r", 7, 3)
        ],
        "appoint": [{"region": key} for key in sample_keys("r", 7, 2)],
        "rank": [{"commander": key, "seniority": rng.randint(0, 3)} for key in sample_keys("c", 13, 3)],
        "dismiss": [{"commander": key} for key in sample_keys("c", 13, 1)],
        "disband": [{"unit": key} for key in sample_keys("u", 31, 1)],
    }


def shuffle_lists(document, rng):
    return {
        name: rng.sample(value, len(value)) if isinstance(value, list) else value for name, value in document.items()
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("CAMPAIGN_SEEDS", 8))))
def test_random_orders_reconcile_and_results_are_independent_of_row_order(seed):
    rng = random.Random(seed)
    world_file = make_random_world_file(rng)
    for turn in range(1, 5):
        sheets = {realm: make_random_sheet(rng) for realm in REALM_KEYS}
        original_turn = play_turn(parse_world_file(world_file), seed, turn, **sheets)
        shuffled_turn = play_turn(
            parse_world_file(shuffle_lists(world_file, rng)),
            seed,
            turn,
            **{realm: shuffle_lists(sheet, rng) for realm, sheet in sheets.items()},
        )
        assert [original_turn.get_entries(realm) for realm in REALM_KEYS] == [
            shuffled_turn.get_entries(realm) for realm in REALM_KEYS
        ]
        assert compute_turn_digest(original_turn.resolution) == compute_turn_digest(shuffled_turn.resolution)
        world_file = original_turn.world_file
