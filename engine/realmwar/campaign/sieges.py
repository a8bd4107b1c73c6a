"""Sieges: assaults, surrenders, and the capture of undefended regions. All masks are indexed by region."""

import numpy as np

from realmwar.campaign.capture import sack_cities, transfer_regions
from realmwar.campaign.commanders.side_command import compute_required_odds
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.economy.budget import compute_affordable_amounts
from realmwar.campaign.intelligence import estimate_foreign_men
from realmwar.campaign.movement.blocking import is_reinforced
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.siege_camps import SiegeCamp, build_siege_camps, find_siege_opposition
from realmwar.campaign.state import SpyTask
from realmwar.campaign.turn_state import ArrivalMode, CampaignTurnState
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray
from realmwar.state.geography import Regions


def compute_supply_turns(state: CampaignTurnState, rations_needed: IntArray) -> FloatArray:
    """Return for how many turns each region's city stores feed a garrison that eats `rations_needed` per turn."""
    stores = state.context.base_revenue * state.rules.sieges.rations_per_revenue
    turns: FloatArray = stores / np.maximum(rations_needed, 1)
    return turns


def resolve_sieges(state: CampaignTurnState) -> CampaignTurnState:
    """Start, continue or lift each siege, and transfer the regions that are stormed, surrender or are undefended."""
    besiegers, garrison, would_attack = build_siege_camps(state)
    is_opposed, is_distracted = find_siege_opposition(state, besiegers)
    can_besiege = (besiegers.leader != NO_INDEX) & ~is_opposed & ~is_distracted
    besieger_men, garrison_men = besiegers.count_land_troops(), garrison.count_land_troops()
    is_defended = state.has_city & (garrison_men > 0)
    is_besieged = can_besiege & is_defended & would_attack & ~state.is_negligible_force(besieger_men, garrison_men)
    falls_undefended = can_besiege & ~is_defended & state.is_negligible_force(garrison_men, besieger_men)
    distracted_units = besiegers.filter_regions(is_distracted & ~is_opposed).unit
    state = state.add_force_entries(ReportEntryKind.KEPT_FROM_CITY, distracted_units)
    state = _update_siege_turns(state, is_besieged, falls_undefended)
    if is_besieged.any():
        state = _resolve_assaults_and_surrenders(
            state, besiegers.filter_regions(is_besieged), garrison.filter_regions(is_besieged), is_besieged
        )
    return transfer_regions(
        state, falls_undefended, besiegers.leader, ReportEntryKind.TOOK_UNDEFENDED, ReportEntryKind.FELL_UNDEFENDED
    )


def lift_sieges(state: CampaignTurnState) -> CampaignTurnState:
    """End all sieges, for a game in which the sieges system has been disabled."""
    empty_mask = np.zeros(len(state.regions), np.bool_)
    return _update_siege_turns(state, empty_mask, empty_mask)


def _update_siege_turns(
    state: CampaignTurnState, is_besieged: BoolArray, falls_undefended: BoolArray
) -> CampaignTurnState:
    """Increment `siege_turns` where `is_besieged` and reset it elsewhere. A landing clears `relief_failed`."""
    regions, has_landing = state.regions, is_reinforced(state, ArrivalMode.BY_SEA)
    is_lifted = (regions.siege_turns > 0) & ~is_besieged & ~falls_undefended & (regions.owner != NO_INDEX)
    regions = regions.replace_columns(
        siege_turns=(regions.siege_turns + 1) * is_besieged,
        relief_failed=regions.relief_failed & is_besieged & ~has_landing,
    )
    return state.replace_fields(regions=regions).add_entries(
        ReportEntryKind.SIEGE_LIFTED, regions.owner[is_lifted], region=np.flatnonzero(is_lifted)
    )


