"""What each order makes a unit do in a minute. An order sets only the step and heading; a later phase moves it."""

from math import sqrt

from realmwar.battles.kernel.enums import (
    BattleEventType,
    OrderType,
    UnitStatus,
)
from realmwar.battles.kernel.jit import (
    clamp_value,
    get_event_mask,
    is_standing,
    jit_inline,
    select_value,
)
from realmwar.battles.kernel.layout.arrays import RecordArray
from realmwar.battles.kernel.layout.battle import (
    ArmyState,
    BattleState,
)
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.missiles import compute_missile_range
from realmwar.battles.kernel.movement import is_disengaging, update_push_factors
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core.table import NO_INDEX
from realmwar.state.units import Stance


@jit_inline
def is_offensive(order: int) -> bool:
    """Return whether `order`, an `OrderType`, is one that a shaken unit does not accept."""
    return OrderType.ADVANCE <= order <= OrderType.RUSH or order == OrderType.SUPPORT


@jit_inline
def try_set_order(block: Block, order: int, x: float, y: float) -> bool:
    """Give `block` the `order` with the destination (`x`, `y`) if its status and stance allow; return whether so."""
    if (
        not is_standing(block)
        or block.stance == Stance.EVASIVE
        or (block.status == UnitStatus.SHAKEN and is_offensive(order))
    ):
        return False
    block.order, block.destination_x, block.destination_y, block.auto_engage_mask = order, x, y, 0
    block.needs_update = True
    return True


@jit_inline
def apply_auto_engage(block: Block, army: ArmyState, minute: int) -> None:
    """Make `block` seek the enemy on an event in its `auto_engage_mask`, or advance once another unit of `army` has."""
    if block.event_mask & block.auto_engage_mask:
        army.first_engage_minute = min(army.first_engage_minute, minute)
        try_set_order(block, OrderType.SEEK_ENEMY, block.x, block.y)
    elif block.order == OrderType.HOLD and army.first_engage_minute < minute:
        block.order, block.needs_update = OrderType.ADVANCE, True


@jit_inline
def set_heading_to_target(block: Block) -> None:
    """Make `block` turn towards its target."""
    block.heading_x, block.heading_y = block.target_direction_x, block.target_direction_y


@jit_inline
def set_step_to_target(block: Block, distance_m: float) -> None:
    """Set the step of `block` to `distance_m` towards its target, or away from it if negative."""
    block.step_x, block.step_y = block.target_direction_x * distance_m, block.target_direction_y * distance_m


@jit_inline
def keep_contact(block: Block, target: Block) -> None:
    """Close the gap between `block` and `target`, the narrower moving further. Turn unless an enemy is in front."""
    if not block.is_garrisoned:
        set_step_to_target(block, block.gap_m * target.frontage_m / (block.frontage_m + target.frontage_m))
    block.heading_x = select_value(block.has_enemy_in_front, block.facing_x, block.target_direction_x)
    block.heading_y = select_value(block.has_enemy_in_front, block.facing_y, block.target_direction_y)


@jit_inline
def plan_attack(block: Block, target: Block, rules: BattleRules) -> float:
    """Step `block` towards `target`, or into missile range of it. Return the metres added to its run-up.

    A unit that intends to shoot does not rush, which would take it in front of the line that protects it.
    """
    set_heading_to_target(block)
    if block.is_ranged and block.ammunition > 0:
        excess_m = block.gap_m - compute_missile_range(block, target, rules) * rules.missiles.stand_off
        set_step_to_target(block, clamp_value(excess_m, 0.0, block.speed_m))
        return 0.0
    speed_m = block.speed_m * select_value(block.order == OrderType.RUSH, rules.orders.rush_pace, 1.0)
    set_step_to_target(block, speed_m)
    return min(speed_m, block.gap_m)


@jit_inline
def plan_advance(block: Block, battle: BattleState) -> float:
    """Step `block` straight ahead at its formation's speed. Return the metres added to its run-up.

    Features do not slow a unit in the default line, so that the line stays straight.
    """
    speed_m = min(block.base_speed_m if block.auto_engage_mask else block.speed_m, block.max_advance_speed_m)
    block.step_x, block.step_y = block.facing_x * speed_m, block.facing_y * speed_m
    if block.target_direction_x * block.facing_x + block.target_direction_y * block.facing_y <= 0:
        block.event_mask |= get_event_mask(BattleEventType.ARRIVED)
    if abs(block.x + block.step_x) >= battle.half_width_m or abs(block.y + block.step_y) >= battle.half_depth_m:
        block.order = OrderType.SEEK_ENEMY
    return min(speed_m, block.gap_m)


@jit_inline
def plan_move_to_destination(block: Block) -> bool:
    """Step `block` towards its destination. Return True, with no step, if it is already within a metre of it."""
    x, y = block.destination_x - block.x, block.destination_y - block.y
    distance_m = sqrt(x * x + y * y)
    if distance_m < 1:
        return True
    fraction = min(1.0, block.speed_m / distance_m)
    block.step_x, block.step_y = x * fraction, y * fraction
    if fraction < 1:
        block.heading_x, block.heading_y = x / distance_m, y / distance_m
    else:
        set_heading_to_target(block)
    return False


