"""The output tables of side forming: confrontations, each force's choice and reason, and the units that fight."""

from dataclasses import dataclass

import numpy as np

from realmwar.core.table import NO_INDEX, BoolArray, IntArray, Table
from realmwar.core.text import LabeledIntEnum
from realmwar.diplomacy.relations import Relation, Side


class ChoiceReason(LabeledIntEnum):
    ATTACKS = 0
    ATTACKS_DISOWNED = 1
    ATTACKED = 2
    SUPPORT_TABLE = 3
    BETTER_RELATIONS = 4
    TABLE_NEUTRAL = 5
    EVEN_RELATIONS = 6
    EVASIVE = 7
    ENEMY_ON_SIDE = 8
    FEDERATE_OPPOSITE = 9
    ATTACK_DISOWNED = 10
    ALREADY_FACED = 11
    NO_QUARREL = 12
    ALONE = 13


@dataclass(frozen=True)
class Confrontations(Table):
    theatre: IntArray
    """Twice the region index, plus 1 at sea."""
    attacker: IntArray
    """The index of the lead attacker's realm."""
    defender: IntArray
    relation: IntArray
    """The relation between `attacker` and `defender`."""
    disowned: BoolArray
    """Whether the `own` cell of the support table is neutral, so that no other realm joins the attack."""

    @property
    def region(self) -> IntArray:
        return self.theatre // 2

    @property
    def at_sea(self) -> BoolArray:
        return np.equal(self.theatre % 2, 1)


@dataclass(frozen=True)
class SideChoices(Table):
    """One row per decision of a force to join a side or stay out, in the order of the decisions."""

    confrontation: IntArray
    """NO_INDEX in a theatre without a confrontation."""
    force: IntArray
    side: IntArray
    reason: IntArray
    preferred_side: IntArray
    """The force's choice before vetoes."""
    to_attacker: IntArray
    """With `to_defender`, the deciding relations. Under `largest_army`, the column and row of the support table."""
    to_defender: IntArray
    veto_realm: IntArray
    """The index of the realm that caused a veto, or NO_INDEX."""

    @classmethod
    def from_fixed_side(
        cls,
        confrontation: IntArray,
        force: IntArray,
        side: Side,
        reason: IntArray | int,
        relation: IntArray | int = Relation.NEUTRAL,
    ) -> "SideChoices":
        """Assign every `force` to `side`, without a veto and with `relation` toward both sides."""
        values = (side, reason, side, relation, relation, NO_INDEX)
        return cls(confrontation, force, *(np.full(len(force), value, np.int64) for value in values))


@dataclass(frozen=True)
class ConfrontationUnits(Table):
    """The units that fight, sorted by confrontation and then by side."""

    confrontation: IntArray
    unit: IntArray
    side: IntArray
    started: BoolArray
    """Whether the unit initiated the attack: it is the lead attacker's, and its stance attacks the lead defender."""
