"""Losses and morale.

Every shock adds to a unit's strain, in proportion to how much of the unit it affects, and each whole 1 of strain
causes a check. Strain decays, so only shocks that are close in time add up.
"""

from realmwar.battles.kernel.enums import BattleEventType, BattleRollPurpose, MoraleCheckCause, OrderType, UnitStatus
from realmwar.battles.kernel.jit import (
    clamp_value,
    draw_uniform,
    get_event_mask,
    get_opponent_index,
    is_standing,
    jit_inline,
)
from realmwar.battles.kernel.layout.arrays import BlockIndices, RecordArray
from realmwar.battles.kernel.layout.battle import ArmyState, BattleState
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.movement import remove_from_field
from realmwar.battles.kernel.orders import is_offensive, try_set_order
from realmwar.battles.kernel.roster import SEARCH_RADIUS, compute_squared_gap
from realmwar.battles.kernel.rout import rout_unit
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core.table import NO_INDEX
from realmwar.state.units import MAX_MORALE


@jit_inline
def update_peak_strain(block: Block, strain: float, cause: int, source_index: int) -> None:
    """If `strain` is the greatest on `block` this minute, keep its `cause` and `source_index` for the timeline."""
    is_greater = strain > block.peak_strain
    block.peak_strain_cause += is_greater * (cause - block.peak_strain_cause)
    block.peak_strain_source += is_greater * (source_index - block.peak_strain_source)
    block.peak_strain = max(block.peak_strain, strain)


@jit_inline
def add_strain(block: Block, strain: float, cause: int, source_index: int) -> None:
    """Add `strain` to `block`. `cause` is a `MoraleCheckCause`, and `source_index` a block index or NO_INDEX."""
    block.strain += strain
    update_peak_strain(block, strain, cause, source_index)


@jit_inline
def remove_leader(block: Block, army: ArmyState, rules: BattleRules) -> None:
    """Remove the leader's bonus from `block`, and strain it, or all of `army` next minute if he was the general."""
    block.critical_men = block.starting_men * rules.morale.last_remnant
    block.attack -= block.leader_attack_bonus
    if is_standing(block) and block.is_general:
        block.event_mask |= get_event_mask(BattleEventType.GENERAL_FELL)
        army.has_lost_general = True
    elif is_standing(block):
        block.event_mask |= get_event_mask(BattleEventType.LEADER_FELL)
        add_strain(block, 1.0, MoraleCheckCause.LEADER_FELL, NO_INDEX)


@jit_inline
def subtract_losses(block: Block) -> None:
    """Subtract the pending losses of `block`. Its frontage shrinks only once less than one rank is left."""
    block.men -= block.pending_losses
    block.frontage_m = min(block.frontage_m, block.men * block.spacing_m)


@jit_inline
def apply_critical_losses(block: Block, army: ArmyState, rules: BattleRules) -> None:
    """Remove the leader of `block`, a unit of `army` that is down to `critical_men`; at `last_remnant`, destroy it."""
    if block.men > block.starting_men * rules.morale.last_remnant:
        remove_leader(block, army, rules)
    else:
        block.men = block.frontage_m = 0.0
        block.event_mask |= get_event_mask(BattleEventType.DESTROYED)
        remove_from_field(block, army, UnitStatus.DESTROYED)


@jit_inline
def passes_morale_check(block: Block, minute: int, check_index: int, rules: BattleRules) -> bool:
    """Roll check `check_index` of this minute for `block`. Morale m, reduced for losses, passes m times in ten."""
    morale = block.morale - rules.morale.wear * (1 - block.men / block.starting_men)
    return draw_uniform(block.rng_stream, minute, BattleRollPurpose.MORALE + check_index) * MAX_MORALE < morale


@jit_inline
def shake_unit(block: Block, rules: BattleRules) -> None:
    """Make `block` shaken. With an offensive order or its stance's default, it defends its position instead."""
    block.status, block.strength_factor = UnitStatus.SHAKEN, rules.morale.shaken_heart
    block.event_mask |= get_event_mask(BattleEventType.SHAKEN)
    block.attack -= rules.morale.shaken_attack
    block.melee_damage *= rules.morale.shaken_damage
    block.damage_taken_factor *= rules.morale.shaken_losses
    if is_offensive(block.order) or block.auto_engage_mask:
        try_set_order(block, OrderType.DEFEND, block.x, block.y)


