"""The fog of war applied to a battle's replay.

Every true length on the field depends on the enemy's men, the viewer's own frontage included. So no block keeps
its true geometry: both sides are deployed again from the estimates, follow the true movements with noise, and are put
in contact where they fight.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from realmwar.battles.reports.replay_contact import close_melee_gaps
from realmwar.battles.reports.replay_deployment import (
    Deployment,
    compute_min_half_width,
    match_blocks,
    measure_line_width,
    redeploy_blocks,
)
from realmwar.battles.ruleset.battle import FieldRules
from realmwar.battles.ruleset.troops import TroopType
from realmwar.core import rng
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray, to_bool_array, to_float_array, to_int_array

LOSS_STEPS = 10
"""A foreign block's losses are shown in tenths. Finer steps would count the men of a small one."""
ADVANCE_STEP_M = 5
FACING_STEP_DEGREES = 30
FIELD_STEP_M = 100
_START_NOISE_PURPOSE, _MOVE_NOISE_PURPOSE, _BLOCK_NOISE_PURPOSE = 0, 1, 2


@dataclass(frozen=True)
class ReplayFog:
    """The viewer's knowledge. Each array and list has one element per block of the replay."""

    is_own: BoolArray
    men: IntArray
    """Exact where `is_own`, otherwise estimated."""
    type_keys: list[str]
    troop_types: list[TroopType]
    max_error: float
    """The largest relative error of an estimate."""
    seed: int
    """Secret, and independent of the estimates' seed."""

    def draw_noise(self, keys: IntArray, purpose: int) -> FloatArray:
        """Return uniform noise within `max_error` of 0, which is equal for equal `keys`."""
        rolls = rng.to_unit_float(rng.draw_bits(rng.derive_stream(self.seed, keys), 0, purpose))
        return self.max_error * (2 * rolls - 1)


