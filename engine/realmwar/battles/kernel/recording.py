"""Writing the timeline and the replay. Both identify a unit by its `unit_index`."""

from realmwar.battles.kernel.enums import BattleEventType
from realmwar.battles.kernel.jit import clamp_value, get_event_mask, get_opponent_index, jit_inline
from realmwar.battles.kernel.layout.arrays import RecordArray
from realmwar.battles.kernel.layout.battle import BattleState
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.layout.recording import (
    FRAME_COORDINATE_SCALE,
    FRAME_FULL_STRENGTH,
    FRAME_QUARTER_TURN,
    MAX_MINOR_ENTRIES,
    RecordBufferOverflowError,
    TimelineRow,
    UnitFrame,
)
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core.table import NO_INDEX

MOVEMENT_THRESHOLD_M = 25
"""The mean distance moved since the last frame from which `frame_minutes` applies instead of `still_frame_minutes`."""
UNIT_EVENTS_MASK = (1 << BattleEventType.PLAN_EVENT) - 1
"""The event types of a unit that the timeline records."""
LOGGED_ONCE_MASK = (
    (1 << BattleEventType.OPENED_FIRE) | (1 << BattleEventType.OUTFLANKED) | (1 << BattleEventType.PURSUIT)
)


@jit_inline
def append_entry(
    entries: RecordArray[TimelineRow],
    battle: BattleState,
    event_type: int,
    detail: int,
    unit_index: int,
    other_index: int,
) -> None:
    """Append a `TimelineRow` of `event_type`, `detail`, `unit_index` and `other_index`, unless `entries` is empty."""
    if len(entries) > 0:
        if battle.entry_stop >= len(entries):
            raise RecordBufferOverflowError("RecordBuffers.entries has no room for another timeline entry")
        entry = entries[battle.entry_stop]
        entry.minute, entry.event_type, entry.detail = battle.minute, event_type, detail
        entry.unit, entry.other = unit_index, other_index
        battle.entry_stop += 1


@jit_inline
def filter_events(index: int, blocks: RecordArray[Block], minute: int) -> int:
    """Return the mask of the events of block `index` to log. Two units that make contact get one entry."""
    block = blocks[index]
    event_mask = block.event_mask & ~(block.logged_mask & LOGGED_ONCE_MASK) & UNIT_EVENTS_MASK
    if event_mask & get_event_mask(BattleEventType.CONTACT):
        opponent = blocks[get_opponent_index(block)]
        is_duplicate = (
            get_opponent_index(opponent) == index
            and opponent.event_mask & get_event_mask(BattleEventType.CONTACT) != 0
            and opponent.index < index
        )
        if is_duplicate or min(block.routed_minute, opponent.routed_minute) < minute:
            event_mask &= ~get_event_mask(BattleEventType.CONTACT)
    if block.entry_count < MAX_MINOR_ENTRIES:
        return event_mask
    return event_mask & -get_event_mask(BattleEventType.LEADER_FELL)


@jit_inline
def log_unit_events(
    index: int, blocks: RecordArray[Block], entries: RecordArray[TimelineRow], battle: BattleState
) -> None:
    """Append this minute's events of block `index` to `entries`, in the order of `BattleEventType`."""
    block, event_mask, event_type = blocks[index], filter_events(index, blocks, battle.minute), 0
    block.logged_mask |= event_mask
    while event_mask >> event_type:
        if event_mask & get_event_mask(event_type):
            is_melee_event = BattleEventType.CONTACT <= event_type <= BattleEventType.PURSUIT
            detail, other_index = 0, get_opponent_index(block) if is_melee_event else NO_INDEX
            if event_type == BattleEventType.SHAKEN or event_type == BattleEventType.ROUTED:
                detail, other_index = block.peak_strain_cause, block.peak_strain_source
            elif event_type == BattleEventType.OPENED_FIRE:
                other_index = block.target_index
            elif event_type == BattleEventType.ORDER:
                detail = block.order
            other_unit_index = NO_INDEX if other_index == NO_INDEX else blocks[other_index].unit_index
            append_entry(entries, battle, event_type, detail, block.unit_index, other_unit_index)
            block.entry_count += 1
        event_type += 1


@jit_inline
def encode_bearing(block: Block) -> int:
    """Return the facing of `block` as a diamond angle, clockwise from the y axis, which needs no trigonometry."""
    x_fraction = block.facing_x / (abs(block.facing_x) + abs(block.facing_y))
    quarter_turns = 4 + x_fraction if block.facing_y >= 0 else 2 - x_fraction
    return int(quarter_turns * FRAME_QUARTER_TURN + 0.5) % (4 * FRAME_QUARTER_TURN)


@jit_inline
def is_frame_due(battle: BattleState, unit_count: int, rules: BattleRules) -> bool:
    """Return whether to record a frame. They are more frequent while the battle's `unit_count` units are moving."""
    elapsed_minutes = battle.minute - battle.last_frame_minute
    is_moving = battle.moved_since_frame_m >= MOVEMENT_THRESHOLD_M * unit_count
    return (
        battle.minute == 0
        or elapsed_minutes >= rules.still_frame_minutes
        or (is_moving and elapsed_minutes >= rules.frame_minutes)
    )


@jit_inline
def append_frame(blocks: RecordArray[Block], frames: RecordArray[UnitFrame], battle: BattleState) -> None:
    """Append a frame to `frames`: a header row whose x is the minute, then one row for each unit."""
    if battle.frame_stop + 1 + len(blocks) > len(frames):
        raise RecordBufferOverflowError("RecordBuffers.frames has no room for another replay frame")
    header = frames[battle.frame_stop]
    header.x, header.y, header.bearing, header.men, header.status = battle.minute, 0, 0, 0, 0
    battle.frame_stop += 1
    battle.last_frame_minute, battle.moved_since_frame_m = battle.minute, 0.0
    for index in range(len(blocks)):
        block = blocks[index]
        frame = frames[battle.frame_stop + block.unit_index]
        frame.x = int(clamp_value(block.x / battle.half_width_m, -1.0, 1.0) * FRAME_COORDINATE_SCALE)
        frame.y = int(clamp_value(block.y / battle.half_depth_m, -1.0, 1.0) * FRAME_COORDINATE_SCALE)
        frame.bearing = encode_bearing(block)
        frame.men = int(block.men / block.starting_men * FRAME_FULL_STRENGTH + 0.5)
        frame.status = block.status | (8 if block.is_engaged else 0) | (block.order << 4)
    battle.frame_stop += len(blocks)
