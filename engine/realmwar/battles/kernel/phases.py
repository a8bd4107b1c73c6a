"""The phases of one minute. Each is applied to all units before the next begins, so units act simultaneously.

In most minutes most units continue to fight, shoot or wait. Only active units measure, decide and move. A standing unit
is active if it or its target has `needs_update`, in a regroup minute, and in a scan minute unless it is in contact.

A mispredicted branch costs more than most rules do. So a phase first lists the units that it concerns, by writing each
index at the end of the list and incrementing the count conditionally, and conditions are often used as factors.
"""

from realmwar.battles.kernel.enums import BattleEventType, UnitStatus
from realmwar.battles.kernel.jit import get_event_mask, is_on_field, is_standing, jit_inline
from realmwar.battles.kernel.layout.arrays import BlockIndices, RecordArray
from realmwar.battles.kernel.layout.battle import ArmyState, BattleState, FeatureRecord, Workspace
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.melee import is_simple_melee, resolve_clash
from realmwar.battles.kernel.missiles import can_shoot, fire_volley
from realmwar.battles.kernel.morale import accumulate_strain, apply_critical_losses, check_morale, subtract_losses
from realmwar.battles.kernel.movement import (
    apply_step,
    has_withdrawn,
    limit_steps,
    measure_gap,
    needs_turn,
    remove_from_field,
    turn_to_heading,
    update_remaining_gap,
)
from realmwar.battles.kernel.orders import must_stay_active, plan_unit_move
from realmwar.battles.kernel.roster import select_target
from realmwar.battles.kernel.terrain import sample_terrain
from realmwar.battles.ruleset.battle import BattleRules


@jit_inline
def list_active_units(workspace: Workspace, battle: BattleState) -> tuple[int, int]:
    """Fill `workspace.active_indices` and `workspace.routed_indices`, and return the length of each."""
    blocks, active_count, routed_count, standing_count = workspace.blocks, 0, 0, 0
    is_scan_minute, is_regroup_minute = battle.is_scan_minute, battle.is_regroup_minute
    for block in blocks:
        workspace.active_indices[active_count] = workspace.routed_indices[routed_count] = block.index
        has_changed = block.needs_update | blocks[block.target_index].needs_update
        is_active = has_changed | is_regroup_minute | (is_scan_minute & (not block.in_contact))
        active_count += is_standing(block) & is_active
        standing_count += is_standing(block)
        routed_count += block.status == UnitStatus.ROUTED
    battle.unit_rounds += standing_count + routed_count
    return active_count, routed_count


@jit_inline
def select_targets(workspace: Workspace, active_indices: BlockIndices, battle: BattleState, rules: BattleRules) -> None:
    """Select the target of each unit in `active_indices`, and measure the gap to it."""
    blocks = workspace.blocks
    for index in active_indices:
        select_target(blocks[index], workspace, battle, rules)
        measure_gap(blocks[index], blocks[blocks[index].target_index])


@jit_inline
def plan_moves(
    blocks: RecordArray[Block],
    active_indices: BlockIndices,
    free_indices: BlockIndices,
    battle: BattleState,
    rules: BattleRules,
) -> int:
    """Set the step of each unit in `active_indices`, and turn it.

    List those that are not in contact in `free_indices`, and return their count.
    """
    free_count = 0
    for index in active_indices:
        block = blocks[index]
        block.heading_x, block.heading_y = block.facing_x, block.facing_y
        plan_unit_move(block, blocks, battle, rules)
        is_turning = needs_turn(block)
        is_moving = not (block.is_halted | block.in_contact)
        block.needs_update = is_turning | is_moving | must_stay_active(block, battle.minute)
        block.has_enemy_in_front = False
        if is_turning:
            turn_to_heading(block, rules)
        free_indices[free_count] = index
        free_count += not block.in_contact
    return free_count


@jit_inline
def detect_contacts(
    blocks: RecordArray[Block],
    active_indices: BlockIndices,
    free_indices: BlockIndices,
    minute: int,
    rules: BattleRules,
) -> None:
    """Find which of `free_indices` reach their targets, then classify the melee of each of `active_indices`.

    A unit may fall short of its target if the target is stopped by a third unit first.
    """
    for index in free_indices:
        block = blocks[index]
        block.would_reach_target = limit_steps(block, blocks[block.target_index], rules)
    for index in free_indices:
        block = blocks[index]
        update_remaining_gap(block, blocks[block.target_index])
        block.in_contact = block.would_reach_target & (block.gap_m <= 2 * rules.melee.reach_m)
        block.contact_minute = minute
    for index in active_indices:
        block, target = blocks[index], blocks[blocks[index].target_index]
        block.is_simple_melee = is_simple_melee(block, target)
        block.needs_update |= block.in_contact & (block.run_up_m + target.run_up_m > 0)
        block.event_mask |= get_event_mask(BattleEventType.ENEMY_NEAR) * (block.gap_m <= block.near_m)


