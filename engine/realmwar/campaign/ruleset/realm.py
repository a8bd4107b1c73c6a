"""The rules of running a realm: economy, commanders, intelligence and the computer's decisions."""

from pydantic import Field

from realmwar.campaign.ruleset.system import Count, Factor, Money, Morale, Percent, Share, SystemRules


class EconomyRules(SystemRules):
    upkeep_share: Factor = 0.05
    """The upkeep of one man per turn, as a share of his troop type's `cost`."""
    starting_turns: Count = 12
    """A realm without a stated treasury starts with this many turns of upkeep."""
    recruits_per_revenue: Factor = 0.5
    """The men of one type that a region offers in a turn, for each unit of its revenue, before terrain and profile."""
    unit_men: int = Field(400, ge=1, le=1_000_000)
    """Recruits fill units up to this size, and then form new ones."""
    muster_units: int = Field(100, ge=1, le=1000)
    """The maximum units that one levy or revolt forms in a turn. They exceed `unit_men` if necessary."""
    unpaid_morale: Morale = 1
    """The morale lost in a turn without full pay."""
    desertion: Share = 0.15
    """The share of their men that troops lose in a turn with no pay."""
    conquered_loyalty: Percent = 25
    """A region's loyalty after it is captured."""
    loyalty_gain: Percent = 2
    """The loyalty that a region gains in a turn."""
    devastation_disloyalty: Factor = 0.06
    """The loyalty that a region loses in a turn, for each point of devastation."""
    restless_loyalty: int = Field(50, ge=1, le=100)
    """A region with less loyalty may revolt."""
    revolt_chance: Share = 0.04
    """The chance of revolt at no loyalty and without a garrison."""
    rebels_per_revenue: Factor = 0.6
    """The men that a revolt raises, for each unit of revenue. A garrison as large prevents it."""


class CommanderRules(SystemRules):
    per_realm: Count = 3
    """The base number of commanders that a realm may have."""
    regions_per_commander: int = Field(5, ge=1, le=1_000_000)
    """A realm may have one more commander for each multiple of this number of regions."""
    term_turns: Count = 12
    """The turns for which a new commander cannot be dismissed, which stops a ruler from rerolling his ratings."""
    rating_error: int = Field(2, ge=0, le=10)
    """The maximum difference between initial reputation and skill, and between estimated and true loyalty."""
    reputation_step: float = Field(0.5, ge=0, le=10)
    """The reputation won by a victory and lost by a defeat."""
    popularity_effect: float = Field(0.1, ge=0, le=0.2)
    """The share of desertion that each point of popularity above 5 prevents, and each below adds."""
    illness_chance: Share = 0.02
    """The chance of illness in a turn at health 5: double at 0, none at 10."""
    hardship_chance: Share = 0.1
    """The increase in `illness_chance` after a march with attrition or a storm."""
    wound_chance: Share = 0.04
    """The chance of a wound in battle; double in a defeat."""
    death_chance: Share = 0.15
    """The chance that an illness or a wound kills at health 5: double at 0, none at 10."""
    laid_up_turns: Count = 2
    """The turns for which an illness or a wound keeps a commander from marching and commanding."""
    plot_chance: Share = 0.001
    """The chance in a turn of an attempt on a commander's life, without any spies."""
    murder_chance: Share = 0.4
    """The chance that an assassination attempt kills at health 5: double at 0, none at 10. Otherwise it wounds."""
    rebellion_chance: Share = 0.04
    """The chance in a turn that a commander with no loyalty rebels."""
    faithful_loyalty: int = Field(5, ge=1, le=10)
    """The chance of rebellion falls to none at this loyalty."""
    promotion_loyalty: Morale = 1
    """The loyalty gained by being promoted over another."""
    passed_over_loyalty: Morale = 1
    """The loyalty lost when another is promoted over a commander."""
    demotion_loyalty: Morale = 2
    """The loyalty lost by demotion."""
    succession_morale: Morale = 1
    """The morale that all of a realm's troops lose when its commander in chief dies."""
    succession_revolt_chance: Share = 0.1
    """The chance that each region revolts on that death, at loyalty 0 and without a garrison; half at loyalty 100."""


class IntelligenceRules(SystemRules):
    spy_error: Share = 0.25
    """The share of an estimate's error that is left where a realm has a spy network."""
    networks_per_realm: Count = 10
    """The maximum number of spy networks that a realm may have."""
    network_cost: Money = 400
    """The price of setting up a spy network."""
    network_upkeep: Money = 40
    """The upkeep of a spy network per turn."""
    assassination_chance: Share = 0.1
    """The chance in a turn that a network with the task `assassinate` attacks the senior enemy commander there."""


class ComputerRules(SystemRules):
    war_chance: Share = 0.08
    """The chance in a turn that a computer-run realm that borders no enemy declares war on a neutral neighbour."""
    peace_chance: Share = 0.03
    """The chance in a turn that it seeks to end each of its wars."""
    weary_peace_factor: Factor = 5
    """A factor on `peace_chance` if it has less revenue than the enemy, or exceeds `sated_share`."""
    sated_share: Share = 0.1
    """It declares no war while more than this share of its regions are below `economy.restless_loyalty`."""
    acceptance_chance: Share = 0.5
    """The chance that it accepts an end to a war that it did not seek."""
    hatred_factor: float = Field(6, ge=1, le=1000)
    """The divisor of `peace_chance` and `acceptance_chance` for a realm that it hates."""
    reach_points: Count = 24
    """The radius, in movement points, within which its commanders choose a destination."""
    attack_odds: Factor = 1.4
    """The odds that it must exceed to march on an enemy's region."""
    relief_odds: Factor = 1
    """The odds that it must exceed to march on an enemy in a friendly region."""
    holding_odds: Factor = 0.6
    """The minimum odds at which an army stays to face an enemy in its region."""
    unseen_garrison: Factor = 0.5
    """The men that it expects in a region it cannot see, for each unit of revenue."""
    relief_appeal: Factor = 3
    """The value of relieving a friendly region, as a multiple of the value of capturing an equal one."""
    gathering_appeal: Money = 700
    """The maximum value of a march to collect units without a commander, in units of a region's revenue."""
    wandering_appeal: Money = 10
    """The value of a march to any other friendly region, which lets armies reach distant wars."""
    setting_out_points: int = Field(8, ge=1, le=1000)
    """A march's value is divided by its movement points plus this. A higher value reduces the effect of distance."""
    shipping_share: Share = 0.3
    """An army considers sea routes if its ships can carry at least this share of its strength."""
    fleet_share: Share = 0.25
    """It builds ships while they have under this share of its men."""
    levy_chance: Share = 0.2
    """The chance in a turn that it recruits in a guarded region where it has no commander."""
    smallest_levy: Share = 0.1
    """It orders no levy if it can pay for under this share of what the region offers."""
    savings_turns: int = Field(20, ge=1, le=1000)
    """Its budget for upkeep per turn includes its treasury divided by this number."""
    spy_reserve: Count = 4
    """It sets up a spy network only if its treasury could pay for this many networks."""
    army_share: Share = 0.85
    """The share of its revenue that it will spend on upkeep."""
