"""The first frame of a replay, laid out again for other numbers of men by the rules of the default line.

A record holds only sizes and positions, so lines and formations are recognized from those.
"""

from dataclasses import dataclass, replace

import numpy as np

from realmwar.battles.ruleset.battle import FieldRules
from realmwar.core.groups import is_group_start
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray

LINE_COUNT = 3
"""The default lines: front, missile troops and evasive units."""
LINE_TOLERANCE_M = 0.3
ROW_GAP_M = 12
"""Blocks whose centres are further apart than this, front to back, are in different rows."""


@dataclass(frozen=True)
class Deployment:
    """The blocks of one frame. `facing` is in degrees from the y axis towards the x axis."""

    is_attacker: BoolArray
    x: FloatArray
    y: FloatArray
    facing: IntArray
    frontage_m: FloatArray
    depth_m: FloatArray

    def find_line_indices(self, rules: FieldRules) -> IntArray:
        """Return each block's default line index, or NO_INDEX if a plan positioned it. Valid for the first frame."""
        front_m = np.where(self.is_attacker, -self.y, self.y) - self.depth_m / 2
        lines_m = rules.line_m + np.arange(LINE_COUNT) * rules.line_spacing_m
        matches = np.abs(front_m[:, None] - lines_m) <= LINE_TOLERANCE_M
        return np.where(matches.any(axis=1), matches.argmax(axis=1), NO_INDEX)


def redeploy_blocks(
    start: Deployment, frontage_m: FloatArray, depth_m: FloatArray, rules: FieldRules
) -> tuple[Deployment, IntArray]:
    """Return `start` laid out for the undeepened sizes `frontage_m` and `depth_m`, and each block's run index.

    A run is a row of adjacent blocks. It keeps its centre, its front edge and the order of its blocks.
    """
    line_index = start.find_line_indices(rules)
    deepening = _compute_deepening(start.is_attacker, line_index, frontage_m, rules)
    frontage_m, depth_m = frontage_m / deepening, depth_m * deepening
    row_facing = np.where(line_index == NO_INDEX, start.facing, np.where(start.is_attacker, 0, 180))
    order, run_index = _find_runs(start, row_facing, rules)
    true_offset_m, offset_m = (
        _compute_run_offsets(widths_m * (1 + rules.interval), order, run_index)
        for widths_m in (start.frontage_m, frontage_m)
    )
    sine, cosine = np.sin(np.radians(row_facing)), np.cos(np.radians(row_facing))
    lateral_m, forward_m = offset_m - true_offset_m, (start.depth_m - depth_m) / 2
    x, y = start.x + lateral_m * cosine + forward_m * sine, start.y - lateral_m * sine + forward_m * cosine
    return replace(start, x=x, y=y, frontage_m=frontage_m, depth_m=depth_m), run_index


def match_blocks(true_start: Deployment, start: Deployment, class_ids: IntArray, rules: FieldRules) -> IntArray:
    """Return, for each block of `start`, the block of `true_start` nearest to the same point of the enemy's line.

    Only blocks of one side, one default line and equal `class_ids` are matched. Any other block matches itself.
    """
    line_index, matches = true_start.find_line_indices(rules), np.arange(len(class_ids))
    groups = np.where(line_index == NO_INDEX, NO_INDEX, (class_ids * LINE_COUNT + line_index) * 2 + start.is_attacker)
    for group in np.unique(groups[groups != NO_INDEX]):
        rows = np.flatnonzero(groups == group)
        rows = rows[np.argsort(true_start.x[rows], kind="stable")]
        is_enemy = (start.is_attacker != start.is_attacker[rows[0]]) & (line_index <= 0)
        if is_enemy.any():
            true_end_m, end_m = (
                deployment.frontage_m[is_enemy].sum() * (1 + rules.interval) / 2 for deployment in (true_start, start)
            )
            # Past an end of the enemy's line, the distance from that end is kept.
            true_x = start.x[rows] + start.x[rows].clip(-end_m, end_m) * (true_end_m / end_m - 1)
            boundaries = (true_start.x[rows[1:]] + true_start.x[rows[:-1]]) / 2
            matches[rows] = rows[np.searchsorted(boundaries, true_x)]
    return matches


def measure_line_width(is_attacker: BoolArray, frontage_m: FloatArray) -> float:
    """Return the larger of the two sides' summed frontages."""
    return float(max(frontage_m[is_attacker].sum(), frontage_m[~is_attacker].sum()))


def compute_min_half_width(start: Deployment, min_frontage_m: FloatArray, rules: FieldRules) -> float:
    """Return a lower bound on the field's half width, from `min_frontage_m`, lower bounds on undeepened frontages."""
    line_index = start.find_line_indices(rules)
    default_line_m = measure_line_width(start.is_attacker, min_frontage_m * (line_index == 0)) / rules.most_deepening
    planned_line_m = measure_line_width(start.is_attacker, min_frontage_m * (line_index == NO_INDEX))
    return max(default_line_m, planned_line_m) / 2 + rules.flank_m


def _compute_deepening(
    is_attacker: BoolArray, line_index: IntArray, frontage_m: FloatArray, rules: FieldRules
) -> FloatArray:
    """Return each block's depth multiplier, as the kernel computes it. Planned blocks count in the front line."""
    side_index, counted_line = is_attacker.astype(np.int64), np.maximum(line_index, 0)
    lines_m = np.bincount(side_index * LINE_COUNT + counted_line, frontage_m, 2 * LINE_COUNT).reshape(2, LINE_COUNT)
    max_useful_width_m = lines_m[:, :-1].max(axis=1)[1 - side_index] + 2 * rules.overlap_m
    deepening = np.clip(lines_m[side_index, counted_line] / max_useful_width_m, 1, rules.most_deepening)
    return np.where(line_index == NO_INDEX, 1, deepening)


def _find_runs(start: Deployment, row_facing: IntArray, rules: FieldRules) -> tuple[IntArray, IntArray]:
    """Return the block indices sorted by run and from left to right, and each block's run index."""
    sine, cosine = np.sin(np.radians(row_facing)), np.cos(np.radians(row_facing))
    lateral_m, forward_m = start.x * cosine - start.y * sine, start.x * sine + start.y * cosine
    group = row_facing * 2 + start.is_attacker
    order = np.lexsort((forward_m, group))
    row_index = np.empty_like(order)
    row_index[order] = np.cumsum(is_group_start(group[order]) | (np.diff(forward_m[order], prepend=0) > ROW_GAP_M))

    order = np.lexsort((lateral_m, row_index))
    half_width_m = start.frontage_m[order] * (1 + rules.interval) / 2
    gap_m = np.diff(lateral_m[order]) - half_width_m[1:] - half_width_m[:-1]
    # A recorded position is a 16-bit fraction of the field's width.
    tolerance_m = 0.5 + np.abs(start.x).max() / 8000
    run_index = np.empty_like(order)
    run_index[order] = np.cumsum(is_group_start(row_index[order]) | np.append(True, np.abs(gap_m) > tolerance_m)) - 1
    return order, run_index


def _compute_run_offsets(widths_m: FloatArray, order: IntArray, run_index: IntArray) -> FloatArray:
    """Return each block's offset in metres to the right of its run's centre."""
    run_width_m = np.bincount(run_index, widths_m)
    centre_m = np.empty(len(order))
    centre_m[order] = np.cumsum(widths_m[order]) - widths_m[order] / 2
    offset_m: FloatArray = centre_m - (np.cumsum(run_width_m) - run_width_m / 2)[run_index]
    return offset_m
