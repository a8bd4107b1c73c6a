"""The effect of a turn's battles on units: losses, morale between turns, and the `must_retreat` flag."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from realmwar.battles.batch import UnitFate
from realmwar.core.groups import sum_by_group
from realmwar.core.schema import Schema
from realmwar.core.table import BoolArray, IntArray, Table
from realmwar.state.units import MAX_MORALE, Units


class TurnMoraleRules(Schema):
    defeat_loss: int = Field(1, ge=0, le=MAX_MORALE)
    """Morale that a unit loses for being on a losing side."""
    rout_loss: int = Field(1, ge=0, le=MAX_MORALE)
    """Morale that a unit loses for routing, on top of any loss for defeat."""
    quiet_gain: int = Field(1, ge=0, le=MAX_MORALE)
    """Morale that a turn without battle restores, up to the unit's full morale."""


@dataclass(frozen=True)
class Casualties(Table):
    """One row per unit per battle."""

    battle: IntArray
    unit: IntArray
    side: IntArray
    lost: IntArray
    fate: IntArray
    defeated: BoolArray


def apply_casualties(units: Units, casualties: Casualties, rules: TurnMoraleRules) -> Units:
    """Return `units` after the turn's `casualties`. A unit that fought no battle recovers morale."""

    def build_unit_mask(rows: BoolArray | slice) -> BoolArray:
        return np.bincount(casualties.unit[rows], minlength=len(units)) > 0

    has_fought = build_unit_mask(slice(None))
    is_defeated = build_unit_mask(casualties.defeated)
    is_routed = build_unit_mask(casualties.fate == UnitFate.ROUTED)
    men = units.men - sum_by_group(casualties.unit, casualties.lost, len(units))
    reduced_morale = np.maximum(units.morale - is_defeated * rules.defeat_loss - is_routed * rules.rout_loss, 0)
    recovered_morale = np.maximum(units.morale, np.minimum(units.morale + rules.quiet_gain, units.full_morale))
    morale = np.where(has_fought, reduced_morale, recovered_morale)
    return units.replace_columns(men=men, morale=morale, must_retreat=is_defeated & (men > 0))
