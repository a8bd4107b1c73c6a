"""Relations between realms, and the sides of a confrontation."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from realmwar.core.schema import NameNormalizer
from realmwar.core.table import IntArray, Table
from realmwar.core.text import LabeledIntEnum


class Relation(LabeledIntEnum):
    HATRED = 0
    WAR = 1
    NEUTRAL = 2
    PEACE = 3
    ALLIANCE = 4
    FEDERATION = 5


class Side(LabeledIntEnum):
    ATTACKER = 0
    DEFENDER = 1
    NEUTRAL = 2


RelationLabel = Annotated[Literal["hatred", "war", "neutral", "peace", "alliance", "federation"], NameNormalizer]
SideLabel = Annotated[Literal["attacker", "defender", "neutral"], NameNormalizer]

RelationMatrix = NDArray[np.int8]
"""A symmetric matrix of `Relation` values, indexed by realm on both axes. The diagonal is `FEDERATION`."""


def make_neutral_relations(realm_count: int) -> RelationMatrix:
    relations = np.full((realm_count, realm_count), Relation.NEUTRAL, np.int8)
    np.fill_diagonal(relations, Relation.FEDERATION)
    return relations


@dataclass(frozen=True)
class RelationPairs(Table):
    """The sparse form of a `RelationMatrix`, in which omitted pairs are neutral."""

    one: IntArray
    other: IntArray
    relation: IntArray

    @classmethod
    def from_matrix(cls, relations: RelationMatrix, sort_keys: IntArray) -> "RelationPairs":
        """List each non-neutral pair once, starting with the realm that has the lower value in `sort_keys`."""
        rows, columns = np.nonzero((relations != Relation.NEUTRAL) & (sort_keys[:, None] < sort_keys))
        return cls(rows, columns, relations[rows, columns].astype(np.int64))

    def to_matrix(self, realm_count: int) -> RelationMatrix:
        relations = make_neutral_relations(realm_count)
        relations[self.one, self.other] = relations[self.other, self.one] = self.relation
        return relations