@jit_inline
def plan_skirmish(block: Block, target: Block, rules: BattleRules) -> None:
    """Keep `block` within missile range of `target`, but out of its reach if it is free and has an offensive order."""
    safe_gap_m = target.speed_m + rules.melee.reach_m
    if block.ammunition > 0:
        desired_gap_m = compute_missile_range(block, target, rules) * rules.missiles.stand_off
    else:
        desired_gap_m = 2 * safe_gap_m
    if not target.is_engaged and is_offensive(target.order):
        desired_gap_m = max(desired_gap_m, safe_gap_m)
    set_step_to_target(block, clamp_value(block.gap_m - desired_gap_m, -block.speed_m, block.speed_m))
    set_heading_to_target(block)


@jit_inline
def should_counterattack(block: Block, target: Block, rules: BattleRules) -> bool:
    """Return whether the defending `block` attacks `target`, which must be within `defend_m` of its destination.

    It gives up a defence bonus only against a target that is already engaged.
    """
    x = block.x + block.target_direction_x * block.gap_m - block.destination_x
    y = block.y + block.target_direction_y * block.gap_m - block.destination_y
    is_near = x * x + y * y <= rules.orders.defend_m * rules.orders.defend_m
    return is_near and (target.is_engaged or block.defence_bonus == 0)


@jit_inline
def update_support(block: Block, target: Block, blocks: RecordArray[Block], rules: BattleRules) -> bool:
    """Set the destination of `block` behind the unit that it supports, and return whether to attack `target` instead.

    With no supported unit, it attacks within `defend_m`, or within `support_m` if the target is engaged.
    """
    if block.supported_index == NO_INDEX:
        return block.gap_m <= (rules.orders.support_m if target.is_engaged else rules.orders.defend_m)
    supported = blocks[block.supported_index]
    block.destination_x, block.destination_y = supported.x, supported.y - block.forward_sign * rules.orders.engage_m
    return supported.is_engaged or not is_standing(supported) or block.gap_m <= rules.orders.engage_m


@jit_inline
def plan_free_move(
    block: Block, target: Block, blocks: RecordArray[Block], battle: BattleState, rules: BattleRules
) -> float:
    """Set the step of `block`, which is not in contact with `target`, by its order. Return the metres of run-up."""
    if block.order == OrderType.ADVANCE:
        if block.gap_m > max(rules.orders.engage_m, block.range_m if block.is_ranged else 0.0):
            return plan_advance(block, battle)
        block.order = OrderType.SEEK_ENEMY
    order = block.order
    if (
        order == OrderType.SEEK_ENEMY
        or order == OrderType.RUSH
        or (order == OrderType.DEFEND and should_counterattack(block, target, rules))
        or (order == OrderType.SUPPORT and update_support(block, target, blocks, rules))
    ):
        return plan_attack(block, target, rules)
    if order == OrderType.SKIRMISH:
        plan_skirmish(block, target, rules)
    elif order != OrderType.HOLD and plan_move_to_destination(block):
        block.event_mask |= get_event_mask(BattleEventType.ARRIVED)
        set_heading_to_target(block)
    return 0.0


@jit_inline
def plan_unit_move(block: Block, blocks: RecordArray[Block], battle: BattleState, rules: BattleRules) -> None:
    """Set the step and heading of `block`. A unit in contact only keeps contact, and a disordered one does nothing."""
    run_up_m, block.step_fraction = 0.0, 1.0
    block.in_contact = block.gap_m <= rules.melee.reach_m
    if block.disordered_until_minute >= battle.minute:
        pass
    elif block.in_contact:
        keep_contact(block, blocks[block.target_index])
    else:
        if block.order == OrderType.WITHDRAW:
            block.step_y = -block.forward_sign * block.speed_m  # It keeps facing the enemy.
        else:
            run_up_m = plan_free_move(block, blocks[block.target_index], blocks, battle, rules)
        block.is_halted = (block.step_x == 0) & (block.step_y == 0)
    block.run_up_m = (block.run_up_m + run_up_m) * (run_up_m > 0)
    block.defence_bonus = block.feature_defence * block.is_halted
    block.is_garrisoned = (block.order == OrderType.GARRISON) & (block.defence_bonus > 0)
    update_push_factors(block, rules)


@jit_inline
def must_stay_active(block: Block, minute: int) -> bool:
    """Return whether `block` may have to act next minute even if neither it nor its target moves."""
    trigger_mask = block.auto_engage_mask | block.follow_up_mask
    is_waiting = (trigger_mask & get_event_mask(BattleEventType.ENEMY_NEAR) != 0) | (block.order == OrderType.SUPPORT)
    return is_waiting & (not block.in_contact) | is_disengaging(block) | (block.disordered_until_minute >= minute)
