"""Each region's battlefield, which is the same in every turn, as input for the battle engine."""

from functools import lru_cache

import orjson

from realmwar.battles.battlefield import Feature, build_battlefield
from realmwar.core import rng
from realmwar.core.table import IntArray, ObjectArray, to_object_array
from realmwar.state.geography import Regions
from realmwar.turns.ruleset import Ruleset


def serialize_features(features: tuple[Feature, ...] | None) -> str:
    """Return the value of `Regions.features`: JSON, or an empty string for None."""
    if features is None:
        return ""
    return orjson.dumps([feature.model_dump(mode="json", exclude_defaults=True) for feature in features]).decode()


@lru_cache(maxsize=4096)
def _parse_features(text: str) -> tuple[Feature, ...] | None:
    return tuple(map(Feature.model_validate, orjson.loads(text))) if text else None


def get_battlefield_inputs(regions: Regions, rows: IntArray) -> tuple[ObjectArray, IntArray]:
    """Return the explicit features (or None) and the battlefield seed of the regions in `rows`.

    The seed is a hash of the region's key, so it is public and never changes.
    """
    return to_object_array(map(_parse_features, regions.features[rows])), rng.hash_keys(regions.key[rows])


def build_region_features(key: str, terrain: str, features_json: str, rules: Ruleset) -> list[Feature]:
    """Return all features of the battlefield of region `key`. `features_json` is its `Regions.features` value."""
    return build_battlefield(terrain, int(rng.hash_keys([key])[0]), _parse_features(features_json), rules)
