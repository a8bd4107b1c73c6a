"""Units and their stances."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from realmwar.core.schema import NameNormalizer
from realmwar.core.table import BoolArray, FloatArray, IntArray, ObjectArray, Table
from realmwar.core.text import LabeledIntEnum

MAX_UNITS = 2_000_000
MAX_MEN = 1_000_000_000
MAX_MORALE = 10
MAX_SKILL = 10
AVERAGE_SKILL = 5


class Stance(LabeledIntEnum):
    EVASIVE = 0
    DEFENSIVE = 1
    NORMAL = 2
    AGGRESSIVE = 3
    MURDEROUS = 4


StanceLabel = Annotated[Literal["evasive", "defensive", "normal", "aggressive", "murderous"], NameNormalizer]


@dataclass(frozen=True)
class Units(Table):
    key: ObjectArray
    tag: IntArray
    """The hash of `key`, from `rng.hash_keys`."""
    name: ObjectArray
    realm: IntArray
    region: IntArray
    type: ObjectArray
    """The name of a troop type in the ruleset."""
    men: IntArray
    stance: IntArray
    stance_cap: IntArray
    morale: IntArray
    full_morale: IntArray
    """The level up to which `morale` recovers in turns without a battle."""
    must_retreat: BoolArray
    leader_skill: FloatArray
    overrides: ObjectArray
    """None, or a mapping of the values in which the unit differs from its troop type."""
    captain: ObjectArray
    meta: ObjectArray
    """The host game's opaque data as JSON text, or an empty string."""

    def apply_stance_caps(self, realm_caps: IntArray) -> "Units":
        """Return the units with each `stance` limited to the unit's `stance_cap` and to `realm_caps[realm]`."""
        return self.replace_columns(stance=np.minimum(self.stance, np.minimum(self.stance_cap, realm_caps[self.realm])))
