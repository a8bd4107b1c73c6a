"""Melee: tactical advantage, damage, flank attacks, charges and pushes.

A unit divides its frontage among the enemies in contact with it, in proportion to theirs. So the line of contact, and
all that follows from it, is the same however an army is divided into units.
"""

from realmwar.battles.kernel.enums import BattleEventType, BattleRollPurpose, MoraleCheckCause, OrderType, UnitStatus
from realmwar.battles.kernel.jit import (
    clamp_value,
    get_event_mask,
    get_opponent_index,
    is_standing,
    jit_inline,
    select_value,
)
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.morale import add_strain
from realmwar.battles.kernel.movement import compute_mass_per_m, is_disengaging
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core import rng

ARC_COSINE = 0.5
"""The cosine of 60 degrees: the half-angle of a unit's front arc, and of its rear arc."""


@jit_inline
def is_in_front_arc(block: Block, x: float, y: float) -> bool:
    """Return whether the unit vector (`x`, `y`) is in the front arc of `block`. A routed unit has no front."""
    return (block.facing_x * x + block.facing_y * y >= ARC_COSINE) & (block.status != UnitStatus.ROUTED)


@jit_inline
def compute_exposure(block: Block, x: float, y: float, elapsed_minutes: int, rules: BattleRules) -> float:
    """Return the exposure of `block` to an enemy in the direction (`x`, `y`): from 0 in front to 1 in the rear.

    Once `elapsed_minutes` of contact reach `surprise_minutes`, it counts only as far as the unit has too few men to
    face both ways.
    """
    cosine = block.facing_x * x + block.facing_y * y
    is_exposed = (cosine < ARC_COSINE) & (not block.is_garrisoned)
    exposure = select_value(cosine <= -ARC_COSINE, 1.0, rules.melee.flank_share) * is_exposed
    unopposed_fraction = clamp_value(block.enemy_frontage_m / block.frontage_m - 1, 0.0, 1.0)
    exposure *= select_value(elapsed_minutes < rules.melee.surprise_minutes, 1.0, unopposed_fraction)
    return select_value(block.status == UnitStatus.ROUTED, 1.0, exposure)


@jit_inline
def add_flank_strain(
    victim: Block, enemy: Block, contact_m: float, exposure: float, is_first_minute: bool, rules: BattleRules
) -> None:
    """Strain `victim` for its `exposure` to `enemy` along `contact_m`, at a higher rate if `is_first_minute`."""
    is_rear_attack = exposure > rules.melee.flank_share
    strain = exposure * (rules.morale.rear_strain if is_first_minute else rules.morale.lasting_rear_strain)
    cause = MoraleCheckCause.REAR_ATTACK if is_rear_attack else MoraleCheckCause.FLANK_ATTACK
    add_strain(victim, strain * contact_m / victim.frontage_m, cause, enemy.index)
    victim.event_mask |= get_event_mask(BattleEventType.OUTFLANKED) * (exposure > 0)


@jit_inline
def is_charging(block: Block, rules: BattleRules) -> bool:
    """Return whether `block` is steady and has had the run-up that a charge or a rush needs."""
    return (block.run_up_m >= rules.charge.run_up_m) & (block.status == UnitStatus.STEADY)


@jit_inline
def compute_shock_factor(block: Block, victim: Block, rules: BattleRules) -> float:
    """Return the factor on a charge or a flank attack by `block`, which is below 1 against a much wider `victim`."""
    frontage_ratio = block.frontage_m / (victim.frontage_m * rules.melee.shock_frontage)
    return clamp_value(frontage_ratio, rules.melee.least_shock, 1.0)


@jit_inline
def compute_charge_bonus(block: Block, victim: Block, rules: BattleRules) -> float:
    """Return what a charge or a rush by `block` adds to its attack in the minute that it strikes `victim`."""
    bonus = block.charge + rules.orders.rush_attack * (block.order == OrderType.RUSH)
    return bonus * victim.footing * compute_shock_factor(block, victim, rules) * is_charging(block, rules)


@jit_inline
def roll_margin(block: Block, target: Block, minute: int) -> float:
    """Return a roll of 0 to 100 for `block` minus one for `target`. Each is half of one draw from a joint stream."""
    bits = rng.draw_bits(block.rng_stream ^ target.rng_stream, minute, BattleRollPurpose.ADVANTAGE)
    return (((bits >> 32) & 0xFFFFFFFF) - (bits & 0xFFFFFFFF)) * (100 / 2**32)