def apply_fog(replay: dict[str, Any], fog: ReplayFog, rules: FieldRules) -> dict[str, Any]:
    """Return `replay`, a result of `read_replay`, with estimated sizes and positions and without foreign orders."""
    units, frames, features = replay["units"], replay["frames"], replay["features"]
    men, frontage_m, depth_m = (np.array([unit[name] for unit in units]) for name in ("men", "frontage_m", "depth_m"))
    x, y, facing, men_left, order, fighting, state = (
        np.array([frame[name] for frame in frames])
        for name in ("x", "y", "facing", "men", "order", "fighting", "state")
    )
    is_attacker = to_bool_array(unit["side"] == "attacker" for unit in units)
    true_start = Deployment(is_attacker, x[0], y[0], facing[0], frontage_m, depth_m)
    natural_frontage_m = fog.men * to_float_array(
        troop_type.spacing_m / troop_type.ranks for troop_type in fog.troop_types
    )
    natural_depth_m = to_float_array(troop_type.spacing_m * troop_type.ranks for troop_type in fog.troop_types)
    start, run_index = redeploy_blocks(true_start, natural_frontage_m, natural_depth_m, rules)
    start_x = start.x + _draw_start_offsets(start, run_index, fog, features)

    # A plan's positions are clamped to the field, whose true width gives the longer line.
    min_frontage_m = natural_frontage_m / np.where(fog.is_own, 1, 1 + fog.max_error)
    is_missile = to_bool_array(troop_type.arm == "missile" for troop_type in fog.troop_types)
    feature_reach_m = max((abs(feature["x"]) + feature["radius_m"] for feature in features), default=0)
    limit_m = max(compute_min_half_width(true_start, min_frontage_m * ~is_missile, rules), feature_reach_m)
    in_own_line = np.isin(is_attacker, is_attacker[fog.is_own]) & (true_start.find_line_indices(rules) != NO_INDEX)
    own_line_m = start.frontage_m[in_own_line].sum() * (1 + rules.interval)
    limits_m = np.where(in_own_line, max(limit_m, own_line_m / 2), limit_m)
    start_x = np.where(fog.is_own, start_x.clip(-limits_m, limits_m), start_x)

    # The number of blocks that meet the enemy's line measures it, so each block acts as the one that stood at its
    # point of that line. A block that has routed or left keeps its own path.
    class_ids = np.unique(np.char.add(fog.type_keys, order[0]), return_inverse=True)[1] * 2 + fog.is_own
    matches = match_blocks(true_start, start, class_ids, rules)
    is_standing = np.isin(state, ("steady", "shaken"))
    source_blocks = np.where(is_standing & is_standing[:, matches], matches, np.arange(len(units)))
    x, y, facing = (values[0] + np.take_along_axis(values - values[0], source_blocks, 1) for values in (x, y, facing))
    fighting = np.take_along_axis(fighting, source_blocks, 1)
    order = np.where(state == state[:, matches], np.take_along_axis(order, source_blocks, 1), order)

    men_left = np.where(fog.is_own, men_left, -(-fog.men * -(-men_left * LOSS_STEPS // men) // LOSS_STEPS))
    facing = (facing[0] + _round_to_step(facing - facing[0], FACING_STEP_DEGREES).astype(np.int64)) % 360
    foreign_line_m = measure_line_width(is_attacker[~fog.is_own], natural_frontage_m[~fog.is_own])
    x = start_x + _draw_lateral_moves(x, y, is_attacker, foreign_line_m, fog, features)
    y = start.y + _round_to_step(y - y[0], ADVANCE_STEP_M)
    for index in np.flatnonzero(fighting.any(axis=1)):
        # A block is drawn shallower as it loses men.
        remaining_depth_m = start.depth_m * men_left[index] / fog.men
        blocks = Deployment(is_attacker, x[index], y[index], facing[index], start.frontage_m, remaining_depth_m)
        x[index], y[index] = close_melee_gaps(blocks, fighting[index], fog.is_own)

    half_width_m = max(
        measure_line_width(is_attacker, start.frontage_m) / 2 + rules.flank_m,
        float((np.abs(x) + start.frontage_m / 2).max()),
        feature_reach_m,
    )
    field = {"width_m": 2 * half_width_m, "depth_m": replay["field"]["depth_m"]}
    unit_columns = {"men": fog.men, "frontage_m": start.frontage_m.round(2), "depth_m": start.depth_m.round(2)}
    frame_columns = {
        "x": x.round(1),
        "y": y.round(1),
        "facing": facing,
        "fighting": fighting,
        "men": men_left,
        "order": np.where(fog.is_own, order.astype(object), np.array(None)),
    }
    return replay | {
        "field": {name: int(-(-size_m // FIELD_STEP_M)) * FIELD_STEP_M for name, size_m in field.items()},
        "units": _merge_columns(units, unit_columns),
        "frames": _merge_columns(frames, frame_columns),
    }


def _draw_start_offsets(
    start: Deployment, run_index: IntArray, fog: ReplayFog, features: list[dict[str, Any]]
) -> FloatArray:
    """Return each block's noise on the x of its run's centre, which would reveal the frontages of adjacent runs.

    The viewer knows where its own runs stand relative to each other, so they share one offset, sized by its allies.
    """
    block_count = np.bincount(run_index)
    centre_x, centre_y = (np.bincount(run_index, values) / block_count for values in (start.x, start.y))
    is_own_run = np.bincount(run_index, fog.is_own) == block_count
    is_ally = ~fog.is_own & np.isin(start.is_attacker, start.is_attacker[fog.is_own])
    scale_m = np.where(is_own_run, start.frontage_m[is_ally].sum() / 2, np.abs(centre_x))
    scale_m = np.minimum(scale_m, _measure_feature_distance(centre_x, centre_y, features))
    noise = fog.draw_noise(start.is_attacker * 2 + is_own_run[run_index], _START_NOISE_PURPOSE)
    offsets_m: FloatArray = (scale_m * np.where(is_own_run, 1, np.sign(centre_x)))[run_index] * noise
    return offsets_m


def _draw_lateral_moves(
    x: FloatArray,
    y: FloatArray,
    is_attacker: BoolArray,
    foreign_line_m: float,
    fog: ReplayFog,
    features: list[dict[str, Any]],
) -> FloatArray:
    """Return the x displacement by frame and block, with noise, because a wheel inward reveals the enemy's flank.

    The noise shrinks to 0 for a block that goes straight ahead, and for one at the centre of a feature.
    """
    moves_m = x - x[0]
    wing_noise = fog.draw_noise(is_attacker * 2 + (moves_m > 0), _MOVE_NOISE_PURPOSE)
    block_noise = fog.draw_noise(np.arange(len(is_attacker)), _BLOCK_NOISE_PURPOSE)
    limit_m = np.minimum(np.abs(moves_m), _measure_feature_distance(x, y, features) / 2)
    noisy_moves_m: FloatArray = moves_m + np.clip(
        (wing_noise + block_noise / 2) * foreign_line_m / 2, -limit_m, limit_m
    )
    return noisy_moves_m


def _measure_feature_distance(x: FloatArray, y: FloatArray, features: list[dict[str, Any]]) -> FloatArray:
    """Return the distance to the nearest feature's centre, which is infinite if `features` is empty."""
    distance_m = np.full(x.shape, np.inf)
    for feature in features:
        distance_m = np.minimum(distance_m, np.hypot(x - feature["x"], y - feature["y"]))
    return distance_m


def _round_to_step(values: FloatArray, step: int) -> FloatArray:
    return np.rint(values / step) * step


def thin_contact_entries(entries: list[dict[str, Any]], seed: int) -> list[dict[str, Any]]:
    """Return `entries` with at most one `contact` entry per unit and minute, chosen by `seed`.

    The number of small units that meet a large one in a minute would give its frontage, and the first one its flank.
    """
    contact_indices = to_int_array(index for index, entry in enumerate(entries) if entry["kind"] == "contact")
    used_slots, dropped_indices = set[tuple[int, str]](), set[int]()
    for index in contact_indices[np.argsort(rng.derive_stream(seed, contact_indices))].tolist():
        slots = {(entries[index]["minute"], entries[index][role]) for role in ("unit", "other")}
        if used_slots.isdisjoint(slots):
            used_slots |= slots
        else:
            dropped_indices.add(index)
    return [entry for index, entry in enumerate(entries) if index not in dropped_indices]


def sort_replay_units(replay: dict[str, Any]) -> dict[str, Any]:
    """Sort the units of `replay` by side and key, because their stored order reveals when each was recruited."""
    units = replay["units"]
    order = sorted(range(len(units)), key=lambda row: (units[row]["side"], units[row]["key"]))

    def reorder_values(values: Any) -> Any:
        return [values[row] for row in order] if isinstance(values, list) else values

    frames = [{name: reorder_values(values) for name, values in frame.items()} for frame in replay["frames"]]
    return replay | {"units": reorder_values(units), "frames": frames}


def _merge_columns(documents: list[dict[str, Any]], columns: dict[str, Any]) -> list[dict[str, Any]]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [document | dict(zip(columns, row, strict=True)) for document, row in zip(documents, rows, strict=True)]
