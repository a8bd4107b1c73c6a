"""Initializing the units, and deploying them in the default line with the orders that their stances give."""

from math import sqrt

from realmwar.battles.kernel.enums import (
    BattleEventType,
    BattleRollPurpose,
    OrderType,
    UnitStatus,
)
from realmwar.battles.kernel.jit import (
    clamp_value,
    draw_uniform,
    get_event_mask,
    jit_inline,
)
from realmwar.battles.kernel.layout.arrays import RecordArray
from realmwar.battles.kernel.layout.battle import (
    ArmyState,
    BattleState,
    TroopStats,
    UnitRecord,
    Workspace,
)
from realmwar.battles.kernel.layout.block import NEVER, Block
from realmwar.battles.kernel.movement import set_facing
from realmwar.battles.kernel.roster import sort_indices
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core import rng
from realmwar.core.table import NO_INDEX
from realmwar.diplomacy.relations import Side
from realmwar.state.units import AVERAGE_SKILL, Stance


@jit_inline
def slice_workspace(workspace: Workspace, block_count: int) -> Workspace:
    """Return a view of `workspace` whose `blocks` has `block_count` rows."""
    return Workspace(
        blocks=workspace.blocks[:block_count],
        armies=workspace.armies,
        roster=workspace.roster,
        active_indices=workspace.active_indices,
        routed_indices=workspace.routed_indices,
        free_indices=workspace.free_indices,
        contact_indices=workspace.contact_indices,
        shooter_indices=workspace.shooter_indices,
        clash_indices=workspace.clash_indices,
        morale_check_indices=workspace.morale_check_indices,
        sort_keys=workspace.sort_keys,
        tie_breakers=workspace.tie_breakers,
        realm_hashes=workspace.realm_hashes,
    )


@jit_inline
def sort_units(
    units: RecordArray[UnitRecord], troop_stats: RecordArray[TroopStats], battle: BattleState, workspace: Workspace
) -> None:
    """Fill the roster with the indices of `units`, sorted by side, realm and the deployment rank in `troop_stats`.

    Random numbers order the sides and the realms and break ties, so the order of the input rows has no effect.
    """
    first_side = 1 if draw_uniform(battle.seed, 0, BattleRollPurpose.PRECEDENCE) < 0.5 else 0
    for index in range(len(units)):
        workspace.realm_hashes[units[index].realm] = 0
    for index in range(len(units)):
        workspace.roster[index] = index
        workspace.tie_breakers[index] = rng.derive_stream(battle.seed, units[index].tag)
        workspace.realm_hashes[units[index].realm] ^= workspace.tie_breakers[index]
    for index in range(len(units)):
        unit = units[index]
        realm_hash = workspace.realm_hashes[unit.realm] & 0xFFFFFFFFFFFF
        deployment_rank = troop_stats[unit.troop_index].deployment_rank
        workspace.sort_keys[index] = ((unit.side ^ first_side) << 60) | (realm_hash << 12) | deployment_rank
    sort_indices(workspace.roster, 0, len(units), workspace.sort_keys, workspace.tie_breakers)


@jit_inline
def init_block_state(
    block: Block, unit: UnitRecord, stats: TroopStats, battle: BattleState, rules: BattleRules
) -> None:
    """Set the identity, size and status of the zeroed `block` from `unit` and its troop `stats`."""
    block.rng_stream = rng.derive_stream(battle.seed, unit.tag)
    block.side, block.realm, block.stance, block.slot = unit.side, unit.realm, unit.stance, unit.slot
    block.forward_sign = 1.0 if unit.side == Side.ATTACKER else -1.0
    block.status, block.morale, block.has_start_position = UnitStatus.STEADY, unit.morale, unit.has_start_position
    block.men = block.starting_men = unit.men
    block.frontage_m, block.depth_m = unit.men / stats.ranks * stats.spacing_m, stats.ranks * stats.spacing_m
    block.speed_m = block.base_speed_m = stats.speed_m * battle.speed_factor
    block.supported_index = block.peak_strain_source = NO_INDEX
    block.disengaged_minute, block.routed_minute = -NEVER, NEVER
    block.step_fraction = block.strain_threshold = block.strength_factor = 1.0
    block.is_halted = block.needs_update = True
    # The fraction of losses at which the leader falls is drawn in advance.
    fatal_loss = draw_uniform(block.rng_stream, 0, BattleRollPurpose.LEADER) / max(rules.morale.leader_risk, 1e-9)
    block.critical_men = unit.men * max(1 - fatal_loss, rules.morale.last_remnant)


