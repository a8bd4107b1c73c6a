"""Execution of plans: start positions, follow-up orders, triggers and logic elements."""

from realmwar.battles.kernel.enums import Anchor, BattleEventType, ConditionType, LogicOperator
from realmwar.battles.kernel.jit import clamp_value, get_event_mask, is_standing, jit_inline
from realmwar.battles.kernel.layout.arrays import RecordArray
from realmwar.battles.kernel.layout.battle import BattleState
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.layout.plans import (
    CommandRecord,
    ConditionRecord,
    PlacementRecord,
    PlanTables,
    ScriptRecord,
)
from realmwar.battles.kernel.movement import set_facing
from realmwar.battles.kernel.orders import try_set_order
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core.table import NO_INDEX, BoolArray, IntArray
from realmwar.diplomacy.relations import Side
from realmwar.state.units import Stance


@jit_inline
def confine_to_zone(block: Block, battle: BattleState, rules: BattleRules) -> None:
    """Move `block` into its side's deployment zone. The defenders' zone has a front limit of its own."""
    min_distance_m = rules.field.line_m if block.side == Side.ATTACKER else rules.field.defender_zone_m
    max_distance_m = rules.field.depth_m / 2 - rules.orders.engage_m
    block.x = clamp_value(block.x, -battle.half_width_m, battle.half_width_m)
    block.y = -block.forward_sign * clamp_value(-block.forward_sign * block.y, min_distance_m, max_distance_m)


@jit_inline
def apply_placement(
    placement: PlacementRecord, blocks: RecordArray[Block], block_of_slot: IntArray, rules: BattleRules
) -> None:
    """Position the units of `placement` side by side from left to right, or one behind another."""
    offset_m = 0.0
    for slot in range(placement.slot_start, placement.slot_stop):
        if block_of_slot[slot] != NO_INDEX and not placement.in_column:
            offset_m -= blocks[block_of_slot[slot]].frontage_m * (1 + rules.field.interval) / 2
    for slot in range(placement.slot_start, placement.slot_stop):
        if block_of_slot[slot] == NO_INDEX:
            continue
        block = blocks[block_of_slot[slot]]
        x, y = placement.facing_x * block.forward_sign, placement.facing_y * block.forward_sign
        set_facing(block, x, y)
        if placement.anchor != Anchor.NOWHERE:
            size_m = (block.depth_m if placement.in_column else block.frontage_m) * (1 + rules.field.interval)
            right_m, back_m = (0.0, offset_m) if placement.in_column else (offset_m + size_m / 2, 0.0)
            origin_x = block.sector_x if placement.anchor == Anchor.OWN_PART else 0.0
            block.x = placement.x + right_m * y - back_m * x + origin_x
            block.y = placement.y - right_m * x - back_m * y
            offset_m += size_m


@jit_inline
def issue_command(
    command: CommandRecord, only_slot: int, blocks: RecordArray[Block], block_of_slot: IntArray, battle: BattleState
) -> None:
    """Give the order of `command` to the unit in `only_slot`, or to all its units if that is NO_INDEX.

    A formation keeps its shape around the destination, and advances at the speed of its slowest standing unit.
    """
    sum_x, sum_y, unit_count, min_speed_m = 0.0, 0.0, 0, 1e300
    for slot in range(command.slot_start, command.slot_stop):
        if block_of_slot[slot] != NO_INDEX and is_standing(blocks[block_of_slot[slot]]):
            block = blocks[block_of_slot[slot]]
            sum_x, sum_y, unit_count = sum_x + block.x, sum_y + block.y, unit_count + 1
            min_speed_m = min(min_speed_m, block.base_speed_m)
    for slot in range(command.slot_start, command.slot_stop):
        if unit_count == 0 or block_of_slot[slot] == NO_INDEX or (only_slot != NO_INDEX and slot != only_slot):
            continue
        block = blocks[block_of_slot[slot]]
        x, y = block.x, block.y
        if command.anchor != Anchor.NOWHERE:
            x += command.x - sum_x / unit_count + (block.sector_x if command.anchor == Anchor.OWN_PART else 0.0)
            y += command.y - sum_y / unit_count
        x = clamp_value(x, -battle.half_width_m, battle.half_width_m)
        y = clamp_value(y, -battle.half_depth_m, battle.half_depth_m)
        if try_set_order(block, command.order, x, y):
            block.max_advance_speed_m = min_speed_m
            block.supported_index = (
                NO_INDEX if command.supported_slot == NO_INDEX else block_of_slot[command.supported_slot]
            )
            block.event_mask |= get_event_mask(BattleEventType.ORDER) if battle.minute > 0 else 0


@jit_inline
def init_script(
    script: ScriptRecord, plans: PlanTables, blocks: RecordArray[Block], battle: BattleState, rules: BattleRules
) -> None:
    """Map the slots of `script` to the blocks that are present, position those, and reset its elements."""
    block_of_slot = plans.block_of_slot
    for slot in range(script.slot_start, script.slot_stop):
        block_of_slot[slot] = NO_INDEX
    for index in range(len(blocks)):
        if script.slot_start <= blocks[index].slot < script.slot_stop:
            block_of_slot[blocks[index].slot] = index
    for placement_index in range(script.placement_start, script.placement_stop):
        apply_placement(plans.placements[placement_index], blocks, block_of_slot, rules)
    for slot in range(script.slot_start, script.slot_stop):
        if script.is_confined and block_of_slot[slot] != NO_INDEX:
            confine_to_zone(blocks[block_of_slot[slot]], battle, rules)
    for element_index in range(script.element_start, script.element_stop):
        element = plans.elements[element_index]
        plans.element_values[element_index] = plans.element_turned_true[element_index] = False
        for condition_index in range(element.condition_start, element.condition_stop):
            plans.condition_values[condition_index] = False


