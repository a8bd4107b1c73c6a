"""The schemas of campaign orders, as order sheets and API requests give them."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from realmwar.campaign.state import DEFAULT_RISK, MAX_SENIORITY, FallbackLabel
from realmwar.core.schema import Key, Name, NameNormalizer, RulesetKey, Schema
from realmwar.state.units import MAX_MEN

MAX_STOPS = 200
MAX_FOLLOWERS = 100_000


class BaseCampaignOrder(Schema):
    enabling_systems: ClassVar[tuple[str, ...]] = ()
    """The order is accepted if any of these campaign systems is enabled."""


class MarchOrder(BaseCampaignOrder):
    """March a commander along `path` and then to `destination`. With neither, he halts."""

    enabling_systems = ("movement",)
    commander: Key
    destination: Key | None = None
    """The region that he reaches by the shortest path, after those in `path`."""
    path: list[Key] = Field([], max_length=MAX_STOPS)
    """Regions to pass through, in order. Between two that no route joins he takes the shortest path."""
    units: list[Key] | None = Field(None, max_length=MAX_FOLLOWERS)
    """The keys of his followers from now on; he picks up those that are on his path. By default he keeps his
    followers or, if he has none, takes the units in his region that have no commander."""
    takes_over: Key | None = None
    """The key of another commander. He waits where that commander's march ends, and continues with his followers."""


class CombatPolicyOrder(BaseCampaignOrder):
    """Set the odds at which a commander's force offers battle (`risk`), and what it does otherwise (`fallback`)."""

    enabling_systems = ("engagement", "sieges")
    commander: Key
    risk: int = Field(DEFAULT_RISK, ge=1, le=3)
    """1 is cautious, 3 is bold."""
    fallback: FallbackLabel = "defend"


class RecruitOrder(BaseCampaignOrder):
    """Raise troops in one of the realm's regions, over as many turns as it takes."""

    enabling_systems = ("economy",)
    region: Key
    type: RulesetKey
    men: int = Field(ge=0, le=MAX_MEN)
    """The men to raise. 0 cancels the levy."""


class DisbandOrder(BaseCampaignOrder):
    """Remove all of a unit's men."""

    enabling_systems = ("economy",)
    unit: Key


class SpyOrder(BaseCampaignOrder):
    """Set up a spy network, or change its task."""

    enabling_systems = ("intelligence",)
    region: Key
    task: Annotated[Literal["watch", "bribe", "assassinate", "disband"], NameNormalizer] = "watch"


class AppointOrder(BaseCampaignOrder):
    """Appoint a commander to a vacancy, in a region that the realm owns or has troops in."""

    enabling_systems = ("commanders", "movement")
    region: Key
    name: Name = ""


class RankOrder(BaseCampaignOrder):
    """Promote or demote a commander."""

    enabling_systems = ("commanders",)
    commander: Key
    seniority: int = Field(ge=0, le=MAX_SENIORITY)
    """The commander with the highest seniority in a region commands there."""


class DismissOrder(BaseCampaignOrder):
    """Remove a commander who has served his first term."""

    enabling_systems = ("commanders", "movement")
    commander: Key


class ComputerControlOrder(BaseCampaignOrder):
    """Hand the realm to the computer, or take it back. The realm's own orders take precedence."""

    enabling_systems = ("computer",)
    computer: bool


ORDER_SCHEMAS_BY_KIND: dict[str, type[BaseCampaignOrder]] = {
    "stand_in": ComputerControlOrder,
    "dismiss": DismissOrder,
    "appoint": AppointOrder,
    "rank": RankOrder,
    "disband": DisbandOrder,
    "combat": CombatPolicyOrder,
    "march": MarchOrder,
    "recruit": RecruitOrder,
    "spy": SpyOrder,
}
"""In the order in which the kinds are applied."""