@jit_inline
def init_combat_stats(
    block: Block, unit: UnitRecord, stats: TroopStats, battle: BattleState, rules: BattleRules
) -> None:
    """Set the combat values of `block` from its troop `stats`, the leader of `unit`, walls and the side's fortune."""
    fortune_roll = draw_uniform(battle.seed, unit.side, BattleRollPurpose.FORTUNE)
    block.fortune_factor = fortune_factor = 1 + rules.field.fortune * (2 * fortune_roll - 1)
    walls = battle.walls if unit.side == Side.DEFENDER else 0
    wall_protection = 1 + walls * rules.field.walls_shelter
    skill_bonus = (unit.skill - AVERAGE_SKILL) * rules.melee.skill_attack
    block.attack = stats.attack + skill_bonus + walls * rules.field.walls_attack
    block.leader_attack_bonus = max(skill_bonus, 0.0)
    block.melee_damage = rules.melee.damage * stats.damage / stats.spacing_m * unit.damage_factor * fortune_factor
    block.missile_damage = rules.missiles.damage * stats.missile_damage * unit.damage_factor * fortune_factor
    block.damage_taken_factor = 1 / ((1 + stats.armour / 100) * stats.weight * wall_protection)
    missile_armour = 1 + stats.armour * rules.missiles.armour_effect / 100
    block.missile_damage_taken_factor = (1 - battle.cover) / (missile_armour * stats.weight * wall_protection)
    block.weight, block.spacing_m, block.range_m = stats.weight, stats.spacing_m, stats.range_m
    block.charge = stats.charge if battle.walls == 0 or unit.side == Side.DEFENDER else 0.0
    block.ammunition = stats.ammunition if stats.range_m > 0 else 0
    block.is_ranged, block.deployment_rank = stats.is_ranged, stats.deployment_rank


@jit_inline
def init_default_order(block: Block, battle: BattleState, rules: BattleRules) -> None:
    """Set the order of `block` from its stance, and the events on which it leaves the line to seek the enemy."""
    block.near_m = max(rules.orders.engage_m, block.speed_m)
    block.max_advance_speed_m = rules.orders.line_speed_m * battle.speed_factor
    if block.stance == Stance.EVASIVE:
        block.order = OrderType.WITHDRAW
    elif block.stance >= Stance.AGGRESSIVE:
        block.order = OrderType.RUSH
    else:
        should_hold = block.side == Side.DEFENDER and (block.stance == Stance.DEFENSIVE or battle.walls > 0)
        block.order = OrderType.HOLD if should_hold else OrderType.ADVANCE
        block.auto_engage_mask = (
            get_event_mask(BattleEventType.ENEMY_NEAR)
            | get_event_mask(BattleEventType.CONTACT)
            | get_event_mask(BattleEventType.UNDER_FIRE)
            | get_event_mask(BattleEventType.ARRIVED)
        )


@jit_inline
def init_army(army: ArmyState, blocks: RecordArray[Block], units: RecordArray[UnitRecord], rules: BattleRules) -> None:
    """Compute the totals and strain rates of `army`. Its general is the leader with the highest skill in `units`."""
    army.starting_men = army.front_line_m = army.rear_line_m = 0.0
    army.is_evasive, army.has_lost_general, army.first_engage_minute = True, False, NEVER
    general = blocks[army.block_start]
    for index in range(army.block_start, army.block_stop):
        block = blocks[index]
        army.starting_men += block.men
        army.is_evasive &= block.stance == Stance.EVASIVE
        if block.stance != Stance.EVASIVE:
            army.rear_line_m += block.frontage_m if block.is_ranged else 0.0
            army.front_line_m += 0.0 if block.is_ranged else block.frontage_m
        if units[block.unit_index].skill > units[general.unit_index].skill:
            general = block
    general.is_general = True
    army.standing_men = army.effective_strength = army.starting_men
    for index in range(army.block_start, army.block_stop):
        block = blocks[index]
        army_fraction = block.men / army.starting_men
        isolation_factor = 1 + rules.morale.isolation * (army_fraction + sqrt(army_fraction)) / 2
        block.strain_per_man = isolation_factor / (block.men * rules.morale.heavy_loss)
        block.strain_per_m = isolation_factor / rules.morale.pushed_m