@jit_inline
def compute_flank_damage_factor(own_exposure: float, enemy_exposure: float, rules: BattleRules) -> float:
    """Return the factor on the damage that a unit with `own_exposure` deals to an enemy with `enemy_exposure`."""
    return (1 + enemy_exposure * rules.melee.rear_damage) * (1 - own_exposure * rules.melee.rear_hindrance)


@jit_inline
def resolve_charge(
    victim: Block, charger: Block, contact_m: float, margin: float, exposure: float, minute: int, rules: BattleRules
) -> None:
    """If `charger` is charging, apply its charge to `victim` along `contact_m`.

    It breaks through if the charger's `margin` exceeds the victim's resistance, which its `exposure` lowers.
    """
    if charger.charge * is_charging(charger, rules) == 0:
        return
    contact_fraction = contact_m / victim.frontage_m
    resistance = compute_mass_per_m(victim) * rules.charge.resistance * (1 - exposure * rules.melee.rear_hindrance)
    resistance *= rules.charge.shaken_resistance if victim.status == UnitStatus.SHAKEN else 1.0
    resistance += rules.charge.counter_resistance if victim.charge > 0 and is_charging(victim, rules) else 0.0
    excess = margin * victim.footing - resistance
    charger.breakthrough_margin = excess if get_opponent_index(charger) == victim.index else charger.breakthrough_margin
    charger.event_mask |= get_event_mask(BattleEventType.CHARGE_STOPPED)
    strain = contact_fraction * victim.footing * rules.morale.charge_strain
    add_strain(victim, strain, MoraleCheckCause.CHARGE, charger.index)
    if excess > 0:
        victim.pending_losses += contact_m * charger.melee_damage * victim.damage_taken_factor * rules.charge.trampling
        if contact_fraction >= 0.5:
            victim.disordered_until_minute, victim.needs_update = minute + rules.charge.disorder_minutes, True


@jit_inline
def add_envelopment_strain(
    block: Block, target: Block, overlap: float, fraction_per_m: float, rules: BattleRules
) -> None:
    """Strain whichever of `block` and `target` faces more enemy frontage, for the `overlap` above `most_overlap`.

    `fraction_per_m` is the inverse of that enemy frontage.
    """
    victim, enemy = (block, target) if block.enemy_frontage_m > target.enemy_frontage_m else (target, block)
    excess = max(overlap - rules.melee.most_overlap, 0.0)
    strain = excess * rules.morale.surrounded_strain * enemy.frontage_m * fraction_per_m
    add_strain(victim, strain, MoraleCheckCause.SURROUNDED, enemy.index)


@jit_inline
def is_simple_melee(block: Block, target: Block) -> bool:
    """Return whether `block` and `target` are front to front on level ground, and neither charges or disengages."""
    x, y = block.target_direction_x, block.target_direction_y
    is_frontal = is_in_front_arc(block, x, y) & is_in_front_arc(target, -x, -y)
    is_static_and_level = block.run_up_m + target.run_up_m + block.height_m + target.height_m == 0
    return is_frontal & is_static_and_level & (not (is_disengaging(block) | is_disengaging(target)))


@jit_inline
def apply_melee_modifiers(
    block: Block, target: Block, contact_m: float, margin: float, minute: int, rules: BattleRules
) -> tuple[float, float, float]:
    """Apply flanks, height, charges and escapes to the clash of `block` and `target` along `contact_m`.

    Return the adjusted `margin`, and the factors on the damage dealt by `block` and by `target`.
    """
    x, y = block.target_direction_x, block.target_direction_y
    block.has_enemy_in_front |= is_in_front_arc(block, x, y)
    target.has_enemy_in_front |= is_in_front_arc(target, -x, -y)
    block_exposure = compute_exposure(block, x, y, minute - block.contact_minute, rules)
    target_exposure = compute_exposure(target, -x, -y, minute - block.contact_minute, rules)
    if block_exposure + target_exposure > 0 and max(block.status, target.status) < UnitStatus.ROUTED:
        block_exposure *= compute_shock_factor(target, block, rules)
        target_exposure *= compute_shock_factor(block, target, rules)
    height_bonus = (block.height_m - target.height_m) * rules.melee.height_attack
    margin += clamp_value(height_bonus, -rules.melee.most_height_attack, rules.melee.most_height_attack)
    margin += (target_exposure - block_exposure) * rules.melee.rear_attack
    if max(block.status, target.status) == UnitStatus.ROUTED:
        pursuit_mask = get_event_mask(BattleEventType.PURSUIT)
        block.event_mask |= pursuit_mask * is_standing(block)
        target.event_mask |= pursuit_mask * (is_standing(target) & (get_opponent_index(target) == block.index))
    else:
        if block_exposure + target_exposure > 0:
            add_flank_strain(block, target, contact_m, block_exposure, minute == block.contact_minute, rules)
            add_flank_strain(target, block, contact_m, target_exposure, minute == block.contact_minute, rules)
        if block.run_up_m + target.run_up_m > 0:
            margin += compute_charge_bonus(block, target, rules) - compute_charge_bonus(target, block, rules)
            resolve_charge(target, block, contact_m, margin, target_exposure, minute, rules)
            resolve_charge(block, target, contact_m, -margin, block_exposure, minute, rules)
    escape_margin = contact_m * (margin + (block.speed_m - target.speed_m) * rules.melee.speed_escape)
    block.escape_margin += escape_margin * is_disengaging(block)
    target.escape_margin -= escape_margin * is_disengaging(target)
    return (
        margin,
        compute_flank_damage_factor(block_exposure, target_exposure, rules),
        compute_flank_damage_factor(target_exposure, block_exposure, rules),
    )


