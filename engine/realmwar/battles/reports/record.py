"""The record of a tactical battle: its timeline and replay. A battle of the strategic model has an empty one.

A record is a header, then the sections of `SECTION_DTYPES` as packed little-endian rows, then the ids of its plans'
events, one per line. Units are in the order of the battle's fighters. If some fighters were merged, `members` holds the
index of each fighter's unit. `frames` holds, for each frame, one row whose `x` is the minute and then one row per unit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from realmwar.battles.battlefield import FEATURE_KIND_NAMES
from realmwar.battles.kernel.enums import BattleEventType, OrderType, UnitStatus
from realmwar.battles.kernel.layout.recording import (
    FRAME_COORDINATE_SCALE,
    FRAME_FULL_STRENGTH,
    FRAME_QUARTER_TURN,
    TIMELINE_ENTRY_DTYPE,
    UNIT_FRAME_DTYPE,
)
from realmwar.battles.reports.timeline import get_entry_template
from realmwar.diplomacy.relations import Side

RECORD_FORMAT_VERSION = 1
FEATURE_DTYPE = np.dtype([("kind", "u1"), ("x", "<f4"), ("y", "<f4"), ("radius_m", "<f4")])
RECORD_UNIT_DTYPE = np.dtype([("side", "u1"), ("men", "<i8"), ("frontage_m", "<f4"), ("depth_m", "<f4")])
MEMBER_DTYPE = np.dtype("<i4")
SECTION_DTYPES: dict[str, np.dtype[Any]] = {
    "features": FEATURE_DTYPE,
    "units": RECORD_UNIT_DTYPE,
    "members": MEMBER_DTYPE,
    "entries": TIMELINE_ENTRY_DTYPE,
    "frames": UNIT_FRAME_DTYPE,
}
RECORD_HEADER_DTYPE = np.dtype(
    [("format", "u1"), ("half_width_m", "<f4"), ("half_depth_m", "<f4")] + [(name, "<u4") for name in SECTION_DTYPES]
)


@dataclass(frozen=True)
class BattleRecord:
    header: Any
    features: Any
    units: Any
    members: Any
    entries: Any
    frames: Any
    event_ids: list[str]

    @classmethod
    def from_bytes(cls, blob: bytes) -> "BattleRecord":
        if blob[0] != RECORD_FORMAT_VERSION:
            raise ValueError(f"a battle record of format {blob[0]} needs a later release")
        header, offset, sections = np.frombuffer(blob, RECORD_HEADER_DTYPE, 1)[0], RECORD_HEADER_DTYPE.itemsize, {}
        for name, dtype in SECTION_DTYPES.items():
            sections[name] = np.frombuffer(blob, dtype, int(header[name]), offset)
            offset += sections[name].nbytes
        return cls(header, event_ids=bytes(blob[offset:]).decode().split("\n"), **sections)

    def group_fighter_keys(self, unit_keys: Sequence[str]) -> list[list[str]]:
        """Group the fighters' `unit_keys` by unit of the record. The first key of each group identifies the unit."""
        if not len(self.members):
            return [[key] for key in unit_keys]
        key_groups: list[list[str]] = [[] for _ in self.units]
        for key, unit_index in sorted(zip(unit_keys, self.members.tolist(), strict=True)):
            key_groups[unit_index].append(key)
        return key_groups


def read_timeline(blob: bytes, unit_keys: Sequence[str], unit_names: Sequence[str] = ()) -> list[dict[str, Any]]:
    """Return the timeline entries of the record `blob`, in chronological order.

    `unit_keys` and `unit_names` are in the order of the battle's fighters; a sentence uses the key if there is no name.
    Each entry has `minute`, `kind`, `unit`, `other`, `cause` and `text`. Entries of the kinds `order` and `plan_event`
    also have a field of that name, and the caller must show them only to the realm of their `unit`.
    """
    if not blob:
        return []
    record = BattleRecord.from_bytes(blob)
    # The index NO_INDEX selects the trailing None.
    keys = [*(key_group[0] for key_group in record.group_fighter_keys(unit_keys)), None]
    names_by_key: dict[str | None, str] = dict(zip(unit_keys, unit_names, strict=False))
    display_names = [names_by_key.get(key) or key for key in keys]
    timeline = []
    for minute, event_type, detail, unit_index, other_index in record.entries.tolist():
        shared_fields, template = get_entry_template(event_type, detail)
        entry = {"minute": minute, **shared_fields, "unit": keys[unit_index], "other": None}
        if event_type == BattleEventType.PLAN_EVENT:
            other_name: str | None = record.event_ids[other_index]
            entry["plan_event"] = other_name
        else:
            entry["other"], other_name = keys[other_index], display_names[other_index]
        entry["text"] = template.format(unit=display_names[unit_index], other=other_name)
        timeline.append(entry)
    return timeline


def read_replay(blob: bytes, unit_keys: Sequence[str]) -> dict[str, Any]:
    """Return the field, features, units and frames of the record `blob`. A frame's lists are in the order of `units`.

    The origin is the field's centre, and the attacker comes from negative y. `facing` is in degrees, from the y axis
    towards the x axis. A frame's `men` have a resolution of 1/255 of the unit's initial men.
    """
    if not blob:
        return {"field": None, "features": [], "units": [], "frames": []}
    record = BattleRecord.from_bytes(blob)
    header = record.header
    return {
        "field": {
            "width_m": round(2 * float(header["half_width_m"])),
            "depth_m": round(2 * float(header["half_depth_m"])),
        },
        "features": [
            {"kind": FEATURE_KIND_NAMES[kind], "x": round(x, 1), "y": round(y, 1), "radius_m": round(radius_m, 1)}
            for kind, x, y, radius_m in record.features.tolist()
        ],
        "units": [
            {
                "key": keys[0],
                "merged": keys[1:],
                "side": Side(side).label,
                "men": men,
                "frontage_m": round(frontage_m, 2),
                "depth_m": round(depth_m, 2),
            }
            for keys, (side, men, frontage_m, depth_m) in zip(
                record.group_fighter_keys(unit_keys), record.units.tolist(), strict=True
            )
        ],
        "frames": _decode_frames(record),
    }


def _decode_frames(record: BattleRecord) -> list[dict[str, Any]]:
    header, rows = record.header, record.frames.reshape(-1, 1 + len(record.units))
    unit_frames = rows[:, 1:]
    columns = {
        "minute": rows["x"][:, 0],
        "x": np.round(unit_frames["x"] * (float(header["half_width_m"]) / FRAME_COORDINATE_SCALE), 1),
        "y": np.round(unit_frames["y"] * (float(header["half_depth_m"]) / FRAME_COORDINATE_SCALE), 1),
        "facing": _convert_bearing_to_degrees(unit_frames["bearing"] / FRAME_QUARTER_TURN),
        "state": np.array(UnitStatus.get_labels(), object)[unit_frames["status"] & 7],
        "fighting": unit_frames["status"] & 8 != 0,
        "men": np.rint(unit_frames["men"] / FRAME_FULL_STRENGTH * record.units["men"]).astype(np.int64),
        "order": np.array(OrderType.get_labels(), object)[unit_frames["status"] >> 4],
    }
    frames = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, frame, strict=True)) for frame in frames]


def _convert_bearing_to_degrees(quarter_turns: Any) -> Any:
    """Convert a diamond angle, the distance along the perimeter of |x| + |y| = 1 in sides, to whole degrees."""
    x, y = np.abs((quarter_turns + 3) % 4 - 2) - 1, np.abs(quarter_turns - 2) - 1
    return np.rint(np.degrees(np.arctan2(x, y))).astype(np.int64) % 360
