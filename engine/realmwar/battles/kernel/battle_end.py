"""The end condition of a battle, the pursuit that follows it, and each unit's result."""

from realmwar.battles.batch import BattleEndReason, UnitFate
from realmwar.battles.kernel.enums import OrderType, UnitStatus
from realmwar.battles.kernel.jit import is_on_field, is_standing, jit_inline
from realmwar.battles.kernel.layout.arrays import RecordArray
from realmwar.battles.kernel.layout.battle import ArmyState, BattleState, UnitRecord
from realmwar.battles.kernel.layout.block import Block
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.diplomacy.relations import Side
from realmwar.state.units import Stance


@jit_inline
def is_broken(army: ArmyState, rules: BattleRules) -> bool:
    """Return whether less than `rules.breaking_share` of the starting men of `army` are still standing."""
    return army.standing_men < army.starting_men * rules.breaking_share


@jit_inline
def decide_winner(attackers: ArmyState, defenders: ArmyState, battle: BattleState, rules: BattleRules) -> bool:
    """If `attackers` or `defenders` are broken or the time limit is reached, set the result and return True."""
    attackers_broken, defenders_broken = is_broken(attackers, rules), is_broken(defenders, rules)
    if not (attackers_broken or defenders_broken or battle.minute >= rules.time_limit_minutes):
        return False
    if attackers.is_evasive and defenders.is_evasive:
        battle.winner = Side.NEUTRAL
        battle.end_reason = BattleEndReason.BOTH_EVADED
    elif attackers.is_evasive or defenders.is_evasive:
        battle.winner = Side.DEFENDER if attackers.is_evasive else Side.ATTACKER
        battle.end_reason = BattleEndReason.EVADED
    elif attackers_broken != defenders_broken:
        battle.winner = Side.DEFENDER if attackers_broken else Side.ATTACKER
        battle.end_reason = BattleEndReason.BROKEN
    else:
        battle.winner = Side.NEUTRAL
        battle.end_reason = BattleEndReason.BOTH_BROKEN if attackers_broken else BattleEndReason.TIME_LIMIT
    battle.decided_minute = battle.minute
    return True


@jit_inline
def begin_pursuit(blocks: RecordArray[Block], battle: BattleState) -> None:
    """Order the loser's units to withdraw, and the winner's steady units of at least normal stance to pursue."""
    for index in range(len(blocks)):
        block = blocks[index]
        block.auto_engage_mask = block.follow_up_mask = 0
        block.needs_update = True
        if block.side != battle.winner:
            block.order = OrderType.WITHDRAW
        elif block.order != OrderType.WITHDRAW:
            should_pursue = block.status == UnitStatus.STEADY and block.stance >= Stance.NORMAL
            block.order = OrderType.RUSH if should_pursue else OrderType.HOLD


@jit_inline
def update_pursuit(blocks: RecordArray[Block], battle: BattleState, rules: BattleRules) -> bool:
    """Halt all but murderous pursuers after `rules.pursuit.minutes`, and return whether the pursuit continues."""
    elapsed_minutes = battle.minute - battle.decided_minute
    has_targets, has_pursuers, has_timed_out = False, False, elapsed_minutes >= rules.pursuit.minutes
    for index in range(len(blocks)):
        block = blocks[index]
        is_winner = block.side == battle.winner
        can_pursue = is_winner & is_standing(block)
        if has_timed_out and can_pursue and block.order == OrderType.RUSH and block.stance != Stance.MURDEROUS:
            block.order = OrderType.HOLD
        has_targets |= (not is_winner) & is_on_field(block)
        has_pursuers |= can_pursue & ((block.order == OrderType.RUSH) | (block.is_engaged & (not has_timed_out)))
    return has_targets and has_pursuers and elapsed_minutes < rules.pursuit.most_minutes


@jit_inline
def store_unit_result(block: Block, unit: UnitRecord) -> None:
    """Write the losses and the fate of `block` into `unit`."""
    unit.loss_fraction = 1 - block.men / block.starting_men
    if block.status == UnitStatus.DESTROYED:
        unit.fate = UnitFate.DESTROYED
    elif block.status == UnitStatus.ROUTED or block.status == UnitStatus.FLED:
        unit.fate = UnitFate.ROUTED
    elif block.order == OrderType.WITHDRAW:
        unit.fate = UnitFate.WITHDREW
    else:
        unit.fate = UnitFate.SHAKEN if block.status == UnitStatus.SHAKEN else UnitFate.STOOD
