"""The effect of declarations and accepted offers on relations."""

from dataclasses import dataclass

import numpy as np

from realmwar.core.table import BoolArray, IntArray, Table
from realmwar.diplomacy.relations import Relation, RelationMatrix
from realmwar.diplomacy.ruleset import DiplomacyRules


@dataclass(frozen=True)
class Treaties(Table):
    """The changes that take effect in one turn. A pair has at most one agreement, which precedes its declarations."""

    realm: IntArray
    other: IntArray
    relation: IntArray
    agreed: BoolArray
    """True for an accepted offer, False for a declaration."""


def get_notice_turns(current_relation: Relation, rules: DiplomacyRules) -> int:
    """Return the delay in turns before a declaration that lowers `current_relation` takes effect."""
    return rules.notice_turns if current_relation >= Relation.PEACE else 0


def apply_treaties(relations: RelationMatrix, treaties: Treaties) -> RelationMatrix:
    """Return a copy of `relations` with `treaties` applied. An agreement sets a relation; a declaration only lowers."""
    relations = relations.copy()
    agreements, declarations = treaties.take_rows(treaties.agreed), treaties.take_rows(~treaties.agreed)
    relations[agreements.realm, agreements.other] = relations[agreements.other, agreements.realm] = agreements.relation
    for indices in ((declarations.realm, declarations.other), (declarations.other, declarations.realm)):
        np.minimum.at(relations, indices, declarations.relation.astype(np.int8))
    return relations
