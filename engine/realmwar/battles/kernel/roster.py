"""Target selection. Each army's roster is sorted by x, so a search tests a bounded number of enemies."""

from realmwar.battles.kernel.enums import BattleEventType
from realmwar.battles.kernel.jit import get_event_mask, is_on_field, is_standing, jit_inline, select_value
from realmwar.battles.kernel.layout.arrays import BlockIndices, RecordArray
from realmwar.battles.kernel.layout.battle import ArmyState, BattleState, Workspace
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.core.table import IntArray

SEARCH_RADIUS = 6
"""How many roster entries to its left, and to its right, a unit considers."""


@jit_inline
def sort_indices(indices: BlockIndices, start: int, stop: int, sort_keys: IntArray, tie_breakers: IntArray) -> None:
    """Sort `indices` from `start` to `stop` in place, by their values in `sort_keys` and then in `tie_breakers`.

    Shell sort allocates no memory, and is fast on a nearly sorted roster.
    """
    gap = 1
    while gap * 16 < stop - start:
        gap = gap * 4 + 1
    while gap > 0:
        for initial_position in range(start + gap, stop):
            index, position = indices[initial_position], initial_position
            while position - gap >= start:
                previous_index = indices[position - gap]
                if sort_keys[previous_index] < sort_keys[index] or (
                    sort_keys[previous_index] == sort_keys[index]
                    and tie_breakers[previous_index] <= tie_breakers[index]
                ):
                    break
                indices[position] = previous_index
                position -= gap
            indices[position] = index
        gap //= 4


@jit_inline
def reset_roster(army: ArmyState, roster: BlockIndices) -> None:
    """List every block of `army` in the roster, and mark it for pruning."""
    for index in range(army.block_start, army.block_stop):
        roster[index] = index
    army.roster_stop, army.is_roster_stale = army.block_stop, True


@jit_inline
def prune_roster(army: ArmyState, workspace: Workspace, keep_routed: bool) -> None:
    """Remove the units of `army` that are not standing from the roster. With `keep_routed`, routed units stay."""
    stop, widest_index, widest_m = army.block_start, army.widest_index, 0.0
    for index in workspace.roster[army.block_start : army.roster_stop]:
        block = workspace.blocks[index]
        workspace.roster[stop], block.roster_index = index, stop
        is_kept = is_standing(block) | (keep_routed & is_on_field(block))
        stop += is_kept
        widest_index = select_value(block.frontage_m * is_kept > widest_m, index, widest_index)
        widest_m = max(widest_m, block.frontage_m * is_kept)
    army.roster_stop, army.widest_index, army.is_roster_stale = stop, widest_index, False


@jit_inline
def needs_roster_sort(army: ArmyState, battle: BattleState) -> bool:
    """Return whether the roster of `army` is due for sorting. A short one is searched whole, so is due less often."""
    is_long = army.roster_stop - army.block_start > 2 * SEARCH_RADIUS
    return battle.is_regroup_minute | (battle.is_scan_minute & is_long) | (battle.minute == battle.decided_minute + 1)


@jit_inline
def sort_roster(army: ArmyState, workspace: Workspace) -> None:
    """Sort the roster of `army` by x."""
    for index in workspace.roster[army.block_start : army.roster_stop]:
        workspace.sort_keys[index] = int(workspace.blocks[index].x * 1024)
    sort_indices(workspace.roster, army.block_start, army.roster_stop, workspace.sort_keys, workspace.tie_breakers)
    for roster_index in range(army.block_start, army.roster_stop):
        workspace.blocks[workspace.roster[roster_index]].roster_index = roster_index


@jit_inline
def compute_squared_gap(block: Block, other_block: Block) -> float:
    """Return the squared distance between the axis-aligned bounding boxes of `block` and `other_block`."""
    gap_x = max(abs(other_block.x - block.x) - other_block.half_extent_x_m - block.half_extent_x_m, 0.0)
    gap_y = max(abs(other_block.y - block.y) - other_block.half_extent_y_m - block.half_extent_y_m, 0.0)
    return gap_x * gap_x + gap_y * gap_y


@jit_inline
def compute_target_cost(block: Block, enemy: Block) -> float:
    """Return the cost of `enemy` as a target for `block`. Of equally near enemies, the nearest in x costs least."""
    return compute_squared_gap(block, enemy) + abs(enemy.x - block.x)


@jit_inline
def bisect_roster(block: Block, blocks: RecordArray[Block], roster: BlockIndices, enemy_army: ArmyState) -> int:
    """Return the position at which the x of `block` would be inserted in the roster of `enemy_army`."""
    low, high = enemy_army.block_start, enemy_army.roster_stop
    while low < high:
        middle = (low + high) >> 1
        if blocks[roster[middle]].x < block.x:
            low = middle + 1
        else:
            high = middle
    return low


@jit_inline
def find_nearest_enemy(block: Block, blocks: RecordArray[Block], roster: BlockIndices, enemy_army: ArmyState) -> int:
    """Return the index of the best target for `block` in `enemy_army`, or its current target if there is none."""
    start, stop = enemy_army.block_start, enemy_army.roster_stop
    nearest_index, min_cost = block.target_index, 1e300
    if stop - start > 2 * SEARCH_RADIUS:
        opposite_position = bisect_roster(block, blocks, roster, enemy_army)
        start = max(start, min(opposite_position - SEARCH_RADIUS, stop - 2 * SEARCH_RADIUS))
        stop = start + 2 * SEARCH_RADIUS
        # A very wide unit can be directly ahead while its centre is outside the search radius.
        nearest_index, min_cost = enemy_army.widest_index, compute_target_cost(block, blocks[enemy_army.widest_index])
    for index in roster[start:stop]:
        cost = compute_target_cost(block, blocks[index])
        nearest_index = index if cost < min_cost else nearest_index
        min_cost = min(cost, min_cost)
    return nearest_index


@jit_inline
def is_contact_kept(block: Block, target: Block, minute: int, rules: BattleRules) -> bool:
    """Return whether `block` stays in contact with `target`: until one disengages, or a while after `target` routs."""
    has_disengaged = max(block.disengaged_minute, target.disengaged_minute) == minute - 1
    has_timed_out = minute - target.routed_minute > rules.pursuit.cutting_minutes
    return block.in_contact & is_on_field(target) & (not (has_disengaged | has_timed_out))


@jit_inline
def select_target(block: Block, workspace: Workspace, battle: BattleState, rules: BattleRules) -> None:
    """Keep the target of `block` while they are in contact. Otherwise take the nearest enemy if a scan is due."""
    target = workspace.blocks[block.target_index]
    block.event_mask |= get_event_mask(BattleEventType.VICTORY) * (block.in_contact & (not is_standing(target)))
    has_moved_far = block.moved_since_scan_m >= rules.orders.look_m
    is_scan_due = battle.is_scan_minute | block.is_engaged | has_moved_far | (not is_standing(target))
    block.in_contact = is_contact_kept(block, target, battle.minute, rules)
    if is_scan_due & (not block.in_contact):
        block.target_index = find_nearest_enemy(
            block, workspace.blocks, workspace.roster, workspace.armies[1 - block.side]
        )
        block.contact_minute, block.moved_since_scan_m = battle.minute, 0.0
