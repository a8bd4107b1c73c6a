"""Moving, turning, and making and breaking contact."""

from math import sqrt

from realmwar.battles.kernel.enums import (
    BattleEventType,
    OrderType,
)
from realmwar.battles.kernel.jit import (
    clamp_value,
    get_event_mask,
    jit_inline,
    select_value,
)
from realmwar.battles.kernel.layout.battle import (
    ArmyState,
    BattleState,
)
from realmwar.battles.kernel.layout.block import NEVER, Block
from realmwar.battles.ruleset.battle import BattleRules


@jit_inline
def measure_gap(block: Block, target: Block) -> None:
    """Set the gap and the direction from `block` to `target`, treating each as a segment as long as its frontage."""
    x, y = target.x - block.x, target.y - block.y
    along_target_m = clamp_value(
        y * target.facing_x - x * target.facing_y, -target.frontage_m / 2, target.frontage_m / 2
    )
    x, y = x + along_target_m * target.facing_y, y - along_target_m * target.facing_x
    along_own_m = clamp_value(x * block.facing_y - y * block.facing_x, -block.frontage_m / 2, block.frontage_m / 2)
    # The extra millimetre defines a direction for units whose segments intersect.
    x += block.facing_x * 0.001 - along_own_m * block.facing_y
    y += block.facing_y * 0.001 + along_own_m * block.facing_x
    distance_m = max(sqrt(x * x + y * y), 1e-9)
    # Pushes by several enemies can move a unit in contact past its target's segment. That is an overlap, not a rear
    # attack, so the direction keeps its sign.
    sign = select_value((x * block.target_direction_x + y * block.target_direction_y) * block.in_contact < 0, -1.0, 1.0)
    scale = sign / distance_m
    block.target_direction_x, block.target_direction_y = x * scale, y * scale
    block.gap_m = sign * distance_m - (block.depth_m + target.depth_m) / 2


@jit_inline
def needs_turn(block: Block) -> bool:
    """Return whether the facing of `block` is more than about 8 degrees from its heading."""
    return block.facing_x * block.heading_x + block.facing_y * block.heading_y < 0.99


@jit_inline
def set_facing(block: Block, x: float, y: float) -> None:
    """Face `block` along the unit vector (`x`, `y`), and update its bounding box."""
    block.facing_x, block.facing_y = x, y
    block.half_extent_x_m = (abs(y) * block.frontage_m + abs(x) * block.depth_m) / 2
    block.half_extent_y_m = (abs(x) * block.frontage_m + abs(y) * block.depth_m) / 2


@jit_inline
def turn_to_heading(block: Block, rules: BattleRules) -> None:
    """Turn `block` towards its heading, no faster than its outer file can march. Out of contact it can also reverse."""
    x, y = block.facing_x, block.facing_y
    cosine, sine = x * block.heading_x + y * block.heading_y, x * block.heading_y - y * block.heading_x
    max_tangent = 2 * block.speed_m / block.frontage_m
    if block.in_contact:
        max_tangent = min(max_tangent, rules.melee.wheel)
    elif cosine < 0:
        x, y, cosine, sine = -x, -y, -cosine, -sine
    if cosine > 0 and abs(sine) <= max_tangent * cosine:
        x, y = block.heading_x, block.heading_y
    else:
        tangent = max_tangent if sine > 0 else -max_tangent
        length = sqrt(1 + tangent * tangent)
        x, y = (x - tangent * y) / length, (y + tangent * x) / length
    set_facing(block, x, y)


@jit_inline
def limit_steps(block: Block, target: Block, rules: BattleRules) -> bool:
    """Return whether `block` and `target` would meet this minute. If so, limit both steps to the meeting point."""
    x, y = block.step_x - target.step_x, block.step_y - target.step_y
    closing_m = x * block.target_direction_x + y * block.target_direction_y
    if closing_m >= block.gap_m - rules.melee.reach_m:
        step_fraction = min(block.gap_m / closing_m, 1.0)
        lateral_m = abs(x * block.target_direction_y - y * block.target_direction_x) * step_fraction
        if lateral_m <= (block.frontage_m + target.frontage_m) / 2 + rules.melee.reach_m:
            block.step_fraction = min(block.step_fraction, step_fraction)
            target.step_fraction = min(target.step_fraction, step_fraction)
            return True
    if block.run_up_m > 0:
        # A third unit may stop the target, so the step ends at the target's current position at the latest.
        step_m = abs(block.step_x) + abs(block.step_y)
        block.step_fraction = min(block.step_fraction, block.gap_m / max(step_m, block.gap_m))
    return False


