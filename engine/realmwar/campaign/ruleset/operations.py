"""The rules of field operations: movement, engagement, retreats, sieges and supply."""

from pydantic import Field

from realmwar.campaign.ruleset.system import Count, Factor, Money, Morale, Percent, Share, SystemRules
from realmwar.core.schema import Schema


class SharesByAttritionRating(Schema):
    """A share for each attrition rating of a route."""

    rating_1: Share
    """For attrition rating 1: an easy road, or a coastal sea route."""
    rating_2: Share
    """For attrition rating 2: a hard road, or a short sea crossing."""
    rating_3: Share
    """For attrition rating 3: the hardest roads, or a long sea crossing."""


class OddsByRiskLevel(Schema):
    """Odds for each risk level."""

    risk_1: Factor
    """For risk level 1 (cautious)."""
    risk_2: Factor
    """For risk level 2, the default."""
    risk_3: Factor
    """For risk level 3 (bold)."""


class MovementRules(SystemRules):
    activity_effect: float = Field(0.04, ge=0, le=0.19)
    """The share of speed that each point of a commander's activity above 5 adds, and each below 5 subtracts."""
    courier_mobility: float = Field(3, ge=0.1, le=10)
    """The mobility of a commander without followers, where standard troops have 1."""
    attrition: SharesByAttritionRating = Field(
        default_factory=lambda: SharesByAttritionRating(rating_1=0, rating_2=0.03, rating_3=0.08)
    )
    """The share of its men that a force loses on a land route, unless it or its allies hold both ends."""
    storm_chance: SharesByAttritionRating = Field(
        default_factory=lambda: SharesByAttritionRating(rating_1=0.01, rating_2=0.04, rating_3=0.1)
    )
    """The chance of a storm on a sea route, in the sailing season."""
    storm_loss: SharesByAttritionRating = Field(
        default_factory=lambda: SharesByAttritionRating(rating_1=0.1, rating_2=0.2, rating_3=0.35)
    )
    """The share of its ships and men that a force loses in a storm."""
    off_season_storms: Factor = 4
    """A factor on the chance of a storm outside the sailing season."""
    hard_march_twelfths: int = Field(11, ge=1, le=13)
    """Troops that march overland for at least this many twelfths of a turn lose `hard_march_morale`."""
    hard_march_morale: Morale = 1
    """The morale that a hard march costs."""
    weary_morale: Morale = 5
    """Hard marches and winter do not lower morale below this value."""


class EngagementRules(SystemRules):
    odds: OddsByRiskLevel = Field(default_factory=lambda: OddsByRiskLevel(risk_1=1.25, risk_2=1, risk_3=0.8))
    """The minimum ratio of own strength to estimated enemy strength at which a commander offers battle."""
    rashness: float = Field(0.4, ge=0, le=0.9)
    """The share by which a commander's required odds fall at activity 10, and rise at activity 0, at skill 0."""
    manoeuvre_caught: Share = 0.5
    """The chance that a manoeuvring side is brought to battle by an enemy of equal mobility."""
    retreat_caught: Share = 0.12
    """The chance that a retreating side is brought to battle by an enemy of equal mobility."""
    harassment: Share = 0.04
    """A manoeuvring force kills enemy men up to this share of its own men."""
    manoeuvre_loss: Share = 0.03
    """A manoeuvring force loses up to this share of its men."""
    attention_share: float = Field(0.5, gt=0, le=10)
    """A manoeuvring force with this share of the enemy's men prevents a siege; a smaller one may, in proportion."""


class RetreatRules(SystemRules):
    land_points: Count = 12
    """The maximum retreat by land, in movement points. A neighbouring region is always in reach."""
    sea_points: Count = 36
    """The maximum retreat by sea, in movement points, for defeated fleets and evacuated troops."""


class SiegeRules(SystemRules):
    assault_odds: OddsByRiskLevel = Field(default_factory=lambda: OddsByRiskLevel(risk_1=5, risk_2=4, risk_3=3))
    """The minimum estimated odds at which a commander assaults."""
    least_odds: float = Field(3, ge=0.1, le=100)
    """No assault succeeds below these odds."""
    assault_chance: Share = 0.35
    """The chance that an assault succeeds at `least_odds`."""
    assault_chance_step: Share = 0.15
    """The increase in `assault_chance` for each point of odds above `least_odds`."""
    best_assault_chance: Share = 0.95
    """The maximum chance that an assault succeeds."""
    walls_effect: Factor = 0.4
    """The share of strength that each level of walls adds to a garrison."""
    repulse_loss: Share = 0.2
    """The share of their men that repulsed attackers lose, at odds up to `least_odds`; less at better odds."""
    repulse_morale: Morale = 1
    """The morale that repulsed attackers lose."""
    storm_loss: Share = 0.1
    """The share of their men that successful attackers lose at `least_odds`; less at better odds."""
    garrison_loss: Share = 0.1
    """The share of its men that a garrison loses in repulsing an assault."""
    surrender_chance: Share = 0.025
    """The chance of surrender in a siege's first turn. It grows with the square of the turns."""
    rations_per_revenue: Factor = 8
    """The rations in a city's stores, for each unit of its revenue."""
    usual_stores_turns: float = Field(6, gt=0, le=1000)
    """The chance of surrender is multiplied by this value over the turns that the city's stores last."""
    usual_siege_odds: float = Field(3, gt=0, le=100)
    """The chance of surrender is multiplied by the besiegers' odds in `siege` strength over this value."""
    greatest_effect: float = Field(2.5, ge=1, le=100)
    """The factors for stores and for siege odds each multiply or divide the chance of surrender by at most this."""
    failed_relief_chance: Share = 0.6
    """The minimum chance of surrender in the turns after a defeated relief force has retreated into the city."""
    bribe_cost: Money = 300
    """The cost of one attempt by a spy network to bribe a garrison."""
    bribe_chance: Share = 0.3
    """The chance that an officer takes the bribe."""
    bribe_effect: Share = 0.35
    """The increase in the chance of surrender after a successful bribe."""
    sack_chance: Share = 0.5
    """The chance that a city taken by assault is sacked."""
    sacked_turns: Count = 6
    """The number of turns for which a sacked city cannot be defended and gives no recruits."""
    sack_devastation: Percent = 50
    """The devastation that a sack adds."""
    plunder_turns: Factor = 2
    """A sack yields this many turns of the city's revenue."""
    claim_unowned: bool = True
    """Whether a region without an owner falls to the largest force that ends a turn there unopposed."""


class SupplyRules(SystemRules):
    winter_yield: Factor = 0.4
    """A factor on a region's rations in winter."""
    harvest_yield: Factor = 1.5
    """A factor on a region's rations at harvest."""
    line_points: Count = 12
    """The maximum length of a supply line, in movement points. A neighbouring region is always in reach."""
    carried_turns: float = Field(2, ge=0, le=100)
    """The number of turns of rations that a commander carries for his followers."""
    hunger_morale: Morale = 2
    """The morale lost in a turn with no food; a lesser shortage costs less, but at least 1."""
    starving_morale: Morale = 4
    """Hungry troops whose morale is at most this value lose men."""
    starvation: Share = 0.15
    """The share of their men that troops at `starving_morale` or less lose in a turn with no food."""
    winter_morale: Morale = 1
    """The morale lost in a winter turn outside friendly territory."""
    devastation: Percent = 15
    """The devastation added in a turn in which enemies need all of a region's rations; less if they need fewer."""
    recovery: Percent = 5
    """The devastation removed in a turn in which enemies add none."""