@jit_inline
def apply_failed_check(block: Block, army: ArmyState, minute: int, rules: BattleRules) -> None:
    """Shake `block`, a unit of `army`, or rout it if it is already shaken."""
    update_peak_strain(block, block.pending_losses * block.strain_per_man, MoraleCheckCause.LOSSES, NO_INDEX)
    push_strain = block.pushed_m * block.strain_per_m
    update_peak_strain(block, push_strain, MoraleCheckCause.PUSHED_BACK, get_opponent_index(block))
    update_peak_strain(block, army.losing_strain, MoraleCheckCause.LOSING, NO_INDEX)
    if block.status == UnitStatus.STEADY:
        shake_unit(block, rules)
    else:
        rout_unit(block, army, minute, rules)


@jit_inline
def check_morale(block: Block, army: ArmyState, minute: int, rules: BattleRules) -> None:
    """Consume the whole part of the strain on `block`, a unit of `army`, as at most `most_checks` morale checks."""
    check_count = int(min(block.strain, rules.morale.most_checks))
    block.strain -= int(block.strain)
    for check_index in range(check_count):
        if is_standing(block) and not passes_morale_check(block, minute, check_index, rules):
            apply_failed_check(block, army, minute, rules)


@jit_inline
def accumulate_strain(block: Block, army: ArmyState) -> None:
    """Add the strain on `block` from this minute's losses and pushes, and from its `army` losing."""
    block.strain += (
        block.pending_losses * block.strain_per_man + block.pushed_m * block.strain_per_m + army.losing_strain
    )


@jit_inline
def spread_panic(
    broken_block: Block, blocks: RecordArray[Block], roster: BlockIndices, army: ArmyState, rules: BattleRules
) -> None:
    """Strain the nearest units of `army` on each side of `broken_block`, except those much larger than it."""
    men = broken_block.starting_men
    for direction in (-1, 1):
        men_to_affect = clamp_value(
            army.starting_men * rules.morale.panic_reach, men, men * rules.morale.most_witnesses
        )
        for offset in range(1, SEARCH_RADIUS + 1):
            roster_index = broken_block.roster_index + direction * offset
            if men_to_affect <= 0 or not army.block_start <= roster_index < army.roster_stop:
                break
            neighbour = blocks[roster[roster_index]]
            if compute_squared_gap(broken_block, neighbour) <= rules.morale.nearby_m * rules.morale.nearby_m:
                if men >= neighbour.starting_men * rules.morale.friend_size:
                    strain = min(men_to_affect / min(neighbour.starting_men, men), 1.0)
                    add_strain(neighbour, strain, MoraleCheckCause.FRIEND_BROKE, broken_block.index)
                men_to_affect -= neighbour.starting_men


@jit_inline
def update_losing_strain(army: ArmyState, enemy_army: ArmyState, battle: BattleState, rules: BattleRules) -> None:
    """Set the strain on `army` from trailing `enemy_army`, and from losses in a long battle. A pursuit has none."""
    if battle.decided_minute > 0:
        army.losing_strain = 0.0
        return
    own_fraction = army.effective_strength / army.starting_men
    enemy_fraction = enemy_army.effective_strength / enemy_army.starting_men
    deficit = max(enemy_fraction - own_fraction - rules.morale.losing_margin, 0.0)
    fatigue = (1 - own_fraction) * rules.morale.weary_strain if battle.minute > rules.morale.weary_minutes else 0.0
    army.losing_strain = deficit * rules.morale.losing_strain + fatigue


@jit_inline
def propagate_shocks(army: ArmyState, blocks: RecordArray[Block], roster: BlockIndices, rules: BattleRules) -> None:
    """Strain the units of `army` for the previous minute's routs, destructions and loss of the general.

    It must run before `prune_roster`, while the roster still lists the units that broke.
    """
    if army.is_roster_stale or army.has_lost_general:
        for roster_index in range(army.block_start, army.roster_stop):
            block = blocks[roster[roster_index]]
            if army.has_lost_general:
                add_strain(block, 1.0, MoraleCheckCause.GENERAL_FELL, NO_INDEX)
            if block.status == UnitStatus.ROUTED or block.status == UnitStatus.DESTROYED:
                spread_panic(block, blocks, roster, army, rules)
    army.has_lost_general = False
