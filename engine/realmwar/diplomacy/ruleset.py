"""The diplomacy section of a ruleset: the attack and support tables, and their validation."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self, cast

import numpy as np
from pydantic import Field, field_validator, model_validator

from realmwar.core.errors import ValidationError, ValidationIssue
from realmwar.core.schema import NameNormalizer, Schema
from realmwar.core.table import IntArray
from realmwar.diplomacy.relations import Relation, RelationLabel, Side, SideLabel
from realmwar.state.units import Stance, StanceLabel

OWN_COLUMN_INDEX = len(Relation)
"""The support table's last column, which says whether the lead attacker supports its own attack."""
SUPPORT_COLUMNS = [*Relation.get_labels(), "own"]
SupportColumnLabel = Annotated[
    Literal["hatred", "war", "neutral", "peace", "alliance", "federation", "own"], NameNormalizer
]
AttackTable = dict[RelationLabel, list[StanceLabel]]
SupportTable = dict[RelationLabel, dict[SupportColumnLabel, SideLabel]]

_MIN_ATTACKING_STANCES = {
    "hatred": Stance.DEFENSIVE,
    "war": Stance.NORMAL,
    "neutral": Stance.AGGRESSIVE,
    "peace": Stance.MURDEROUS,
    "alliance": Stance.MURDEROUS,
    "federation": len(Stance),
}
_DEFAULT_SUPPORT_ROWS = {
    "hatred": "--AAAAA",
    "war": "--AAAAA",
    "neutral": "DD-AAAA",
    "peace": "DDD-AAA",
    "alliance": "DDDD-AA",
    "federation": "DDDDD--",
}


def _build_default_attack_table() -> AttackTable:
    return cast(
        "AttackTable",
        {relation: Stance.get_labels()[min_stance:] for relation, min_stance in _MIN_ATTACKING_STANCES.items()},
    )


def _build_default_support_table() -> SupportTable:
    side_labels = {"A": "attacker", "D": "defender", "-": "neutral"}
    rows = {
        row: dict(zip(SUPPORT_COLUMNS, map(side_labels.get, cells), strict=True))
        for row, cells in _DEFAULT_SUPPORT_ROWS.items()
    }
    return cast("SupportTable", rows)


class DiplomacyRules(Schema):
    method: Annotated[Literal["largest_army", "lowest_relations"], NameNormalizer] = "largest_army"
    """How the leaders of a confrontation are picked, and how other realms choose a side."""
    attack: AttackTable = Field(default_factory=_build_default_attack_table)
    """For each relation, the stances that attack."""
    support: SupportTable = Field(default_factory=_build_default_support_table)
    """The side that a realm takes, by its relation to the lead defender and then to the lead attacker."""
    notice_turns: int = Field(1, ge=0, le=100)
    """Turns of notice for lowering a relation from peace or above."""
    offer_turns: int = Field(1, ge=0, le=100)
    """Turns that an offer stays open after the one in which it was made."""
    token_share: float = Field(0.05, ge=0, le=1)
    """A realm that has lost under this share of its men in a region can fight there again in the same turn."""

    @field_validator("attack")
    @classmethod
    def _normalize_attack_table(cls, table: AttackTable) -> AttackTable:
        return {relation: sorted(set(stances), key=Stance.from_label) for relation, stances in table.items()}

    @model_validator(mode="after")
    def _validate_tables(self) -> Self:
        if issues := [*self._iter_attack_issues(), *self._iter_support_issues()]:
            raise ValidationError(issues)
        return self

    def _iter_attack_issues(self) -> Iterator[ValidationIssue]:
        for relation, stances in self.attack.items():
            for stance in stances:
                if stance == "evasive":
                    yield ValidationIssue(("attack", relation, stance), "evasive units may never attack")
                elif relation == "federation":
                    yield ValidationIssue(("attack", relation, stance), "nobody may attack a federated realm")

    def _iter_support_issues(self) -> Iterator[ValidationIssue]:
        for row, cells in self.support.items():
            for column, side in cells.items():
                if reason := _explain_forbidden_support(row, column, side):
                    yield ValidationIssue(("support", row, column), f"cannot be '{side}': {reason}")

    def build_attack_masks(self) -> IntArray:
        """Return, for each relation, a bit mask of the stances that attack."""
        masks = np.zeros(len(Relation), np.int64)
        for relation, stances in self.attack.items():
            masks[Relation.from_label(relation)] = sum(1 << Stance.from_label(stance) for stance in stances)
        return masks

    def build_support_matrix(self) -> IntArray:
        """Return the support table as `Side` values, indexed by the relation to the defender and by column."""
        sides = np.full((len(Relation), len(SUPPORT_COLUMNS)), Side.NEUTRAL, np.int64)
        for row, cells in self.support.items():
            for column, side in cells.items():
                sides[Relation.from_label(row), SUPPORT_COLUMNS.index(column)] = Side.from_label(side)
        return sides


def _explain_forbidden_support(to_defender: str, to_attacker: str, side: str) -> str:
    """Return why the support cell in row `to_defender`, column `to_attacker` may not be `side`; empty if it may."""
    if side == "neutral":
        return ""
    if to_attacker == "own" and side == "defender":
        return "an 'own' cell is attacker or neutral"
    supported, opposed = (to_attacker, to_defender) if side == "attacker" else (to_defender, to_attacker)
    if supported in ("war", "hatred"):
        return "a realm may never support an enemy"
    return "a realm may never oppose a federated realm" if opposed == "federation" else ""
