"""Missile fire: range, damage, and the spread of a wide volley."""

from math import sqrt

from realmwar.battles.kernel.enums import (
    BattleEventType,
    OrderType,
)
from realmwar.battles.kernel.jit import (
    clamp_value,
    get_event_mask,
    is_standing,
    jit_inline,
)
from realmwar.battles.kernel.layout.arrays import BlockIndices, RecordArray
from realmwar.battles.kernel.layout.battle import (
    ArmyState,
)
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.roster import compute_squared_gap
from realmwar.battles.ruleset.battle import BattleRules


@jit_inline
def compute_missile_range(block: Block, target: Block, rules: BattleRules) -> float:
    """Return the range of `block` in metres, which increases with its height above `target`."""
    return block.range_m * (1 + max(block.height_m - target.height_m, 0.0) * rules.missiles.height_range)


@jit_inline
def can_shoot(block: Block) -> bool:
    """Return whether `block` may shoot. `is_engaged` lags by a minute, so a charged unit fires one last volley."""
    return (block.ammunition > 0) & (not block.is_engaged) & (block.order != OrderType.WITHDRAW)


@jit_inline
def add_missile_losses(victim: Block, damage: float, rules: BattleRules) -> None:
    """Add `damage`, in men, to the losses of `victim`, reduced by its protection and if it is in melee."""
    melee_factor = rules.missiles.into_melee if victim.is_engaged else 1.0
    victim.pending_losses += damage * melee_factor * victim.missile_damage_taken_factor * (1 - victim.cover)
    victim.event_mask |= get_event_mask(BattleEventType.UNDER_FIRE)


@jit_inline
def compute_width_under_fire(victim: Block, shooter: Block, target: Block, max_distance_m: float) -> float:
    """Return the frontage of `victim` under a volley as wide as `shooter` and centred on `target`.

    It is 0 if `victim` is more than `max_distance_m` from `shooter`.
    """
    overlap_m = shooter.frontage_m / 2 - abs(victim.x - target.x) + victim.frontage_m / 2
    is_in_range = compute_squared_gap(shooter, victim) <= max_distance_m * max_distance_m
    return clamp_value(overlap_m, 0.0, victim.frontage_m) * is_in_range


@jit_inline
def spread_volley(
    damage: float,
    shooter: Block,
    target: Block,
    blocks: RecordArray[Block],
    roster: BlockIndices,
    enemy_army: ArmyState,
    rules: BattleRules,
) -> None:
    """Divide the `damage` of `shooter` among `target` and its neighbours in `enemy_army` that are about as near."""
    start, stop, half_width_m = target.roster_index, target.roster_index + 1, shooter.frontage_m / 2
    while start > enemy_army.block_start and target.x - blocks[roster[start]].x <= half_width_m:
        start -= 1
    while stop < enemy_army.roster_stop and blocks[roster[stop - 1]].x - target.x <= half_width_m:
        stop += 1
    max_distance_m, total_width_m = sqrt(compute_squared_gap(shooter, target)) + rules.missiles.beaten_depth_m, 0.0
    for index in roster[start:stop]:
        total_width_m += compute_width_under_fire(blocks[index], shooter, target, max_distance_m)
    for index in roster[start:stop]:
        width_m = compute_width_under_fire(blocks[index], shooter, target, max_distance_m)
        if width_m > 0:
            add_missile_losses(blocks[index], damage * width_m / total_width_m, rules)


@jit_inline
def fire_volley(
    shooter: Block, blocks: RecordArray[Block], roster: BlockIndices, enemy_army: ArmyState, rules: BattleRules
) -> None:
    """Fire one volley from `shooter` at its target in `enemy_army`, if that is in range."""
    target = blocks[shooter.target_index]
    range_m = compute_missile_range(shooter, target, rules)
    if shooter.gap_m > range_m:
        return
    damage = shooter.men * shooter.missile_damage * (1 - rules.missiles.falloff * max(shooter.gap_m, 0.0) / range_m)
    if is_standing(target) & (shooter.starting_men > target.starting_men * rules.missiles.concentration):
        spread_volley(damage, shooter, target, blocks, roster, enemy_army, rules)
    else:
        add_missile_losses(target, damage, rules)
    shooter.ammunition -= 1
    shooter.needs_update |= shooter.ammunition == 0
    shooter.event_mask |= get_event_mask(BattleEventType.OPENED_FIRE) | (
        get_event_mask(BattleEventType.OUT_OF_AMMUNITION) if shooter.ammunition == 0 else 0
    )