class _SiegeOdds:
    """The odds and probabilities at all besieged cities. Results are indexed by region."""

    def __init__(self, besiegers: SiegeCamp, garrison: SiegeCamp) -> None:
        self.state = besiegers.state
        self.rules = self.state.rules.sieges
        self.besiegers = besiegers
        self.garrison = garrison
        self.command = besiegers.get_command()
        self.leadership_factors = (
            besiegers.compute_leadership_factors(self.command),
            garrison.compute_leadership_factors(garrison.get_command()),
        )

    def compute_odds(
        self,
        field_name: str,
        besieger_factors: FloatArray | float = 1,
        garrison_factors: FloatArray | float = 1,
        garrison_men: IntArray | None = None,
    ) -> FloatArray:
        """Return the besiegers' strength over that of the garrison and its walls, in "assault" or "siege" value.

        The arrays are indexed by each camp's units. `garrison_men` replaces the true men with an estimate.
        """
        wall_factor = 1 + self.state.regions.walls * self.rules.walls_effect
        defence = self.garrison.compute_strength(field_name, garrison_factors, garrison_men) * wall_factor
        odds: FloatArray = self.besiegers.compute_strength(field_name, besieger_factors) / np.maximum(defence, 1)
        return odds

    def decide_assaults(self) -> BoolArray:
        """Return whether the besiegers' estimate of the odds meets their commander's threshold."""
        state, unit = self.state, self.garrison.unit
        viewer = self.besiegers.leader[self.garrison.region]
        estimated_men = estimate_foreign_men(state, viewer, unit, state.units.men[unit])
        required_odds = compute_required_odds(state, self.command, self.rules.assault_odds)
        return self.compute_odds("assault", garrison_men=estimated_men) >= required_odds

    def compute_assault_chance(self) -> FloatArray:
        """Return the probability of success: 0 if the odds, with or without leadership, are under `least_odds`."""
        rules, modified_odds = self.rules, self.compute_odds("assault", *self.leadership_factors)
        chance = rules.assault_chance + (modified_odds - rules.least_odds) * rules.assault_chance_step
        is_below_minimum = np.minimum(self.compute_odds("assault"), modified_odds) < rules.least_odds
        return np.where(is_below_minimum, 0, np.minimum(chance, rules.best_assault_chance))

    def compute_surrender_chance(self, regions: Regions) -> FloatArray:
        """Return the probability of surrender without bribes. `regions.siege_turns` must include this turn."""
        rules, state, odds = self.rules, self.state, self.compute_odds("siege")
        rations_needed = self.garrison.sum_by_region(state.scale_by_men("rations", self.garrison.unit))
        supply_turns = compute_supply_turns(state, rations_needed)
        limits = (1 / rules.greatest_effect, rules.greatest_effect)
        hunger_factor = np.clip(rules.usual_stores_turns / np.maximum(supply_turns, 1e-9), *limits)
        odds_factor = np.clip(odds / rules.usual_siege_odds, *limits)
        leadership_factor = self.compute_odds("siege", *self.leadership_factors) / np.maximum(odds, 1e-9)
        base_chance = rules.surrender_chance * (regions.siege_turns * regions.siege_turns)
        relief_failed_earlier = regions.relief_failed & state.context.regions.relief_failed
        chance: FloatArray = np.maximum(
            base_chance * hunger_factor * odds_factor * leadership_factor,
            rules.failed_relief_chance * relief_failed_earlier,
        )
        return chance


def _resolve_assaults_and_surrenders(
    state: CampaignTurnState, besiegers: SiegeCamp, garrison: SiegeCamp, is_besieged: BoolArray
) -> CampaignTurnState:
    """Roll an assault where the commander orders one, and bribes and surrender at the other besieged cities."""
    context, siege_odds = state.context, _SiegeOdds(besiegers, garrison)
    is_assaulted = is_besieged & siege_odds.decide_assaults()
    assault_rolls = context.roll_uniform(context.region_tags, CampaignRollPurpose.ASSAULT)
    is_stormed = is_assaulted & (assault_rolls < siege_odds.compute_assault_chance())
    state = _apply_assault_losses(
        state,
        besiegers.filter_regions(is_assaulted),
        garrison.filter_regions(is_assaulted & ~is_stormed),
        is_stormed,
        siege_odds.compute_odds("assault"),
    )

    state, is_bribed = _attempt_bribes(state, besiegers.filter_regions(~is_assaulted))
    surrender_chance = siege_odds.compute_surrender_chance(state.regions) + is_bribed * state.rules.sieges.bribe_effect
    surrender_rolls = context.roll_uniform(context.region_tags, CampaignRollPurpose.SURRENDER)
    has_surrendered = is_besieged & ~is_assaulted & (surrender_rolls < surrender_chance)
    state = _report_ongoing_sieges(state, besiegers, is_besieged & ~is_stormed & ~has_surrendered)

    lost_units = garrison.filter_regions(is_stormed | has_surrendered).unit
    lost_units = lost_units[~state.unit_state.is_naval[lost_units]]
    state = state.apply_losses(ReportEntryKind.GARRISON_LOST, lost_units, state.units.men[lost_units])
    state = transfer_regions(
        state, has_surrendered, besiegers.leader, ReportEntryKind.TOOK_BY_SURRENDER, ReportEntryKind.FELL_BY_SURRENDER
    )
    state = transfer_regions(
        state, is_stormed, besiegers.leader, ReportEntryKind.TOOK_BY_ASSAULT, ReportEntryKind.FELL_BY_ASSAULT
    )
    return sack_cities(state, is_stormed)


