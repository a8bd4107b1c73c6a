"""The campaign's section of the ruleset. Each system has an `enabled` flag, which the `campaign` base sets."""

from collections.abc import Collection, Iterator

from pydantic import Field

from realmwar.campaign.ruleset.operations import EngagementRules, MovementRules, RetreatRules, SiegeRules, SupplyRules
from realmwar.campaign.ruleset.realm import CommanderRules, ComputerRules, EconomyRules, IntelligenceRules
from realmwar.campaign.ruleset.scenario import (
    DEFAULT_LOGISTICS,
    DEFAULT_TERRAIN_YIELDS,
    Calendar,
    NationalProfile,
    TerrainYield,
    TroopLogistics,
)
from realmwar.core.errors import ValidationIssue, format_unknown_name
from realmwar.core.schema import Key, RulesetKey, Schema

SYSTEM_NAMES = (
    "movement",
    "engagement",
    "retreats",
    "sieges",
    "supply",
    "economy",
    "commanders",
    "intelligence",
    "computer",
)
MAX_PROFILES = 2_000


class CampaignRules(Schema):
    movement: MovementRules = Field(default_factory=MovementRules)
    engagement: EngagementRules = Field(default_factory=EngagementRules)
    retreats: RetreatRules = Field(default_factory=RetreatRules)
    sieges: SiegeRules = Field(default_factory=SiegeRules)
    supply: SupplyRules = Field(default_factory=SupplyRules)
    economy: EconomyRules = Field(default_factory=EconomyRules)
    commanders: CommanderRules = Field(default_factory=CommanderRules)
    intelligence: IntelligenceRules = Field(default_factory=IntelligenceRules)
    computer: ComputerRules = Field(default_factory=ComputerRules)
    calendar: Calendar = Field(default_factory=Calendar)
    troops: dict[RulesetKey, TroopLogistics] = Field(
        default_factory=lambda: {name: TroopLogistics(**values) for name, values in DEFAULT_LOGISTICS.items()}
    )
    """Each troop type's supply needs, transport and siege values. An unlisted type has heavy infantry's defaults."""
    lands: dict[RulesetKey, TerrainYield] = Field(
        default_factory=lambda: {name: TerrainYield(**values) for name, values in DEFAULT_TERRAIN_YIELDS.items()}
    )
    """Each terrain's revenue, rations and recruits. An unlisted one is like plains, with only infantry and ships."""
    profiles: dict[RulesetKey, NationalProfile] = Field({}, max_length=MAX_PROFILES)
    """The national profiles that a realm's `profile` can name."""
    token_share: float = Field(0.1, ge=0, le=1)
    """A force with under this share of another's men never stops, besieges, starves or corners it."""
    independent_realm: Key = "independents"
    """The key of the realm that rebels join. It is created when it is first needed."""

    @property
    def enabled(self) -> bool:
        """Whether any system is enabled."""
        return any(getattr(self, system).enabled for system in SYSTEM_NAMES)

    def find_unknown_names(self, troop_types: Collection[str], terrains: Collection[str]) -> Iterator[ValidationIssue]:
        """Yield an issue for each name that is not in `troop_types` or `terrains`. Shipped names are always valid."""
        type_references: list[tuple[tuple[str, ...], Collection[str]]] = [(("troops",), self.troops)]
        type_references += [(("lands", name, "recruits"), terrain.recruits) for name, terrain in self.lands.items()]
        for name, profile in self.profiles.items():
            type_references += [
                (("profiles", name, field_name), getattr(profile, field_name)) for field_name in ("recruits", "prowess")
            ]
        for path, names in type_references:
            for name in names:
                if name not in troop_types and name not in DEFAULT_LOGISTICS:
                    yield ValidationIssue(
                        ("campaign", *path, name), format_unknown_name("troop type", name, troop_types)
                    )
        for name in self.lands:
            if name not in terrains and name not in DEFAULT_TERRAIN_YIELDS:
                yield ValidationIssue(("campaign", "lands", name), format_unknown_name("terrain", name, terrains))