@jit_inline
def add_melee_losses(victim: Block, enemy: Block, length_m: float, margin: float, rules: BattleRules) -> None:
    """Add to `victim` the losses from `length_m` of the front of `enemy`, whose `margin` raises them if positive."""
    margin_factor = 1 + max(margin, 0.0) * rules.melee.margin_damage
    victim.pending_losses += length_m * enemy.melee_damage * victim.damage_taken_factor * margin_factor


@jit_inline
def displace_block(block: Block, distance_m: float, x: float, y: float) -> None:
    """Push `block` back by `distance_m` along (`x`, `y`). A negative distance follows up, and causes no strain."""
    block.x += x * distance_m
    block.y += y * distance_m
    block.pushed_m += max(distance_m, 0.0)


@jit_inline
def resolve_push(block: Block, target: Block, margin: float, fraction_per_m: float, rules: BattleRules) -> None:
    """Move `block` and `target` towards the loser, who is `target` if `margin` is positive.

    Each moves by the fraction of its front that is in this contact: the other's frontage times `fraction_per_m`.
    """
    x, y = block.target_direction_x, block.target_direction_y
    forward_m = max(margin, 0.0) * (block.push_force * target.push_taken_factor)
    backward_m = min(margin, 0.0) * (target.push_force * block.push_taken_factor)
    push_m = clamp_value(forward_m + backward_m, -rules.melee.most_push_m, rules.melee.most_push_m) * fraction_per_m
    block_push_m, target_push_m = push_m * target.frontage_m, push_m * block.frontage_m
    displace_block(target, target_push_m, x, y)
    displace_block(block, -block_push_m, -x, -y)


@jit_inline
def resolve_clash(block: Block, target: Block, minute: int, rules: BattleRules) -> None:
    """Resolve one minute of melee between `block` and `target`. The margin is positive if `block` has the advantage."""
    max_enemy_frontage_m = max(block.enemy_frontage_m, target.enemy_frontage_m)
    fraction_per_m = 1 / max_enemy_frontage_m
    contact_m = block.frontage_m * target.frontage_m * fraction_per_m
    # The unit that faces less enemy frontage overlaps the other, and part of the overlap wraps round and strikes.
    overlap = max_enemy_frontage_m / min(block.enemy_frontage_m, target.enemy_frontage_m) - 1
    wrapping_m = contact_m * rules.melee.lap * min(overlap, rules.melee.most_overlap)
    block_length_m = contact_m + wrapping_m * (block.enemy_frontage_m < target.enemy_frontage_m)
    target_length_m = 2 * contact_m + wrapping_m - block_length_m
    add_envelopment_strain(block, target, overlap, fraction_per_m, rules)
    margin = block.attack + block.defence_bonus - target.attack - target.defence_bonus
    margin += roll_margin(block, target, minute)
    if block.is_simple_melee:
        block.has_enemy_in_front = target.has_enemy_in_front = True
    else:
        margin, block_factor, target_factor = apply_melee_modifiers(block, target, contact_m, margin, minute, rules)
        block_length_m, target_length_m = block_length_m * block_factor, target_length_m * target_factor
    add_melee_losses(target, block, block_length_m, margin, rules)
    add_melee_losses(block, target, target_length_m, -margin, rules)
    resolve_push(block, target, margin, fraction_per_m, rules)
