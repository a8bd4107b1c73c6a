"""Plans, in the form in which the kernel executes them. A slot is the index of a unit that a plan names."""

from typing import NamedTuple

from realmwar.battles.kernel.layout.arrays import RecordArray
from realmwar.core.table import BoolArray, IntArray


class ScriptRecord:
    """A plan, converted for one side of one battlefield."""

    slot_start: int
    slot_stop: int
    placement_start: int
    placement_stop: int
    element_start: int
    element_stop: int
    command_start: int
    command_stop: int
    is_confined: bool
    """Whether its units must start within their side's deployment zone."""


class PlacementRecord:
    """The start position and facing of a unit or a formation."""

    slot_start: int
    slot_stop: int
    anchor: int
    x: float
    y: float
    facing_x: float
    """Relative to the side's forward direction, like `facing_y`."""
    facing_y: float
    in_column: bool


class ElementRecord:
    """A trigger or a logic element. A script lists its triggers first."""

    operator: int
    condition_start: int
    condition_stop: int


class ConditionRecord:
    """One input of an element."""

    condition_type: int
    subject_start: int
    """The range of slots that it tests. For the type ELEMENT, `subject_start` is the element's index."""
    subject_stop: int
    threshold: float


class CommandRecord:
    """An order for a unit or a formation. With neither an element nor an event type, it is given at the start."""

    slot_start: int
    slot_stop: int
    element_index: int
    """The element that gives the order by turning true, or NO_INDEX."""
    event_type: int
    """The `BattleEventType` to which the order is a follow-up, or NO_INDEX."""
    order: int
    anchor: int
    x: float
    y: float
    supported_slot: int
    near_m: float
    """For a follow-up to ENEMY_NEAR: the gap that triggers it."""


class PlanTables(NamedTuple):
    """All scripts of a batch. The kernel writes the last four arrays, so each thread needs its own copies."""

    script_indices: IntArray
    """The rows of `scripts` that each battle uses, battle by battle."""
    scripts: RecordArray[ScriptRecord]
    placements: RecordArray[PlacementRecord]
    elements: RecordArray[ElementRecord]
    conditions: RecordArray[ConditionRecord]
    commands: RecordArray[CommandRecord]
    block_of_slot: IntArray
    element_values: BoolArray
    element_turned_true: BoolArray
    condition_values: BoolArray
