"""A region's permanent battlefield: its features, either listed explicitly or generated from its terrain.

The origin is the field's centre, and the attacker comes from negative y.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from realmwar.battles.kernel.enums import BattleRollPurpose
from realmwar.battles.plans.orders import Metres
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.ruleset.terrain import DEFAULT_FEATURE_KINDS, FeatureLabel
from realmwar.battles.troops import get_name_indices
from realmwar.core import rng
from realmwar.core.groups import compute_group_bounds, expand_ranges
from realmwar.core.schema import Key, Schema
from realmwar.core.table import FloatArray, IntArray, ObjectArray, Table, to_float_array, to_int_array, to_object_array

MAX_FEATURES = 48
FEATURE_KIND_NAMES = list(DEFAULT_FEATURE_KINDS)
"""Battle records store a feature's kind as an index into this list."""


class Feature(Schema):
    key: Key | None = None
    """The name by which plans refer to the feature. By default, its kind and a number: hill-1, hill-2."""
    kind: FeatureLabel
    x: Metres = 0
    y: Metres = 0
    radius_m: float | None = Field(None, ge=1, le=2000)
    """By default, the ruleset's `radius_m` for the feature's kind."""


def _generate_default_keys(kinds: Iterable[str]) -> list[str]:
    counts_by_kind: Counter[str] = Counter()
    keys = []
    for kind in kinds:
        counts_by_kind[kind] += 1
        keys.append(f"{kind}-{counts_by_kind[kind]}")
    return keys


def get_feature_keys(features: Sequence[Feature]) -> list[str]:
    """Return each feature's `key`, or its default key if it has none."""
    default_keys = _generate_default_keys(feature.kind for feature in features)
    return [feature.key or default_key for feature, default_key in zip(features, default_keys, strict=True)]


def _validate_unique_keys(features: tuple[Feature, ...]) -> tuple[Feature, ...]:
    for key, count in Counter(get_feature_keys(features)).items():
        if count > 1:
            raise ValueError(f"two features have the key '{key}'")
    return features


FeatureList = Annotated[tuple[Feature, ...], Field(max_length=MAX_FEATURES), AfterValidator(_validate_unique_keys)]
"""The explicit features of a battlefield. An empty list is open ground."""


@dataclass(frozen=True)
class FeatureCircles(Table):
    """The features of several battlefields."""

    field: IntArray
    """The battlefield's index in `Battlefields`."""
    kind: IntArray
    """An index into `FEATURE_KIND_NAMES`."""
    x: FloatArray
    y: FloatArray
    radius_m: FloatArray


class Battlefields:
    """The distinct battlefields of a batch of battles.

    The constructor's arrays have one element per battle. Where `explicit_features` is None, the features are generated
    from the terrain and the site seed. Battlefield `i` has the rows `bounds[i]:bounds[i + 1]` of `circles`.
    """

    def __init__(
        self, terrain_indices: IntArray, site_seeds: IntArray, explicit_features: ObjectArray, rules: CombatRules
    ) -> None:
        indices_by_identity: dict[object, int] = {}
        battles = zip(terrain_indices.tolist(), site_seeds.tolist(), explicit_features.tolist(), strict=True)
        self.field_indices = to_int_array(
            indices_by_identity.setdefault(
                (terrain_index, seed) if features is None else id(features), len(indices_by_identity)
            )
            for terrain_index, seed, features in battles
        )
        field_count = len(indices_by_identity)
        battle_by_field = np.empty(field_count, np.int64)
        battle_by_field[self.field_indices] = np.arange(len(explicit_features))
        self.explicit_features: list[Sequence[Feature] | None] = explicit_features[battle_by_field].tolist()
        circles = _build_explicit_circles(self.explicit_features, rules)
        generated_fields = to_int_array(
            index for index, features in enumerate(self.explicit_features) if features is None
        )
        if len(generated_fields):
            rows = battle_by_field[generated_fields]
            generated_circles = _generate_circles(generated_fields, terrain_indices[rows], site_seeds[rows], rules)
            circles = FeatureCircles.concatenate_rows([circles, generated_circles])
        self.circles = circles.take_rows(np.argsort(circles.field, kind="stable"))
        self.bounds = compute_group_bounds(self.circles.field, field_count)

    def get_features(self, field_index: int) -> list[Feature]:
        """Return the features of one battlefield, with the defaults of `key` and `radius_m` filled in."""
        circles = self.circles.take_rows(slice(self.bounds[field_index], self.bounds[field_index + 1]))
        explicit_features = self.explicit_features[field_index]
        kinds = [FEATURE_KIND_NAMES[kind] for kind in circles.kind.tolist()]
        keys = _generate_default_keys(kinds) if explicit_features is None else get_feature_keys(explicit_features)
        rows = zip(keys, kinds, circles.x.tolist(), circles.y.tolist(), circles.radius_m.tolist(), strict=True)
        return [Feature(key=key, kind=kind, x=x, y=y, radius_m=radius_m) for key, kind, x, y, radius_m in rows]


