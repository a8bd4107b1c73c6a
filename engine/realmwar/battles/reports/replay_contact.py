"""Moves the blocks of a redrawn frame so that each one in melee touches an enemy."""

from dataclasses import replace

import numpy as np

from realmwar.battles.reports.replay_deployment import Deployment
from realmwar.core.table import BoolArray, FloatArray, IntArray

NEIGHBOUR_COUNT = 16
WIDEST_COUNT = 4
"""A block is compared with the enemies nearest in x and with the widest, which keeps the work linear."""
MAX_STEPS = 8
TOLERANCE_M = 0.5


def close_melee_gaps(blocks: Deployment, is_fighting: BoolArray, is_own: BoolArray) -> tuple[FloatArray, FloatArray]:
    """Return new x and y for `blocks`, such that each block masked by `is_fighting` touches an enemy.

    The side without `is_own` blocks moves first. Then the blocks of the other side that still touch nothing move.
    """
    blocks = replace(blocks, x=blocks.x.copy(), y=blocks.y.copy())
    moves_first = blocks.is_attacker != blocks.is_attacker[is_own].any()
    first_movers, second_movers = np.flatnonzero(is_fighting & moves_first), np.flatnonzero(is_fighting & ~moves_first)
    if len(first_movers) and len(second_movers):
        _move_into_contact(blocks, first_movers, _find_nearest_enemies(blocks, first_movers, second_movers))
        targets = _find_nearest_enemies(blocks, second_movers, first_movers)
        is_apart = _measure_separation(blocks, second_movers, targets)[0] > TOLERANCE_M
        _move_into_contact(blocks, second_movers[is_apart], targets[is_apart])
    return blocks.x, blocks.y


def _find_nearest_enemies(blocks: Deployment, indices: IntArray, enemies: IntArray) -> IntArray:
    """Return, for each of `indices`, the one of `enemies` with the least separation."""
    enemies = enemies[np.argsort(blocks.x[enemies], kind="stable")]
    window = np.searchsorted(blocks.x[enemies], blocks.x[indices])[:, None] + np.arange(NEIGHBOUR_COUNT)
    neighbours = enemies[np.clip(window - NEIGHBOUR_COUNT // 2, 0, len(enemies) - 1)]
    widest_enemies = enemies[np.argsort(blocks.frontage_m[enemies], kind="stable")[-WIDEST_COUNT:]]
    candidates = np.hstack([neighbours, np.tile(widest_enemies, (len(indices), 1))])
    gap_m = _measure_separation(blocks, np.repeat(indices, candidates.shape[1]), candidates.ravel())[0]
    nearest_enemies: IntArray = candidates[np.arange(len(indices)), gap_m.reshape(candidates.shape).argmin(axis=1)]
    return nearest_enemies


def _move_into_contact(blocks: Deployment, indices: IntArray, targets: IntArray) -> None:
    """Move `blocks` in place. Each step removes the gap or overlap on one axis; diagonal neighbours need several."""
    for _ in range(MAX_STEPS):
        gap_m, angle = _measure_separation(blocks, indices, targets)
        if (np.abs(gap_m) < TOLERANCE_M / 10).all():
            break
        blocks.x[indices] += gap_m * np.sin(angle)
        blocks.y[indices] += gap_m * np.cos(angle)


def _measure_separation(blocks: Deployment, indices: IntArray, targets: IntArray) -> tuple[FloatArray, FloatArray]:
    """Run the separating axis test. Return each pair's widest gap (negative for overlap) and the angle to close it."""
    facings = np.radians(blocks.facing[indices]), np.radians(blocks.facing[targets])
    axes = np.stack([facing + rotation for facing in facings for rotation in (0, np.pi / 2)])
    distance_m = (blocks.x[targets] - blocks.x[indices]) * np.sin(axes)
    distance_m += (blocks.y[targets] - blocks.y[indices]) * np.cos(axes)
    gap_m = np.abs(distance_m)
    for rows, facing in zip((indices, targets), facings, strict=True):
        gap_m -= blocks.depth_m[rows] / 2 * np.abs(np.cos(axes - facing))
        gap_m -= blocks.frontage_m[rows] / 2 * np.abs(np.sin(axes - facing))
    widest_gaps = gap_m.argmax(axis=0), np.arange(len(indices))
    return gap_m[widest_gaps], axes[widest_gaps] + np.pi * (distance_m[widest_gaps] < 0)
