"""The campaign state that persists between turns, apart from the columns of realms, regions and routes."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from realmwar.core.schema import NameNormalizer
from realmwar.core.table import BoolArray, FloatArray, IntArray, ObjectArray, Table
from realmwar.core.text import LabeledIntEnum

RATING_NAMES = ("skill", "activity", "loyalty", "popularity", "health")
MAX_RATING = 10
AVERAGE_RATING = 5
MAX_SENIORITY = 1_000_000
MAX_STORES = 10**18
MAX_COMMANDERS = 200_000
MAX_SPIES = 1_000_000
MAX_LEVIES = 1_000_000
MAX_PATH_STEPS = 10_000
DEFAULT_RISK = 2
SEA_STEP_PREFIX = "~"
"""Marks a step by sea in `Commanders.path`."""
TICKS_PER_TWELFTH = 100
"""Marches are timed in hundredths of a twelfth of a turn."""


def parse_last_step(path: str) -> tuple[str, bool]:
    """Return the last region key in `path` (empty if it has no steps), and whether that step is by sea."""
    step = path.rpartition(" ")[2]
    return step.removeprefix(SEA_STEP_PREFIX), step.startswith(SEA_STEP_PREFIX)


class Fallback(LabeledIntEnum):
    """What a force does if it declines battle, in ascending order of aggression."""

    RETREAT = 0
    DEFEND = 1
    MANOEUVRE = 2


class SpyTask(LabeledIntEnum):
    WATCH = 0
    BRIBE = 1
    ASSASSINATE = 2


FallbackLabel = Annotated[Literal["retreat", "defend", "manoeuvre"], NameNormalizer]
SpyTaskLabel = Annotated[Literal["watch", "bribe", "assassinate"], NameNormalizer]


@dataclass(frozen=True)
class Commanders(Table):
    key: ObjectArray
    tag: IntArray
    name: ObjectArray
    realm: IntArray
    region: IntArray
    skill: IntArray
    reputation: FloatArray
    """NaN until his first turn, when it is set to his skill plus a random error."""
    activity: IntArray
    loyalty: IntArray
    popularity: IntArray
    health: IntArray
    seniority: IntArray
    laid_up_turns: IntArray
    """The remaining turns for which he is incapacitated by illness or wounds."""
    term_turns: IntArray
    """The remaining turns in which he cannot be dismissed."""
    stores: IntArray
    """The rations that he carries."""
    risk: IntArray
    fallback: IntArray
    destination: ObjectArray
    """A region key, or empty. Marches hold keys, not indices, so that a deleted region can be detected and reported."""
    path: ObjectArray
    """The remaining steps, as space-separated region keys."""
    underway: IntArray
    """The ticks that he has already spent on the next step."""
    takes_over: ObjectArray
    """The key of the commander whose followers he takes over at the end of that commander's march, or empty."""

    @property
    def is_marching(self) -> BoolArray:
        """By commander: whether he has remaining steps or a pending handover."""
        marching: BoolArray = (self.path != "") | (self.takes_over != "")
        return marching


@dataclass(frozen=True)
class Followers(Table):
    """The units that march with a commander whenever he leaves their region."""

    unit: IntArray
    commander: IntArray


@dataclass(frozen=True)
class Garrisons(Table):
    """The combat order that a realm's troops in a region last had from a commander, unless it is the default."""

    realm: IntArray
    region: IntArray
    risk: IntArray
    fallback: IntArray


@dataclass(frozen=True)
class Spies(Table):
    realm: IntArray
    region: IntArray
    task: IntArray


@dataclass(frozen=True)
class Levies(Table):
    """Standing orders to recruit."""

    realm: IntArray
    region: IntArray
    type: ObjectArray
    men: IntArray
    """The men still to be raised."""


@dataclass(frozen=True)
class Campaign:
    turns_played: int = 0
    """The calendar counts from this, so that an exported game keeps its season."""
    commanders: Commanders = field(default_factory=Commanders.make_empty)
    followers: Followers = field(default_factory=Followers.make_empty)
    garrisons: Garrisons = field(default_factory=Garrisons.make_empty)
    spies: Spies = field(default_factory=Spies.make_empty)
    levies: Levies = field(default_factory=Levies.make_empty)

    @property
    def is_empty(self) -> bool:
        return not (self.turns_played or any(map(len, (self.commanders, self.garrisons, self.spies, self.levies))))
