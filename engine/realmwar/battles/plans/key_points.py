"""Ranking of a battlefield's key points, and assignment of an army's manoeuvre elements to them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from realmwar.battles.battlefield import Feature, get_feature_keys
from realmwar.battles.ruleset.ai import KEY_POINT_COUNT, AimLabel, AiRules, KeyPointLabel
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core.schema import Key, Schema
from realmwar.diplomacy.relations import Side

RESERVE_INDEX = KEY_POINT_COUNT
"""The key point index that stands for the reserve."""


class ArmyOrder(Schema):
    order: AimLabel | None = None
    """By default attackers attack and defenders defend."""
    features: tuple[Key, ...] = Field((), max_length=KEY_POINT_COUNT)
    """The keys of the features to rank first, in order. A key that the battlefield lacks is ignored."""

    def get_aim(self, side: int) -> AimLabel:
        return self.order or ("attack" if side == Side.ATTACKER else "defend")


@dataclass(frozen=True)
class KeyPoint:
    """A position in the army's coordinates: `x` metres to its right, `y` metres from its own edge."""

    feature: str | None
    """The key of the feature there, or None in open ground."""
    kind: KeyPointLabel
    x: float
    y: float


def rank_key_points(
    features: Sequence[Feature], side: int, order: ArmyOrder, element_frontage_m: float, rules: BattleRules
) -> list[KeyPoint]:
    """Return the best `KEY_POINT_COUNT` points. The candidates are `features` and five points on the default line."""
    direction, centre_y = 1 if side == Side.ATTACKER else -1, rules.field.depth_m / 2
    line_y, is_defending = centre_y - rules.field.line_m, order.get_aim(side) == "defend"
    target_y = line_y if is_defending else centre_y
    worth_by_point: dict[KeyPoint, float] = {}
    for key, feature in zip(get_feature_keys(features), features, strict=True):
        point = KeyPoint(key, feature.kind, feature.x * direction, centre_y + feature.y * direction)
        worth_by_point[point] = _compute_feature_worth(feature, element_frontage_m, rules)
    for offset in (0, -1, 1, -2, 2):
        worth_by_point[KeyPoint(None, "open", math.ceil(element_frontage_m) * offset, line_y)] = 1

    def get_sort_key(point: KeyPoint) -> tuple[int, float]:
        priority = order.features.index(point.feature) if point.feature in order.features else KEY_POINT_COUNT
        worth = worth_by_point[point] * (rules.ai.far_half_worth if is_defending and point.y > centre_y else 1)
        scaled_x, scaled_y = point.x / rules.ai.falloff_m, (point.y - target_y) / rules.ai.falloff_m
        # Worth falls steeply with distance, because elements too far apart to support each other lose separately.
        squared_distance = scaled_x * scaled_x + scaled_y * scaled_y if point.feature else 0
        return priority, -worth / (1 + squared_distance * squared_distance)

    return sorted(worth_by_point, key=get_sort_key)[:KEY_POINT_COUNT]


def _compute_feature_worth(feature: Feature, element_frontage_m: float, rules: BattleRules) -> float:
    """Return the `worth` of the feature's kind, reduced quadratically if it is narrower than `element_frontage_m`."""
    feature_kind = rules.features[feature.kind]
    coverage = min(1, 2 * (feature.radius_m or feature_kind.radius_m) / element_frontage_m)
    return feature_kind.worth * coverage * coverage


def close_line_gaps(points: list[KeyPoint], frontages_m: Mapping[int, float]) -> list[KeyPoint]:
    """Return `points` with the occupied ones in open ground moved into one centred line without gaps.

    `frontages_m` maps the index of each occupied point to the frontage of its element.
    """
    line_indices = [index for index, point in enumerate(points) if point.feature is None and index in frontages_m]
    moved_points, left_x = list(points), -math.fsum(frontages_m[index] for index in line_indices) / 2
    for index in sorted(line_indices, key=lambda index: points[index].x):
        moved_points[index] = replace(points[index], x=round(left_x + frontages_m[index] / 2))
        left_x += frontages_m[index]
    return moved_points


def assign_key_points(rolls: Sequence[int], rules: AiRules) -> list[int]:
    """Return the key point index, or `RESERVE_INDEX`, that each of `rolls` selects from `rules.point_rolls`.

    A roll for an occupied point moves to the next unoccupied one, if there is any.
    """
    point_indices: list[int] = []
    for roll in rolls:
        point_index = next(
            (index for index, max_roll in enumerate(rules.point_rolls) if roll <= max_roll), RESERVE_INDEX
        )
        if point_index != RESERVE_INDEX:
            candidates = ((point_index + offset) % KEY_POINT_COUNT for offset in range(KEY_POINT_COUNT))
            point_index = next((index for index in candidates if index not in point_indices), point_index)
        point_indices.append(point_index)
    return point_indices
