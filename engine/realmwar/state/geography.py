"""Realms, the regions they hold, and the routes between regions."""

from dataclasses import dataclass

from realmwar.core.table import BoolArray, FloatArray, IntArray, ObjectArray, Table

MAX_REALMS = 2_000
MAX_REGIONS = 200_000
MAX_ROUTES = 1_000_000
MAX_WALLS = 10
MAX_ATTRITION = 3
MAX_REVENUE = 10_000_000
MAX_TREASURY = 10**18
UNSET = -1
"""The null value in a column of amounts: the world file omits the amount, so the ruleset's default applies."""


@dataclass(frozen=True)
class Realms(Table):
    key: ObjectArray
    tag: IntArray
    name: ObjectArray
    stance_cap: IntArray
    meta: ObjectArray
    treasury: IntArray
    computer: BoolArray
    profile: ObjectArray
    """The name of a national profile in the ruleset, or an empty string."""


@dataclass(frozen=True)
class Regions(Table):
    key: ObjectArray
    name: ObjectArray
    terrain: ObjectArray
    """The name of a terrain in the ruleset."""
    owner: IntArray
    """A realm index, or NO_INDEX."""
    walls: IntArray
    x: FloatArray
    """NaN if the region has no coordinates."""
    y: FloatArray
    features: ObjectArray
    """The battlefield's features as JSON text, or an empty string to generate them from `terrain`."""
    meta: ObjectArray
    revenue: IntArray
    loyalty: IntArray
    devastation: IntArray
    tribal: BoolArray
    sacked_turns: IntArray
    """The remaining turns for which the region's city counts as sacked."""
    siege_turns: IntArray
    """The consecutive turns for which the region has been besieged."""
    relief_failed: BoolArray


CAMPAIGN_COLUMNS = ("revenue", "tribal", "loyalty", "devastation", "sacked_turns", "siege_turns", "relief_failed")
"""The columns of `Regions` that only the campaign rules read."""


@dataclass(frozen=True)
class Routes(Table):
    """Undirected edges between regions."""

    start: IntArray
    end: IntArray
    by_sea: BoolArray
    points: IntArray
    """The travel time of standard troops, in twelfths of a turn."""
    attrition: IntArray
