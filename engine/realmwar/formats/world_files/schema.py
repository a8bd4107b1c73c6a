"""The schema of a world file, format 1."""

from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AfterValidator, BeforeValidator, Field

from realmwar.battles.battlefield import FeatureList
from realmwar.battles.plans.standing import ArmyPlan
from realmwar.battles.ruleset import Overrides
from realmwar.campaign.state import MAX_COMMANDERS, MAX_LEVIES, MAX_SPIES
from realmwar.core.schema import Key, Name, NameNormalizer, RulesetKey, Schema
from realmwar.diplomacy.relations import RelationLabel
from realmwar.formats.world_files.campaign_schema import CommanderEntry, GarrisonEntry, LevyEntry, SpyEntry, TurnCount
from realmwar.formats.world_files.meta import Meta
from realmwar.formats.world_files.pending_schema import PendingList
from realmwar.formats.world_files.source import ExportSource
from realmwar.state.geography import (
    MAX_ATTRITION,
    MAX_REALMS,
    MAX_REGIONS,
    MAX_REVENUE,
    MAX_ROUTES,
    MAX_TREASURY,
    MAX_WALLS,
)
from realmwar.state.units import AVERAGE_SKILL, MAX_MEN, MAX_MORALE, MAX_SKILL, MAX_UNITS, StanceLabel

WORLD_FORMAT_VERSION = 1
MAX_TURN = 2**31 - 1


def _validate_format_version(version: int) -> int:
    if version != WORLD_FORMAT_VERSION:
        raise ValueError(f"this release reads format {WORLD_FORMAT_VERSION}, not {version}")
    return version


FormatVersion = Annotated[int, AfterValidator(_validate_format_version)]
Morale = Annotated[int, Field(ge=0, le=MAX_MORALE)]
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
EmptyIfNone = BeforeValidator(lambda items: [] if items is None else items)


class RealmEntry(Schema):
    key: Key
    name: Name = ""
    stance_cap: StanceLabel = "murderous"
    """The most aggressive stance that takes effect for any of its units."""
    treasury: int | None = Field(None, ge=0, le=MAX_TREASURY)
    """By default, its troops' upkeep for a number of turns that the ruleset sets."""
    computer: bool = False
    """Whether the computer runs it."""
    profile: RulesetKey | None = None
    """One of the ruleset's national profiles."""
    meta: Meta = None


class RelationEntry(Schema):
    between: Annotated[list[Key], Field(min_length=2, max_length=2)]
    relation: RelationLabel = "neutral"


class RegionEntry(Schema):
    key: Key
    name: Name = ""
    terrain: RulesetKey = "plains"
    owner: Key | None = None
    walls: int = Field(0, ge=0, le=MAX_WALLS)
    """The level of the walls that protect the owner's side when it defends."""
    x: Coordinate | None = None
    y: Coordinate | None = None
    features: FeatureList | None = None
    """The features of its battlefield; an empty list is open ground. By default, generated from the terrain."""
    revenue: int | None = Field(None, ge=0, le=MAX_REVENUE)
    """What it pays its owner in a turn, and the size of its city. By default, that of its terrain."""
    tribal: bool = False
    """Whether it has no city to defend."""
    loyalty: int = Field(100, ge=0, le=100)
    devastation: int = Field(0, ge=0, le=100)
    """The percentage of its revenue, food and recruits that war has destroyed."""
    sacked_turns: TurnCount = 0
    """The remaining turns for which its city counts as sacked."""
    siege_turns: TurnCount = 0
    """The number of turns for which it has been besieged."""
    relief_failed: bool = False
    """Whether a beaten relief force is shut in with the garrison."""
    meta: Meta = None


class RouteEntry(Schema):
    start: Key = Field(alias="from")
    end: Key = Field(alias="to")
    kind: Annotated[Literal["land", "sea"], NameNormalizer] = "land"
    points: int = Field(4, ge=1, le=10_000)
    """Twelfths of a turn that standard troops take."""
    attrition: int = Field(1, ge=1, le=MAX_ATTRITION)
    """By land, 2 and 3 are mountains or desert. By sea, 1 is coastal, 2 a short crossing and 3 a long one."""


class UnitEntry(Overrides):
    key: Key
    name: Name = ""
    realm: Key
    region: Key
    type: RulesetKey = "heavy_infantry"
    men: int = Field(100, ge=0, le=MAX_MEN)
    stance: StanceLabel = "normal"
    stance_cap: StanceLabel = "murderous"
    """The most aggressive stance that takes effect for it."""
    morale: Morale | None = None
    """By default, that of its type."""
    full_morale: Morale | None = None
    """The level to which turns without battle restore morale. By default, the higher of `morale` and its type's."""
    must_retreat: bool = False
    """Whether it was on a losing side in the last turn."""
    leader_skill: float = Field(AVERAGE_SKILL, ge=0, le=MAX_SKILL)
    captain: Name = ""
    """The captain who may give it orders, besides the realm's ruler."""
    commander: Key | None = None
    """The commander whom it follows on the march."""
    meta: Meta = None


class PlanEntry(ArmyPlan):
    key: Key
    """Unique in its realm."""
    realm: Key


class WorldFile(Schema):
    format: FormatVersion = WORLD_FORMAT_VERSION
    name: Name = ""
    source: ExportSource | None = None
    """What an export was taken from. A sync is refused with 409 if the game or its world has changed since."""
    rules: dict[str, Any] | None = None
    """`base` names a shipped ruleset, and the rest overrides it cell by cell."""
    realms: Annotated[list[RealmEntry], Field(max_length=MAX_REALMS), EmptyIfNone] = []
    relations: Annotated[list[RelationEntry], Field(max_length=MAX_REALMS**2), EmptyIfNone] = []
    regions: Annotated[list[RegionEntry], Field(max_length=MAX_REGIONS), EmptyIfNone] = []
    routes: Annotated[list[RouteEntry], Field(max_length=MAX_ROUTES), EmptyIfNone] = []
    units: Annotated[list[UnitEntry], Field(max_length=MAX_UNITS), EmptyIfNone] = []
    plans: Annotated[list[PlanEntry], Field(max_length=MAX_REGIONS), EmptyIfNone] = []
    turns_played: TurnCount = 0
    """The turns that the campaign's calendar has already run."""
    commanders: Annotated[list[CommanderEntry], Field(max_length=MAX_COMMANDERS), EmptyIfNone] = []
    """If a campaign leaves this list out, each realm's largest forces get commanders of average ratings."""
    garrisons: Annotated[list[GarrisonEntry], Field(max_length=MAX_UNITS), EmptyIfNone] = []
    spies: Annotated[list[SpyEntry], Field(max_length=MAX_SPIES), EmptyIfNone] = []
    levies: Annotated[list[LevyEntry], Field(max_length=MAX_LEVIES), EmptyIfNone] = []
    pending: PendingList = []
    """Orders, treaties and locks on caps that a new game starts with. A sync does not change them."""
    next_turn: int = Field(1, ge=1, le=MAX_TURN)
    """The number of the turn that a simulation resolves, which selects its random numbers. Stored games ignore it."""


class SyncConditions(Schema):
    """The fields of a sync that are checked against the game, and not merged into its world."""

    turn: int | None = Field(None, ge=1)
    source: ExportSource | None = None
    pending: PendingList = []


SECTION_SCHEMAS: dict[str, type[Schema]] = {
    name: get_args(field.annotation)[0]
    for name, field in WorldFile.model_fields.items()
    if get_origin(field.annotation) is list and name != "pending"
}
"""The entry schema of each list in a world file, except `pending`."""