@jit_inline
def update_remaining_gap(block: Block, target: Block) -> None:
    """Set the gap of `block` to what remains after it and `target` take their limited steps."""
    x = block.step_x * block.step_fraction - target.step_x * target.step_fraction
    y = block.step_y * block.step_fraction - target.step_y * target.step_fraction
    block.gap_m = max(block.gap_m - x * block.target_direction_x - y * block.target_direction_y, 0.0)


@jit_inline
def compute_mass_per_m(block: Block) -> float:
    """Return the weight of `block` per metre of its frontage."""
    return block.men * block.weight / block.frontage_m


@jit_inline
def update_push_factors(block: Block, rules: BattleRules) -> None:
    """Set how `block` pushes and is pushed, by the square of its mass per metre. A garrison does neither."""
    squared_mass = compute_mass_per_m(block) * compute_mass_per_m(block)
    block.push_force = squared_mass * rules.melee.push_m * block.fortune_factor * (not block.is_garrisoned)
    block.push_taken_factor = (not block.is_garrisoned) / squared_mass


@jit_inline
def is_disengaging(block: Block) -> bool:
    """Return whether the order of `block` makes it try to break contact."""
    return (block.order == OrderType.WITHDRAW) | (block.order == OrderType.SKIRMISH)


@jit_inline
def break_contact(block: Block, x: float, y: float, minute: int) -> None:
    """Move `block` by (`x`, `y`) metres, and end its contacts from the next minute."""
    block.x, block.y = block.x + x, block.y + y
    block.disengaged_minute, block.needs_update = minute, True


@jit_inline
def retreat_from_contact(block: Block, minute: int, rules: BattleRules) -> None:
    """Break the contacts of `block` by moving it out of reach, towards its own edge of the field."""
    break_contact(block, 0.0, -block.forward_sign * (rules.melee.reach_m + block.speed_m / 2), minute)


@jit_inline
def apply_step(block: Block, battle: BattleState, rules: BattleRules) -> None:
    """Move `block` by its step. It also rides on if its charge broke through, or retreats if it escaped."""
    x, y = block.step_x * block.step_fraction, block.step_y * block.step_fraction
    block.moved_since_scan_m += abs(x) + abs(y)
    battle.moved_since_frame_m += abs(x) + abs(y)
    block.run_up_m = block.run_up_m * (block.enemy_frontage_m == 0)
    if block.breakthrough_margin > 0:
        ride_m = block.depth_m + rules.charge.ride_on_m
        break_contact(block, block.facing_x * ride_m, block.facing_y * ride_m, battle.minute)
        block.event_mask &= ~get_event_mask(BattleEventType.CHARGE_STOPPED)
        block.event_mask |= get_event_mask(BattleEventType.BROKE_THROUGH)
    elif block.escape_margin > 0:
        retreat_from_contact(block, battle.minute, rules)
        block.event_mask |= get_event_mask(BattleEventType.GOT_AWAY)
    block.x = clamp_value(block.x + x, -battle.half_width_m, battle.half_width_m)
    block.y = clamp_value(block.y + y, -battle.half_depth_m, battle.half_depth_m)
    block.step_x = block.step_y = block.escape_margin = block.breakthrough_margin = 0.0


@jit_inline
def has_withdrawn(block: Block, battle: BattleState) -> bool:
    """Return whether `block` is withdrawing and has reached its own edge of the field."""
    return (block.order == OrderType.WITHDRAW) & (block.y * block.forward_sign <= -battle.half_depth_m)


@jit_inline
def remove_from_field(block: Block, army: ArmyState, status: int) -> None:
    """Give `block`, a unit of `army`, the final `status`. It takes no further losses or morale checks."""
    block.status, block.ammunition, block.critical_men, block.strain_threshold = status, 0, -1.0, NEVER
    block.strength_factor = block.pending_losses = block.enemy_frontage_m = block.missile_damage_taken_factor = 0.0
    block.in_contact = block.is_engaged = False
    block.needs_update = army.is_roster_stale = True