def _apply_assault_losses(
    state: CampaignTurnState,
    attackers: SiegeCamp,
    surviving_garrison: SiegeCamp,
    is_stormed: BoolArray,
    odds: FloatArray,
) -> CampaignTurnState:
    """Apply both sides' losses. All `attackers` in a region have one loss rate, set by their pooled `odds`.

    The odds get a random error of up to `fog.force_error`: a realm knows its own losses exactly, and could otherwise
    compute the garrison's men from them.
    """
    rules, context = state.rules.sieges, state.context
    rolls = context.roll_uniform(context.region_tags, CampaignRollPurpose.ASSAULT_LOSS_RATE)
    noise = context.fog.force_error * (2 * rolls - 1)
    loss_factor = rules.least_odds / np.maximum(odds * (1 + noise), rules.least_odds)
    repulsed = attackers.filter_regions(~is_stormed)
    for kind, camp, loss_share in (
        (ReportEntryKind.STORMED, attackers.filter_regions(is_stormed), rules.storm_loss * loss_factor),
        (ReportEntryKind.REPULSED, repulsed, rules.repulse_loss * loss_factor),
        (ReportEntryKind.HELD_WALLS, surviving_garrison, np.full(len(odds), rules.garrison_loss)),
    ):
        men, tags = state.units.men[camp.unit], state.units.tag[camp.unit]
        men_lost = context.roll_share(men, loss_share[camp.region], tags, CampaignRollPurpose.ASSAULT_LOSS)
        state = state.replace_fields(units=state.units.replace_rows(camp.unit, men=men - men_lost))
        state = state.add_force_entries(kind, camp.unit, -men_lost)
    return state.reduce_morale(repulsed.unit, rules.repulse_morale)


def _attempt_bribes(state: CampaignTurnState, besiegers: SiegeCamp) -> tuple[CampaignTurnState, BoolArray]:
    """Pay for and roll the bribes of the spies of `besiegers`. Also return by region whether one succeeded."""
    rules, spies = state.rules.sieges, state.spies
    is_besieging = np.isin(
        state.encode_realm_region(spies.realm, spies.region),
        state.encode_realm_region(state.units.realm[besiegers.unit], besiegers.region),
    )
    spies = spies.take_rows(is_besieging & (spies.task == SpyTask.BRIBE) & state.rules.intelligence.enabled)
    price, tags = np.full(len(spies), rules.bribe_cost), state.hash_realm_region(spies.realm, spies.region)
    can_pay = compute_affordable_amounts(state, spies.realm, price, tags) == price
    spies = spies.take_rows(can_pay)
    is_accepted = state.context.roll_uniform(tags[can_pay], CampaignRollPurpose.BRIBE) < rules.bribe_chance
    kind = np.where(is_accepted, ReportEntryKind.BRIBED, ReportEntryKind.BRIBE_REFUSED)
    state = state.adjust_treasuries(kind, spies.realm, -price[can_pay], region=spies.region)
    return state, np.isin(np.arange(len(state.regions)), spies.region[is_accepted])


def _report_ongoing_sieges(state: CampaignTurnState, besiegers: SiegeCamp, is_ongoing: BoolArray) -> CampaignTurnState:
    turns, owner = state.regions.siege_turns, state.regions.owner
    realm, region, _ = state.group_by_realm_region(besiegers.filter_regions(is_ongoing).unit)
    state = state.add_entries(
        ReportEntryKind.BESIEGING, realm, region=region, other=owner[region], figure=turns[region]
    )
    region = np.flatnonzero(is_ongoing)
    return state.add_entries(
        ReportEntryKind.BESIEGED, owner[region], region=region, other=besiegers.leader[region], figure=turns[region]
    )