@jit_inline
def find_first_block(script: ScriptRecord, block_of_slot: IntArray) -> int:
    """Return the block index of the first unit of `script` that is present. A battle lists no script without one."""
    slot = script.slot_start
    while block_of_slot[slot] == NO_INDEX:
        slot += 1
    return int(block_of_slot[slot])


@jit_inline
def register_follow_up(command: CommandRecord, blocks: RecordArray[Block], block_of_slot: IntArray) -> None:
    """Add the event type of `command` to the `follow_up_mask` of each of its units that is not evasive."""
    for slot in range(command.slot_start, command.slot_stop):
        if block_of_slot[slot] != NO_INDEX and blocks[block_of_slot[slot]].stance != Stance.EVASIVE:
            block = blocks[block_of_slot[slot]]
            block.follow_up_mask |= get_event_mask(command.event_type)
            block.near_m = command.near_m if command.event_type == BattleEventType.ENEMY_NEAR else block.near_m


@jit_inline
def compute_destroyed_fraction(block: Block) -> float:
    """Return the fraction of its men that `block` has lost, or 1 if it is no longer standing."""
    return 1 - block.men / block.starting_men if is_standing(block) else 1.0


@jit_inline
def has_crossed(block: Block, line_y: float) -> bool:
    """Return whether `block` has moved from its start position onto or across the line at `line_y`."""
    return (block.starting_y - line_y) * (block.y - line_y) <= 0 and block.y != block.starting_y


@jit_inline
def evaluate_condition(
    condition: ConditionRecord,
    blocks: RecordArray[Block],
    block_of_slot: IntArray,
    element_values: BoolArray,
    minute: int,
) -> bool:
    """Return whether `condition` holds, given the current `element_values`. An absent unit counts as destroyed."""
    if condition.condition_type == ConditionType.ELEMENT:
        return bool(element_values[condition.subject_start])
    if condition.condition_type == ConditionType.MINUTE_REACHED:
        return minute >= condition.threshold
    if condition.condition_type == ConditionType.FORMATION_DESTROYED:
        lost_count = 0
        for slot in range(condition.subject_start, condition.subject_stop):
            lost_count += 1 if block_of_slot[slot] == NO_INDEX or not is_standing(blocks[block_of_slot[slot]]) else 0
        return lost_count / (condition.subject_stop - condition.subject_start) >= condition.threshold
    if block_of_slot[condition.subject_start] == NO_INDEX:
        return condition.condition_type == ConditionType.UNIT_DESTROYED
    block: Block = blocks[block_of_slot[condition.subject_start]]
    if condition.condition_type == ConditionType.UNIT_DESTROYED:
        return compute_destroyed_fraction(block) >= condition.threshold
    if condition.condition_type == ConditionType.LINE_CROSSED:
        return has_crossed(block, condition.threshold)
    return block.is_engaged


@jit_inline
def apply_operator(operator: int, true_count: int, input_count: int) -> bool:
    """Return the value of the `LogicOperator` `operator` when `true_count` of its `input_count` inputs are true."""
    if operator == LogicOperator.AND:
        return true_count == input_count
    if operator == LogicOperator.XOR:
        return true_count == 1
    return true_count == 0 if operator == LogicOperator.NOT else true_count > 0


@jit_inline
def evaluate_elements(script: ScriptRecord, plans: PlanTables, blocks: RecordArray[Block], minute: int) -> None:
    """Evaluate the elements of `script` in order. One that reads a later one gets the previous minute's value."""
    for element_index in range(script.element_start, script.element_stop):
        element, true_count = plans.elements[element_index], 0
        for condition_index in range(element.condition_start, element.condition_stop):
            condition = plans.conditions[condition_index]
            # LINE_CROSSED stays true even if the unit returns.
            if not (plans.condition_values[condition_index] and condition.condition_type == ConditionType.LINE_CROSSED):
                plans.condition_values[condition_index] = evaluate_condition(
                    condition, blocks, plans.block_of_slot, plans.element_values, minute
                )
            true_count += plans.condition_values[condition_index]
        value = apply_operator(element.operator, true_count, element.condition_stop - element.condition_start)
        plans.element_turned_true[element_index] = value and not plans.element_values[element_index]
        plans.element_values[element_index] = value


@jit_inline
def issue_follow_up(
    command: CommandRecord, blocks: RecordArray[Block], block_of_slot: IntArray, battle: BattleState
) -> None:
    """Give the follow-up `command` to each of its units to which its event has just happened for the first time."""
    for slot in range(command.slot_start, command.slot_stop):
        if block_of_slot[slot] != NO_INDEX:
            block = blocks[block_of_slot[slot]]
            if block.event_mask & block.follow_up_mask & get_event_mask(command.event_type):
                issue_command(command, slot, blocks, block_of_slot, battle)


@jit_inline
def issue_due_commands(
    script: ScriptRecord, plans: PlanTables, blocks: RecordArray[Block], battle: BattleState
) -> None:
    """Give the orders of `script` that are due. Of two for the same unit, the later one applies."""
    for command_index in range(script.command_start, script.command_stop):
        command = plans.commands[command_index]
        element_index = command.element_index
        if command.event_type != NO_INDEX:
            if battle.minute == 0:
                register_follow_up(command, blocks, plans.block_of_slot)
            else:
                issue_follow_up(command, blocks, plans.block_of_slot, battle)
        elif battle.minute == 0 if element_index == NO_INDEX else plans.element_turned_true[element_index]:
            issue_command(command, NO_INDEX, blocks, plans.block_of_slot, battle)
