"""The kernel's entry point, which fights the battles of a batch one after another."""

from realmwar.battles.kernel.battle_end import begin_pursuit, decide_winner, store_unit_result, update_pursuit
from realmwar.battles.kernel.deployment import (
    deepen_line,
    deploy_army,
    fit_field,
    init_army,
    init_block_state,
    init_combat_stats,
    init_default_order,
    slice_workspace,
    sort_units,
)
from realmwar.battles.kernel.enums import BattleEventType
from realmwar.battles.kernel.jit import jit_inline
from realmwar.battles.kernel.layout.arrays import RecordArray
from realmwar.battles.kernel.layout.battle import (
    ArmyState,
    BattleState,
    FeatureRecord,
    TroopStats,
    UnitRecord,
    Workspace,
)
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.kernel.layout.plans import PlanTables
from realmwar.battles.kernel.layout.recording import RecordBuffers, TimelineRow
from realmwar.battles.kernel.morale import propagate_shocks, update_losing_strain
from realmwar.battles.kernel.orders import apply_auto_engage
from realmwar.battles.kernel.phases import (
    apply_losses,
    detect_contacts,
    fire_and_list_clashes,
    list_active_units,
    move_units,
    plan_moves,
    resolve_melee,
    select_targets,
    update_army_totals,
)
from realmwar.battles.kernel.plans import evaluate_elements, find_first_block, init_script, issue_due_commands
from realmwar.battles.kernel.recording import (
    UNIT_EVENTS_MASK,
    append_entry,
    append_frame,
    is_frame_due,
    log_unit_events,
)
from realmwar.battles.kernel.roster import needs_roster_sort, prune_roster, reset_roster, sort_roster
from realmwar.battles.kernel.rout import move_routed_units
from realmwar.battles.kernel.terrain import sample_terrain
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core.table import NO_INDEX
from realmwar.diplomacy.relations import Side


@jit_inline
def init_blocks(
    units: RecordArray[UnitRecord],
    troop_stats: RecordArray[TroopStats],
    zeroed_block: Block,
    workspace: Workspace,
    battle: BattleState,
    rules: BattleRules,
) -> None:
    """Create a block for each of `units` from `zeroed_block` and `troop_stats`. Each army's blocks are contiguous."""
    sort_units(units, troop_stats, battle, workspace)
    for index in range(len(units)):
        workspace.blocks[index] = zeroed_block  # type: ignore[index]
        block, unit = workspace.blocks[index], units[workspace.roster[index]]
        block.index, block.unit_index = index, int(workspace.roster[index])
        init_block_state(block, unit, troop_stats[unit.troop_index], battle, rules)
        init_combat_stats(block, unit, troop_stats[unit.troop_index], battle, rules)
        init_default_order(block, battle, rules)
        workspace.tie_breakers[index] = block.rng_stream
        army = workspace.armies[block.side]
        if index == 0 or block.side != workspace.blocks[index - 1].side:
            army.block_start = index
        army.block_stop = index + 1


@jit_inline
def deploy_armies(
    units: RecordArray[UnitRecord],
    features: RecordArray[FeatureRecord],
    workspace: Workspace,
    battle: BattleState,
    rules: BattleRules,
) -> None:
    """Form both default lines, size the field to hold them and its `features`, and store each shape in `units`."""
    for side in range(2):
        init_army(workspace.armies[side], workspace.blocks, units, rules)
    battle.half_width_m, battle.half_depth_m = 0.0, rules.field.depth_m / 2
    for feature in features[battle.feature_start : battle.feature_stop]:
        battle.half_width_m = max(battle.half_width_m, abs(feature.x) + feature.radius_m)
    for side in range(2):
        deepen_line(workspace.armies[side], workspace.armies[1 - side], workspace.blocks, rules)
        line_m = deploy_army(workspace.armies[side], workspace.blocks, rules)
        battle.half_width_m = max(battle.half_width_m, line_m / 2 + rules.field.flank_m)
        reset_roster(workspace.armies[side], workspace.roster)
    for index in range(len(units)):
        block = workspace.blocks[index]
        unit = units[block.unit_index]
        unit.frontage_m, unit.depth_m = block.frontage_m, block.depth_m


@jit_inline
def run_plans(
    plans: PlanTables, blocks: RecordArray[Block], entries: RecordArray[TimelineRow], battle: BattleState
) -> None:
    """Evaluate each script's elements, log those that turned true in `entries`, and give the orders that are due.

    The timeline numbers the elements consecutively through all the scripts of the battle.
    """
    element_offset = 0
    for position in range(battle.script_start, battle.script_stop):
        script = plans.scripts[plans.script_indices[position]]
        if battle.minute > 0:
            evaluate_elements(script, plans, blocks, battle.minute)
        for element_index in range(script.element_start, script.element_stop):
            if plans.element_turned_true[element_index]:
                unit_index = blocks[find_first_block(script, plans.block_of_slot)].unit_index
                element_number = element_offset + element_index - script.element_start
                append_entry(entries, battle, BattleEventType.PLAN_EVENT, 0, unit_index, element_number)
        element_offset += script.element_stop - script.element_start
        if battle.decided_minute == 0:
            issue_due_commands(script, plans, blocks, battle)