def build_battlefield(
    terrain: str, site_seed: int, explicit_features: Sequence[Feature] | None, rules: CombatRules
) -> list[Feature]:
    """Return one region's features: `explicit_features`, or if None, those generated from `terrain` and `site_seed`."""
    return Battlefields(
        get_name_indices(to_object_array([terrain]), rules.terrains),
        to_int_array([site_seed]),
        to_object_array([explicit_features]),
        rules,
    ).get_features(0)


def _build_explicit_circles(feature_lists: Sequence[Sequence[Feature] | None], rules: CombatRules) -> FeatureCircles:
    pairs = [(field_index, feature) for field_index, features in enumerate(feature_lists) for feature in features or ()]
    return FeatureCircles(
        field=to_int_array(field_index for field_index, _ in pairs),
        kind=to_int_array(FEATURE_KIND_NAMES.index(feature.kind) for _, feature in pairs),
        x=to_float_array(feature.x for _, feature in pairs),
        y=to_float_array(feature.y for _, feature in pairs),
        radius_m=to_float_array(
            feature.radius_m or rules.battle.features[feature.kind].radius_m for _, feature in pairs
        ),
    )


def _generate_circles(
    field_indices: IntArray, terrain_indices: IntArray, site_seeds: IntArray, rules: CombatRules
) -> FeatureCircles:
    """Generate the features of the battlefields `field_indices`.

    Each feature of one half lies in its own lane of x values. The other half is the same rotated by 180 degrees, so
    the ground favours neither side.
    """
    terrains = list(rules.terrains.values())
    kinds_by_terrain = [
        [index for index, name in enumerate(FEATURE_KIND_NAMES) for _ in range(terrain.features.get(name, 0))]
        for terrain in terrains
    ]
    counts = to_int_array(map(len, kinds_by_terrain))
    starts = np.cumsum(counts) - counts
    field_rows, kind_rows = expand_ranges(starts[terrain_indices], counts[terrain_indices])
    # From here on, arrays have one element per feature.
    kind = to_int_array(index for kinds in kinds_by_terrain for index in kinds)[kind_rows]
    terrain_indices, site_seeds = terrain_indices[field_rows], site_seeds[field_rows]
    feature_index, lane_count = kind_rows - starts[terrain_indices], counts[terrain_indices]

    def draw_uniform(counter: IntArray | int) -> FloatArray:
        return rng.to_unit_float(rng.draw_bits(site_seeds, counter, BattleRollPurpose.FEATURE))

    default_radius_m = to_float_array(rules.battle.features[name].radius_m for name in FEATURE_KIND_NAMES)[kind]
    radius_m = default_radius_m * (0.8 + 0.4 * draw_uniform(3 * feature_index + 1))
    lane_index = (feature_index + (draw_uniform(0) * lane_count).astype(np.int64)) % lane_count
    relative_x = (lane_index + 0.25 + 0.5 * draw_uniform(3 * feature_index + 2)) / lane_count * 2 - 1
    open_width_m = to_float_array(terrain.open_width_m for terrain in terrains)[terrain_indices]
    spread_m = to_float_array(terrain.spread_m for terrain in terrains)[terrain_indices]
    x = np.rint(relative_x * spread_m + np.copysign(open_width_m, relative_x))
    min_y = to_float_array(terrain.open_depth_m for terrain in terrains)[terrain_indices] + radius_m
    y = np.rint(min_y + draw_uniform(3 * feature_index + 3) * np.maximum(rules.battle.field.depth_m / 4 - min_y, 0))
    defender_half = FeatureCircles(field_indices[field_rows], kind, x, y, np.rint(radius_m).clip(1, 2000))
    return FeatureCircles.concatenate_rows([defender_half, defender_half.replace_columns(x=0 - x, y=0 - y)])
