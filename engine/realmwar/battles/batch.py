"""The input and the output of a batch of battles, which the tactical and the strategic model share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from realmwar.battles.plans.schema import Plan
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray, ObjectArray, Table, to_object_array
from realmwar.core.text import LabeledIntEnum
from realmwar.state.units import Units

OMITTED_COLUMN: Any = None
"""The default of an optional column."""


@dataclass(frozen=True)
class BattleSetups(Table):
    """One row per battle."""

    seed: IntArray
    terrain: ObjectArray
    walls: IntArray
    """The level of the defenders' walls; 0 for none."""
    at_sea: BoolArray
    features: ObjectArray = OMITTED_COLUMN
    """A tuple of `Feature`s, or None to generate them from `terrain` and `site`. The default is no features."""
    site: IntArray = OMITTED_COLUMN
    """The seed of the region's battlefield, which is the same in every turn."""

    def __post_init__(self) -> None:
        if self.features is None:
            object.__setattr__(self, "features", to_object_array([()] * len(self)))
        if self.site is None:
            object.__setattr__(self, "site", np.zeros(len(self), np.int64))


@dataclass(frozen=True)
class Fighters(Table):
    """One row per unit in a battle, sorted by battle and in any order within it. Both sides have at least one."""

    battle: IntArray
    side: IntArray
    unit: IntArray
    """A row of `BattleBatchInput.units`, which must have at least one man."""
    skill: FloatArray
    """The skill of its leader, from 0 to 10."""
    prowess: FloatArray
    """A factor on its fighting power; 1 for none."""
    plan: IntArray = OMITTED_COLUMN
    """The index in `BattleBatchInput.plans` of its realm's plan for this battle, or NO_INDEX."""

    def __post_init__(self) -> None:
        if self.plan is None:
            object.__setattr__(self, "plan", np.full(len(self), NO_INDEX))


@dataclass(frozen=True)
class BattleBatchInput:
    units: Units
    battles: BattleSetups
    fighters: Fighters
    plans: tuple[Plan, ...] = ()
    """Many battles can share a plan. The strategic model ignores them."""


class BattleModel(LabeledIntEnum):
    TACTICAL = 0
    STRATEGIC = 1


class BattleEndReason(LabeledIntEnum):
    BROKEN = 0
    """Less than `breaking_share` of the loser's men were still standing."""
    EVADED = 1
    """The loser was wholly evasive."""
    BOTH_BROKEN = 2
    TIME_LIMIT = 3
    OUTMATCHED = 4
    """The strategic model found one side the stronger."""
    EVENLY_MATCHED = 5
    BOTH_EVADED = 6
    """Both sides were wholly evasive. This occurs only in a simulation: in a game, one side has to attack."""


class UnitFate(LabeledIntEnum):
    STOOD = 0
    SHAKEN = 1
    WITHDREW = 2
    ROUTED = 3
    DESTROYED = 4


@dataclass(frozen=True)
class BattleOutcomes(Table):
    """One row per battle."""

    model: IntArray
    winner: IntArray
    """A `Side`; NEUTRAL for a draw."""
    decisive: BoolArray
    ending: IntArray
    """A `BattleEndReason`."""
    minutes: IntArray
    unit_rounds: IntArray
    """The number of units on the field, summed over the minutes."""


@dataclass(frozen=True)
class FighterOutcomes(Table):
    """One row per fighter, in the fighters' order."""

    lost: IntArray
    """The number of men lost."""
    fate: IntArray
    """A `UnitFate`."""


@dataclass(frozen=True)
class BattleBatchOutput:
    results: BattleOutcomes
    fates: FighterOutcomes
    records: list[bytes]
    """Each battle's packed timeline and replay (b"" for a strategic battle). Empty unless records were requested."""