@jit_inline
def process_events(
    blocks: RecordArray[Block], armies: RecordArray[ArmyState], entries: RecordArray[TimelineRow], battle: BattleState
) -> None:
    """Log each unit's events in `entries`, apply the stance reactions of both `armies`, and clear the events."""
    if len(entries) > 0:
        for index in range(len(blocks)):
            if blocks[index].event_mask & UNIT_EVENTS_MASK:
                log_unit_events(index, blocks, entries, battle)
    for index in range(len(blocks)):
        block = blocks[index]
        if block.auto_engage_mask:
            apply_auto_engage(block, armies[block.side], battle.minute)
        block.follow_up_mask &= ~block.event_mask
        block.event_mask = 0


@jit_inline
def begin_minute(battle: BattleState, rules: BattleRules) -> None:
    """Advance the clock. The first minute is both a scan minute and a regroup minute."""
    battle.is_scan_minute = battle.minute % rules.orders.look_minutes == 0
    battle.is_regroup_minute = battle.minute % rules.melee.regroup_minutes == 0
    battle.minute += 1


def fight_battles(  # noqa: C901
    battles: RecordArray[BattleState],
    all_units: RecordArray[UnitRecord],
    troop_stats: RecordArray[TroopStats],
    features: RecordArray[FeatureRecord],
    plans: PlanTables,
    batch_workspace: Workspace,
    buffers: RecordBuffers,
    rules_table: RecordArray[BattleRules],
) -> None:
    """Fight `battles`, and write the results into them and into their rows of `all_units`.

    `troop_stats` and `features` are the tables that units and battles refer to, and `rules_table` has one row.
    `batch_workspace` must fit the largest battle, with one more block at the end, which stays zeroed. The timelines and
    replays are appended to `buffers`; RecordBufferOverflowError is raised if they do not fit.

    The phases are called from here, not from functions in between, because Numba compiles a function again for
    each level of callers above it.
    """
    rules, armies, entries, frames = rules_table[0], batch_workspace.armies, buffers.entries, buffers.frames
    zeroed_block = batch_workspace.blocks[len(batch_workspace.blocks) - 1]
    for battle_index in range(len(battles)):
        battle = battles[battle_index]
        if battle_index > 0:
            previous_battle = battles[battle_index - 1]
            battle.entry_stop, battle.frame_stop = previous_battle.entry_stop, previous_battle.frame_stop
        units = all_units[battle.unit_start : battle.unit_stop]
        workspace = slice_workspace(batch_workspace, len(units))
        blocks = workspace.blocks
        init_blocks(units, troop_stats, zeroed_block, workspace, battle, rules)
        deploy_armies(units, features, workspace, battle, rules)
        for position in range(battle.script_start, battle.script_stop):
            init_script(plans.scripts[plans.script_indices[position]], plans, blocks, battle, rules)
        fit_field(battle, blocks, rules)
        for index in range(len(blocks)):
            sample_terrain(blocks[index], battle, features)

        while True:
            run_plans(plans, blocks, entries, battle)
            process_events(blocks, armies, entries, battle)
            if battle.minute > 0 and battle.decided_minute == 0 and decide_winner(armies[0], armies[1], battle, rules):
                append_entry(entries, battle, BattleEventType.DECIDED, battle.winner, NO_INDEX, NO_INDEX)
                if battle.winner != Side.NEUTRAL:
                    begin_pursuit(blocks, battle)
                    reset_roster(armies[1 - battle.winner], workspace.roster)
            is_decided = battle.decided_minute > 0
            is_over = is_decided and (battle.winner == Side.NEUTRAL or not update_pursuit(blocks, battle, rules))
            if len(frames) > 0 and (is_over or is_frame_due(battle, len(blocks), rules)):
                append_frame(blocks, frames, battle)
            if is_over:
                break
            begin_minute(battle, rules)
            for side in range(2):
                update_losing_strain(armies[side], armies[1 - side], battle, rules)
                if not is_decided:
                    propagate_shocks(armies[side], blocks, workspace.roster, rules)
                if armies[side].is_roster_stale:
                    prune_roster(armies[side], workspace, is_decided and side != battle.winner)
                if needs_roster_sort(armies[side], battle):
                    sort_roster(armies[side], workspace)
            active_count, routed_count = list_active_units(workspace, battle)
            active_indices = workspace.active_indices[:active_count]
            select_targets(workspace, active_indices, battle, rules)
            free_count = plan_moves(blocks, active_indices, workspace.free_indices, battle, rules)
            detect_contacts(blocks, active_indices, workspace.free_indices[:free_count], battle.minute, rules)
            clash_count = fire_and_list_clashes(workspace, rules)
            resolve_melee(blocks, workspace.clash_indices[:clash_count], battle.minute, rules)
            move_units(workspace, active_indices, features, battle, rules)
            move_routed_units(workspace, workspace.routed_indices[:routed_count], battle, rules)
            apply_losses(workspace, battle.minute, rules)
            for side in range(2):
                update_army_totals(armies[side], blocks, rules)

        for index in range(len(blocks)):
            store_unit_result(blocks[index], units[blocks[index].unit_index])
