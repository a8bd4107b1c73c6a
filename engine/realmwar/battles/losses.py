"""Rounding of each unit's fractional loss in a battle to whole men."""

import numpy as np

from realmwar.battles.batch import BattleBatchInput
from realmwar.battles.kernel.enums import BattleRollPurpose
from realmwar.core import rng
from realmwar.core.groups import is_group_start, sum_by_group
from realmwar.core.table import FloatArray, IntArray


def compute_men_lost(batch: BattleBatchInput, loss_shares: FloatArray, winner: IntArray) -> IntArray:
    """Return each fighter's men times `loss_shares`, rounded stochastically so that small units are unbiased.

    `winner` holds each battle's winning side. Rounding never removes that side's last man.
    """
    fighters, battles = batch.fighters, batch.battles
    men = batch.units.men[fighters.unit]
    streams = rng.derive_stream(battles.seed[fighters.battle], batch.units.tag[fighters.unit])
    rolls = rng.draw_bits(streams, 0, BattleRollPurpose.ROUNDING)
    men_lost = np.minimum(men, (men * loss_shares + rng.to_unit_float(rolls)).astype(np.int64))

    is_winner = fighters.side == winner[fighters.battle]
    # Winning units that only the rounding destroyed. One per battle keeps a man if its side has no other survivor.
    rows = np.flatnonzero(is_winner & (men_lost == men) & (loss_shares < 1))
    if len(rows):
        survivor_counts = sum_by_group(fighters.battle[is_winner], (men - men_lost)[is_winner], len(battles))
        rows = rows[survivor_counts[fighters.battle[rows]] == 0]
        rows = rows[np.lexsort((rolls[rows], fighters.battle[rows]))]
        men_lost[rows[is_group_start(fighters.battle[rows])]] -= 1
    return men_lost
