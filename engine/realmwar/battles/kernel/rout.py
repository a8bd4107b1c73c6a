"""Routed units. They accept no orders and select no targets, but run to their own edge of the field."""

from realmwar.battles.kernel.enums import BattleEventType, OrderType, UnitStatus
from realmwar.battles.kernel.jit import get_event_mask, is_on_field, jit_inline, select_value
from realmwar.battles.kernel.layout.arrays import BlockIndices
from realmwar.battles.kernel.layout.battle import ArmyState, BattleState, Workspace
from realmwar.battles.kernel.layout.block import NEVER, Block
from realmwar.battles.kernel.movement import remove_from_field, retreat_from_contact, set_facing, update_push_factors
from realmwar.battles.ruleset.battle import BattleRules


@jit_inline
def rout_unit(block: Block, army: ArmyState, minute: int, rules: BattleRules) -> None:
    """Make `block`, a unit of `army`, routed: it deals no damage, takes more in melee, and faces its own edge."""
    block.status, block.order, block.routed_minute = UnitStatus.ROUTED, OrderType.WITHDRAW, minute
    block.event_mask |= get_event_mask(BattleEventType.ROUTED)
    block.strain_threshold = NEVER
    block.melee_damage = block.strength_factor = block.defence_bonus = block.run_up_m = 0.0
    block.ammunition, block.is_garrisoned, block.is_simple_melee = 0, False, False
    update_push_factors(block, rules)
    block.damage_taken_factor *= rules.pursuit.damage
    block.speed_m = block.base_speed_m * rules.pursuit.flight_pace
    block.needs_update = army.is_roster_stale = True
    set_facing(block, 0.0, -block.forward_sign)


@jit_inline
def move_routed_units(
    workspace: Workspace, routed_indices: BlockIndices, battle: BattleState, rules: BattleRules
) -> None:
    """Move each unit in `routed_indices`, cap its losses, and remove it when it reaches its edge.

    A routed unit in contact must win an escape like any other unit, but the contact ends after `cutting_minutes`.
    """
    for index in routed_indices:
        block = workspace.blocks[index]
        is_caught, has_escaped = block.enemy_frontage_m > 0, block.escape_margin > 0
        has_timed_out = battle.minute - block.routed_minute >= rules.pursuit.cutting_minutes
        step_fraction = select_value(block.step_y != 0, block.step_fraction, 1.0 - is_caught)
        block.y -= block.forward_sign * block.speed_m * step_fraction
        if has_escaped:
            retreat_from_contact(block, battle.minute, rules)
        block.in_contact &= is_on_field(workspace.blocks[block.target_index]) & (not (has_escaped | has_timed_out))
        block.needs_update = has_escaped | has_timed_out | (not is_caught)
        block.step_y = -block.forward_sign * block.speed_m * (has_escaped | (not is_caught))
        block.pending_losses = min(block.pending_losses, block.men * rules.pursuit.most_loss)
        block.damage_taken_factor *= 1 - rules.pursuit.scattering
        block.step_fraction, block.escape_margin = 1.0, 0.0
        if block.y * block.forward_sign <= -battle.half_depth_m:
            block.y = -block.forward_sign * battle.half_depth_m
            remove_from_field(block, workspace.armies[block.side], UnitStatus.FLED)
