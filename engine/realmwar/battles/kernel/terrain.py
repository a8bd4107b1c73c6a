"""The effects of battlefield features on a unit: defence, cover, footing, height and speed."""

from math import sqrt

from realmwar.battles.kernel.jit import (
    jit_inline,
)
from realmwar.battles.kernel.layout.arrays import RecordArray
from realmwar.battles.kernel.layout.battle import (
    BattleState,
    FeatureRecord,
)
from realmwar.battles.kernel.layout.block import Block


@jit_inline
def sample_terrain(block: Block, battle: BattleState, features: RecordArray[FeatureRecord]) -> None:
    """Set the effects on `block` of the battle's rows of `features`. Where they overlap, each strongest one counts."""
    block.feature_defence, block.cover, block.footing, block.height_m = 0.0, 0.0, 1.0, 0.0
    speed_factor, clearance_m = 1.0, 1e300
    for index in range(battle.feature_start, battle.feature_stop):
        feature = features[index]
        offset_x, offset_y = feature.x - block.x, feature.y - block.y
        inside_m = feature.radius_m - sqrt(offset_x * offset_x + offset_y * offset_y)
        clearance_m = min(clearance_m, -inside_m)
        if inside_m > 0:
            # A unit wider than the feature has only a fraction of its men on it.
            fraction = min(1.0, 2 * feature.radius_m / block.frontage_m)
            block.feature_defence = max(block.feature_defence, feature.defence * fraction)
            block.cover = max(block.cover, feature.cover * fraction)
            block.footing = min(block.footing, 1 - (1 - feature.footing) * fraction)
            block.height_m = max(block.height_m, feature.height_m * fraction * inside_m / feature.radius_m)
            speed_factor = min(speed_factor, 1 - (1 - feature.pace) * fraction)
    block.speed_m = block.base_speed_m * speed_factor
    block.terrain_sample_x, block.terrain_sample_y, block.terrain_clearance_m = block.x, block.y, clearance_m
