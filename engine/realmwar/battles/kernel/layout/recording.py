"""The rows of the timeline and the replay. Battle records store them as they are, so the dtypes are a stored format."""

from typing import NamedTuple

import numpy as np

from realmwar.battles.kernel.layout.arrays import RecordArray


class TimelineRow:
    """One entry of the timeline, stored as `TIMELINE_ENTRY_DTYPE`."""

    minute: int
    event_type: int
    detail: int
    """The cause of a failed morale check, the new order, or the winning side; otherwise 0."""
    unit: int
    """The unit's index within the battle, or NO_INDEX."""
    other: int
    """The second unit involved, the element of a PLAN_EVENT, or NO_INDEX."""


class UnitFrame:
    """One unit in one frame of the replay, stored as `UNIT_FRAME_DTYPE`."""

    x: int
    y: int
    bearing: int
    men: int
    status: int
    """Bits 0-2 are the `UnitStatus`, bit 3 is whether it is engaged, and bits 4-7 are the `OrderType`."""


TIMELINE_ENTRY_DTYPE = np.dtype(
    [("minute", "<u2"), ("event_type", "u1"), ("detail", "u1"), ("unit", "<i4"), ("other", "<i4")]
)
UNIT_FRAME_DTYPE = np.dtype([("x", "<i2"), ("y", "<i2"), ("bearing", "u1"), ("men", "u1"), ("status", "u1")])
FRAME_COORDINATE_SCALE = 4000
"""The value of `UnitFrame.x` and `UnitFrame.y` at the edge of the field."""
FRAME_QUARTER_TURN = 64
"""A right angle in `UnitFrame.bearing`."""
FRAME_FULL_STRENGTH = 255
"""The value of `UnitFrame.men` for a unit with no losses."""
MAX_MINOR_ENTRIES = 24
"""After this many entries for one unit, the timeline records only its event types from LEADER_FELL on."""


class RecordBuffers(NamedTuple):
    """The kernel's output buffers. Both are empty if no record is requested."""

    entries: RecordArray[TimelineRow]
    frames: RecordArray[UnitFrame]


class RecordBufferOverflowError(RuntimeError):
    """One of the `RecordBuffers` is too small. The kernel raises this before it would write past the end."""
