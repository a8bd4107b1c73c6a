"""The lists that a campaign adds to the world file."""

from typing import Annotated

from pydantic import Field

from realmwar.campaign.state import (
    AVERAGE_RATING,
    DEFAULT_RISK,
    MAX_RATING,
    MAX_SENIORITY,
    MAX_STORES,
    FallbackLabel,
    SpyTaskLabel,
)
from realmwar.core.schema import Key, Name, RulesetKey, Schema
from realmwar.state.units import MAX_MEN

Rating = Annotated[int, Field(ge=0, le=MAX_RATING)]
RiskLevel = Annotated[int, Field(ge=1, le=3)]
TurnCount = Annotated[int, Field(ge=0, le=1_000_000)]


class CommanderEntry(Schema):
    key: Key
    name: Name = ""
    realm: Key
    region: Key
    skill: Rating = AVERAGE_RATING
    """Counts in every battle that he commands. His ruler knows only his reputation."""
    reputation: float | None = Field(None, ge=0, le=MAX_RATING)
    """By default, his skill with a random error."""
    activity: Rating = AVERAGE_RATING
    """Speeds his marches, and makes him eager for battle."""
    loyalty: Rating = AVERAGE_RATING
    """Keeps him from rebelling. His ruler knows only an estimate."""
    popularity: Rating = AVERAGE_RATING
    """Keeps his troops from deserting, and makes them follow him if he rebels."""
    health: Rating = AVERAGE_RATING
    seniority: int = Field(0, ge=0, le=MAX_SENIORITY)
    """The most senior commander present commands. A realm's most senior is its commander in chief."""
    risk: RiskLevel = DEFAULT_RISK
    """1 is cautious, 3 is bold."""
    fallback: FallbackLabel = "defend"
    """What his force does if it declines battle."""
    destination: Key | None = None
    """Where he is marching to."""
    path: str | None = Field(None, max_length=1_000_000)
    """The remaining steps: space-separated region keys, with ~ before a step by sea. By default, the quickest path."""
    underway: int = Field(0, ge=0, le=10**12)
    """Hundredths of a twelfth of a turn that he has spent on the next step."""
    takes_over: Key | None = None
    """The commander whose followers he is to take where that one's march ends."""
    laid_up_turns: TurnCount = 0
    term_turns: TurnCount = 0
    """The remaining turns in which he cannot be dismissed."""
    stores: int | None = Field(None, ge=0, le=MAX_STORES)
    """The rations that he carries. By default, all that he can."""


class GarrisonEntry(Schema):
    """The combat order of troops that have no commander with them."""

    realm: Key
    region: Key
    risk: RiskLevel = DEFAULT_RISK
    fallback: FallbackLabel = "defend"


class SpyEntry(Schema):
    realm: Key
    region: Key
    task: SpyTaskLabel = "watch"


class LevyEntry(Schema):
    realm: Key
    region: Key
    type: RulesetKey = "heavy_infantry"
    men: int = Field(100, ge=1, le=MAX_MEN)
    """The men still to be raised."""