@jit_inline
def fire_and_list_clashes(workspace: Workspace, rules: BattleRules) -> int:
    """Fire all missiles. Fill `workspace.clash_indices` with one unit of each pair in melee, and return its length."""
    blocks, clash_count, contact_count, shooter_count = workspace.blocks, 0, 0, 0
    for block in blocks:
        workspace.contact_indices[contact_count] = workspace.shooter_indices[shooter_count] = block.index
        contact_count += block.in_contact
        shooter_count += can_shoot(block)
    for index in workspace.contact_indices[:contact_count]:
        block, target = blocks[index], blocks[blocks[index].target_index]
        if is_on_field(target):
            # Two units that target each other have one clash.
            is_mutual = target.in_contact & (target.target_index == block.index)
            workspace.clash_indices[clash_count] = target.assailant_index = block.index
            clash_count += (not is_mutual) | (block.index < block.target_index)
            target.enemy_frontage_m += block.frontage_m
            block.enemy_frontage_m += target.frontage_m * (not is_mutual)
    for index in workspace.shooter_indices[:shooter_count]:
        fire_volley(blocks[index], blocks, workspace.roster, workspace.armies[1 - blocks[index].side], rules)
    return clash_count


@jit_inline
def resolve_melee(blocks: RecordArray[Block], clash_indices: BlockIndices, minute: int, rules: BattleRules) -> None:
    """Resolve the clash between each unit in `clash_indices` and its target."""
    for index in clash_indices:
        resolve_clash(blocks[index], blocks[blocks[index].target_index], minute, rules)


@jit_inline
def move_units(
    workspace: Workspace,
    active_indices: BlockIndices,
    features: RecordArray[FeatureRecord],
    battle: BattleState,
    rules: BattleRules,
) -> None:
    """Move each unit in `active_indices`, update the effects of `features` on it, and remove it if it has withdrawn."""
    for index in active_indices:
        block = workspace.blocks[index]
        apply_step(block, battle, rules)
        if abs(block.x - block.terrain_sample_x) + abs(block.y - block.terrain_sample_y) > block.terrain_clearance_m:
            sample_terrain(block, battle, features)
        if has_withdrawn(block, battle):
            block.event_mask |= get_event_mask(BattleEventType.WITHDREW)
            remove_from_field(block, workspace.armies[block.side], UnitStatus.WITHDREW)


@jit_inline
def apply_losses(workspace: Workspace, minute: int, rules: BattleRules) -> None:
    """Apply the minute's losses and strain to every unit, and make the morale checks that they cause."""
    blocks, check_count = workspace.blocks, 0
    for block in blocks:
        is_engaged = block.enemy_frontage_m > 0
        block.needs_update |= is_engaged != block.is_engaged
        block.event_mask |= get_event_mask(BattleEventType.CONTACT) * (is_engaged > block.is_engaged)
        block.is_engaged = is_engaged
        subtract_losses(block)
        accumulate_strain(block, workspace.armies[block.side])
        needs_check = (block.men <= block.critical_men) | (block.strain >= block.strain_threshold)
        workspace.morale_check_indices[check_count] = block.index
        check_count += needs_check
    for index in workspace.morale_check_indices[:check_count]:
        block, army = blocks[index], workspace.armies[blocks[index].side]
        if block.men <= block.critical_men:
            apply_critical_losses(block, army, rules)
        check_morale(block, army, minute, rules)


@jit_inline
def update_army_totals(army: ArmyState, blocks: RecordArray[Block], rules: BattleRules) -> None:
    """Recount `army`, decay its units' strain, and reset their accumulators for the next minute."""
    standing_men = effective_strength = 0.0
    for block in blocks[army.block_start : army.block_stop]:
        block.strain = max(block.strain - rules.morale.calm, 0.0)
        block.enemy_frontage_m = block.pending_losses = block.pushed_m = block.peak_strain = 0.0
        standing_men += block.men * is_standing(block)
        effective_strength += block.men * block.strength_factor
    army.standing_men, army.effective_strength = standing_men, effective_strength