@jit_inline
def deepen_line(army: ArmyState, enemy_army: ArmyState, blocks: RecordArray[Block], rules: BattleRules) -> None:
    """Trade frontage for depth where a line of `army` is much longer than `enemy_army`, so that all its men count."""
    useful_length_m = max(enemy_army.front_line_m, enemy_army.rear_line_m) + 2 * rules.field.overlap_m
    for index in range(army.block_start, army.block_stop):
        block = blocks[index]
        line_m = 0.0 if block.has_start_position else army.rear_line_m if block.is_ranged else army.front_line_m
        depth_factor = clamp_value(line_m / useful_length_m, 1.0, rules.field.most_deepening)
        block.frontage_m /= depth_factor
        block.depth_m *= depth_factor


@jit_inline
def get_line_index(block: Block) -> int:
    """Return the line of `block` from the front: 0 melee, 1 ranged, 2 evasive; or NO_INDEX if its plan places it."""
    if block.has_start_position:
        return NO_INDEX
    return 2 if block.stance == Stance.EVASIVE else 1 if block.is_ranged else 0


@jit_inline
def deploy_line(
    blocks: RecordArray[Block], start: int, stop: int, line_index: int, mirror_sign: float, rules: BattleRules
) -> float:
    """Centre line `line_index` of one realm's blocks, from `start` to `stop`, on x = 0, and return its length.

    Each troop type is contiguous, so the line is the same however the men are divided into units. The first type takes
    the centre, and the others alternate between the two ends. A `mirror_sign` of -1 swaps left and right.
    """
    left_m, right_m, previous_rank, is_on_right = 0.0, 0.0, NO_INDEX, False
    for index in range(start, stop):
        block = blocks[index]
        if get_line_index(block) == line_index:
            width_m = block.frontage_m * (1 + rules.field.interval)
            is_on_right, previous_rank = is_on_right != (block.deployment_rank != previous_rank), block.deployment_rank
            if is_on_right:
                block.x, right_m = right_m + width_m / 2, right_m + width_m
            else:
                block.x, left_m = -left_m - width_m / 2, left_m + width_m
    for index in range(start, stop):
        block = blocks[index]
        if get_line_index(block) == line_index:
            block.x = (block.x + (left_m - right_m) / 2) * mirror_sign
            distance_m = rules.field.line_m + line_index * rules.field.line_spacing_m + block.depth_m / 2
            block.y = -block.forward_sign * distance_m
    return left_m + right_m


@jit_inline
def compute_planned_frontage(realm_blocks: RecordArray[Block], rules: BattleRules) -> float:
    """Return the width that allies leave free for the melee units in `realm_blocks` that a plan places."""
    frontage_m = 0.0
    for block in realm_blocks:
        frontage_m += block.frontage_m if block.has_start_position and not block.is_ranged else 0.0
    return frontage_m * (1 + rules.field.interval)


@jit_inline
def deploy_army(army: ArmyState, blocks: RecordArray[Block], rules: BattleRules) -> float:
    """Deploy the realms of `army` side by side, each in a sector of its own, and return the total length."""
    start, length_m = army.block_start, 0.0
    while start < army.block_stop:
        stop = start + 1
        while stop < army.block_stop and blocks[stop].realm == blocks[start].realm:
            stop += 1
        mirror_sign = 1.0 if draw_uniform(blocks[start].rng_stream, 0, BattleRollPurpose.WING) < 0.5 else -1.0
        sector_m = 0.0
        for line_index in range(3):
            sector_m = max(sector_m, deploy_line(blocks, start, stop, line_index, mirror_sign, rules))
        sector_m = max(sector_m, compute_planned_frontage(blocks[start:stop], rules))
        for index in range(start, stop):
            blocks[index].sector_x = length_m + sector_m / 2
        start, length_m = stop, length_m + sector_m
    for index in range(army.block_start, army.block_stop):
        block = blocks[index]
        block.sector_x -= length_m / 2
        block.x += block.sector_x
        set_facing(block, 0.0, block.forward_sign)
    return length_m


@jit_inline
def fit_field(battle: BattleState, blocks: RecordArray[Block], rules: BattleRules) -> None:
    """Enlarge the field to hold every unit at its start position, and set each unit's `starting_y`."""
    for index in range(len(blocks)):
        block = blocks[index]
        block.starting_y = block.y
        battle.half_width_m = max(battle.half_width_m, abs(block.x) + block.half_extent_x_m + rules.orders.engage_m)
        battle.half_depth_m = max(battle.half_depth_m, abs(block.y) + rules.orders.engage_m)
