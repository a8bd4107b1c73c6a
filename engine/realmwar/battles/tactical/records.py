"""Packing of the kernel's output buffers as one record per battle. `realmwar.battles.reports.record` reads them."""

from typing import Any

import numpy as np

from realmwar.battles.batch import BattleBatchInput
from realmwar.battles.kernel.layout.recording import RecordBuffers
from realmwar.battles.reports.record import (
    FEATURE_DTYPE,
    MEMBER_DTYPE,
    RECORD_FORMAT_VERSION,
    RECORD_HEADER_DTYPE,
    RECORD_UNIT_DTYPE,
)
from realmwar.battles.tactical.inputs import KernelInput
from realmwar.core.groups import compute_group_bounds
from realmwar.core.table import IntArray, build_records


def pack_records(
    batch: BattleBatchInput, kernel_input: KernelInput, chunk: slice, buffers: RecordBuffers
) -> list[bytes]:
    """Return the record of each battle in `chunk`, from the `buffers` that the kernel filled for that chunk."""
    battles, circles = kernel_input.battles[chunk], kernel_input.battlefields.circles
    entry_starts, frame_starts = np.append(0, battles.entry_stop[:-1]), np.append(0, battles.frame_stop[:-1])
    member_sections = _pack_members(batch, kernel_input, chunk)
    header_columns = {
        "format": RECORD_FORMAT_VERSION,
        "half_width_m": battles.half_width_m,
        "half_depth_m": battles.half_depth_m,
        "features": battles.feature_stop - battles.feature_start,
        "units": battles.unit_stop - battles.unit_start,
        "members": [len(section) // MEMBER_DTYPE.itemsize for section in member_sections],
        "entries": battles.entry_stop - entry_starts,
        "frames": battles.frame_stop - frame_starts,
    }
    headers = build_records(RECORD_HEADER_DTYPE, len(battles), header_columns)
    features = build_records(FEATURE_DTYPE, len(circles), circles.get_columns())
    unit_offset = battles.unit_start[0]
    chunk_units = kernel_input.units[unit_offset : battles.unit_stop[-1]]
    units = build_records(RECORD_UNIT_DTYPE, len(chunk_units), chunk_units)
    sections = (
        _slice_bytes(headers, np.arange(len(battles)), np.arange(len(battles)) + 1),
        _slice_bytes(features, battles.feature_start, battles.feature_stop),
        _slice_bytes(units, battles.unit_start - unit_offset, battles.unit_stop - unit_offset),
        member_sections,
        _slice_bytes(buffers.entries, entry_starts, battles.entry_stop),
        _slice_bytes(buffers.frames, frame_starts, battles.frame_stop),
        _pack_event_ids(kernel_input, battles),
    )
    return list(map(b"".join, zip(*sections, strict=True)))


def _slice_bytes(table: Any, starts: IntArray, stops: IntArray) -> list[memoryview]:
    """Return the bytes of `table` for each range of rows in `starts` and `stops`."""
    data, row_size = np.asarray(table).view(np.uint8).data, table.itemsize
    byte_ranges = zip((starts * row_size).tolist(), (stops * row_size).tolist(), strict=True)
    return [data[start:stop] for start, stop in byte_ranges]


def _pack_members(batch: BattleBatchInput, kernel_input: KernelInput, chunk: slice) -> list[bytes]:
    """Return each fighter's unit index for each battle in `chunk` that has merged units, and b"" for the others."""
    battles = kernel_input.battles
    sections = [b""] * len(battles[chunk])
    if kernel_input.unit_of_fighter is not None:
        fighter_bounds = compute_group_bounds(batch.fighters.battle, len(battles))
        has_merged_units = np.diff(fighter_bounds) > battles.unit_stop - battles.unit_start
        for chunk_offset in np.flatnonzero(has_merged_units[chunk]):
            battle_index = chunk.start + chunk_offset
            unit_rows = kernel_input.unit_of_fighter[fighter_bounds[battle_index] : fighter_bounds[battle_index + 1]]
            sections[chunk_offset] = (unit_rows - battles.unit_start[battle_index]).astype(MEMBER_DTYPE).tobytes()
    return sections


def _pack_event_ids(kernel_input: KernelInput, battles: Any) -> list[bytes]:
    """Return the ids of the elements of all the scripts of each of `battles`, one per line."""
    event_ids, script_indices = kernel_input.scripts.event_ids, kernel_input.scripts.tables.script_indices
    return [
        "\n".join(event_id for index in script_indices[start:stop] for event_id in event_ids[index]).encode()
        if stop > start
        else b""
        for start, stop in zip(battles.script_start.tolist(), battles.script_stop.tolist(), strict=True)
    ]
