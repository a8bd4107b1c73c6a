"""A scenario's calendar, troop logistics, terrain yields and national profiles."""

from typing import Annotated, Any

from pydantic import Field

from realmwar.campaign.ruleset.system import Factor
from realmwar.core.schema import RulesetKey, Schema
from realmwar.state.geography import MAX_REVENUE

MONTHS_PER_YEAR = 12
Month = Annotated[int, Field(ge=1, le=MONTHS_PER_YEAR)]


class Season(Schema):
    first_month: Month
    """The season's first month, from 1 to 12."""
    last_month: Month
    """The season's last month. It is less than `first_month` if the season spans the new year."""

    def contains_month(self, month: int) -> bool:
        return (month - self.first_month) % MONTHS_PER_YEAR <= (self.last_month - self.first_month) % MONTHS_PER_YEAR


class Calendar(Schema):
    turns_per_year: int = Field(12, ge=1, le=366)
    """The number of turns in a year."""
    first_month: Month = 4
    """The month of the first turn."""
    winter: Season = Field(default_factory=lambda: Season(first_month=12, last_month=2))
    """The season of `supply.winter_yield`, in which troops outside friendly regions lose morale."""
    harvest: Season = Field(default_factory=lambda: Season(first_month=7, last_month=9))
    """The season of `supply.harvest_yield`."""
    sailing: Season = Field(default_factory=lambda: Season(first_month=4, last_month=10))
    """The season in which `movement.off_season_storms` does not apply."""

    def get_year_and_month(self, turns_played: int) -> tuple[int, int]:
        """Return the 1-based year and month of the turn that follows `turns_played` turns."""
        year, month = divmod(
            self.first_month - 1 + turns_played * MONTHS_PER_YEAR // self.turns_per_year, MONTHS_PER_YEAR
        )
        return year + 1, month + 1


class TroopLogistics(Schema):
    assault: Factor = 1
    """One man's strength in an assault, as attacker or defender."""
    siege: Factor = 1
    """One man's strength in the odds that modify the chance of surrender."""
    rations: Factor = 1
    """The rations that one man, with any animals, consumes per turn."""
    berths: Factor = 1
    """The berths that one man needs aboard ships."""
    carries: Factor = 2
    """The berths that each man of a naval type provides."""


class TerrainYield(Schema):
    revenue: int = Field(600, ge=0, le=MAX_REVENUE)
    """The revenue per turn of a region that does not set `revenue`."""
    rations: int = Field(5000, ge=0, le=1_000_000_000)
    """The rations that troops can forage in a region per turn."""
    recruits: dict[RulesetKey, Factor] = {"heavy_infantry": 1, "warships": 1}
    """A factor on the recruits of each troop type; 0 for one that is not listed. Ships need a sea route too."""


class NationalProfile(Schema):
    recruits: dict[RulesetKey, Factor] = {}
    """A factor on the recruits of each troop type; 1 for one that is not listed."""
    prowess: dict[RulesetKey, Annotated[float, Field(ge=0.1, le=10)]] = {}
    """A factor on the fighting power of each troop type; 1 for one that is not listed."""


DEFAULT_LOGISTICS: dict[str, dict[str, Any]] = {
    "heavy_infantry": {},
    "light_infantry": {"assault": 0.7, "siege": 0.8},
    "archers": {"assault": 0.9, "siege": 0.9},
    "light_cavalry": {"assault": 0.3, "siege": 0.6, "rations": 2, "berths": 3},
    "heavy_cavalry": {"assault": 0.5, "siege": 0.6, "rations": 3, "berths": 3},
    "camelry": {"assault": 0.3, "siege": 0.6, "rations": 1, "berths": 3},
    "elephants": {"assault": 0.8, "siege": 0.5, "rations": 8, "berths": 10},
    "engines": {"assault": 4, "siege": 8, "rations": 1.5, "berths": 3},
    "warships": {"assault": 0.2, "siege": 0.5},
}


def _build_yield(revenue: int, rations: int, *recruit_factors: float) -> dict[str, Any]:
    recruits = {name: factor for name, factor in zip(DEFAULT_LOGISTICS, recruit_factors, strict=True) if factor}
    return {"revenue": revenue, "rations": rations, "recruits": recruits}


# fmt: off
DEFAULT_TERRAIN_YIELDS: dict[str, dict[str, Any]] = {
    #                        revenue rations heavy light bows  horse heavy camel eleph engines ships
    "plains":    _build_yield(600,   5000,   0.8,  0.5,  0.5,  0.6,  0.3,  0,    0.04, 0.15,   1),
    "farmland":  _build_yield(900,   9000,   1,    0.5,  0.4,  0.2,  0.2,  0,    0.03, 0.2,    1),
    "hills":     _build_yield(450,   3500,   0.7,  1,    0.6,  0.15, 0.05, 0,    0,    0.1,    1),
    "forest":    _build_yield(350,   2500,   0.5,  1.2,  0.8,  0.1,  0.05, 0,    0,    0.15,   1.3),
    "mountains": _build_yield(250,   1200,   0.3,  1.5,  0.6,  0,    0,    0,    0,    0,      0.6),
    "desert":    _build_yield(150,   400,    0,    0.8,  0.6,  0.6,  0,    1,    0,    0,      0.4),
}
# fmt: on
