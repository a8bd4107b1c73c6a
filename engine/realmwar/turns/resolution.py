"""Turn resolution in three pure steps: `prepare_battles`, `resolve_region_batch` for each batch, `complete_turn`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from realmwar.battles.aftermath import apply_casualties
from realmwar.campaign import phases
from realmwar.campaign.ai.diplomacy import PeaceOffers, compute_peace_offers_to_players
from realmwar.campaign.reports.entries import ReportEntries
from realmwar.campaign.reports.turn_report import TurnReportData
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import sum_by_group
from realmwar.core.table import BoolArray, IntArray
from realmwar.turns.waves import BatchResult, resolve_waves
from realmwar.turns.world import TurnOrders, World, apply_turn_orders


@dataclass(frozen=True)
class CampaignCheckpoint:
    """The part of a `CampaignTurnState` after the pre-battle phases that the `World` does not hold.

    It is stored by field name, so the fields cannot be renamed.
    """

    secret: str
    """The game's secret, in hexadecimal."""
    turn: int
    notes: ReportEntries
    """The report entries of the pre-battle phases."""
    arrival: IntArray
    strained: BoolArray
    """This and `arrival` are the `UnitTurnState` columns of the same names."""
    hard_travelled: IntArray
    """`CampaignTurnState.hardship_tags`."""


@dataclass(frozen=True)
class PreBattleState:
    """The input of the battles and of the phases after them. A fanned-out turn stores it by field name."""

    world: World
    seeds: IntArray
    """The random seed of each region."""
    marches: CampaignCheckpoint | None = None
    """None if no campaign system is enabled."""

    @classmethod
    def from_campaign_state(cls, world: World, state: CampaignTurnState) -> Self:
        """Wrap `state`, which was built from `world` and has run the pre-battle phases, and keep it for reuse."""
        checkpoint = CampaignCheckpoint(
            secret=state.context.secret.hex(),
            turn=state.context.turn,
            notes=state.collect_entries(),
            arrival=state.unit_state.arrival,
            strained=state.unit_state.strained,
            hard_travelled=state.hardship_tags,
        )
        pre_battle = cls(world.with_campaign_state(state), state.seeds, checkpoint)
        # Fill the cached property. A dataclass field would be serialized.
        object.__setattr__(pre_battle, "campaign_state", state.replace_fields(entries=(checkpoint.notes,)))
        return pre_battle

    @cached_property
    def campaign_state(self) -> CampaignTurnState | None:
        """The turn's campaign state, or None without a campaign. A deserialized instance rebuilds it on first use."""
        if (checkpoint := self.marches) is None:
            return None
        state = self.world.build_campaign_state(bytes.fromhex(checkpoint.secret), checkpoint.turn, self.seeds)
        return state.replace_fields(
            unit_state=state.unit_state.replace_columns(arrival=checkpoint.arrival, strained=checkpoint.strained),
            hardship_tags=checkpoint.hard_travelled,
            entries=(checkpoint.notes,),
        )


@dataclass(frozen=True)
class TurnResolution:
    world: World
    """The world after the turn. In a campaign its unit rows differ: empty units are removed and recruits are added."""
    battle_result: BatchResult
    pre_battle_world: World
    """The world in which the battles were fought. Its unit rows are those of the start of the turn."""
    report_data: TurnReportData | None = None
    peace_offers: PeaceOffers | None = None

    def match_surviving_units(self) -> tuple[IntArray, IntArray]:
        """Return the indices in `pre_battle_world` and in `world` of the units that are in both."""
        old_tags, new_tags = self.pre_battle_world.units.tag, self.world.units.tag
        if old_tags is new_tags:
            return np.arange(len(old_tags)), np.arange(len(old_tags))
        return np.intersect1d(old_tags, new_tags, assume_unique=True, return_indices=True)[1:]

    def get_column_by_original_unit(self, column: str) -> IntArray:
        """Return `column` of the units after the turn, indexed as in `pre_battle_world`, with 0 for removed units."""
        old_rows, new_rows = self.match_surviving_units()
        values = getattr(self.world.units, column)
        aligned_values: IntArray = np.zeros(len(self.pre_battle_world.units), values.dtype)
        aligned_values[old_rows] = values[new_rows]
        return aligned_values


def prepare_battles(world: World, orders: TurnOrders, secret: bytes, turn: int) -> PreBattleState:
    """Apply `orders` and run the campaign's pre-battle phases. `secret` and `turn` seed all random numbers."""
    seeds = world.derive_region_seeds(secret, turn)
    world = apply_turn_orders(world, orders)
    if not world.rules.campaign.enabled:
        return PreBattleState(world, seeds)
    state = phases.run_pre_battle_phases(world.build_campaign_state(secret, turn, seeds), orders.commands)
    return PreBattleState.from_campaign_state(world, state)


def resolve_region_batch(
    pre_battle: PreBattleState, batch_index: int = 0, batch_count: int = 1, threads: int = 1
) -> BatchResult:
    """Split the regions into `batch_count` batches of similar unit counts, and resolve the battles of `batch_index`."""
    world = pre_battle.world
    unit_counts = np.bincount(world.units.region, minlength=len(world.regions))
    in_batch = (np.cumsum(unit_counts) - unit_counts) * batch_count // max(len(world.units), 1) == batch_index
    return resolve_waves(world.build_battle_context(pre_battle.seeds), in_batch, pre_battle.campaign_state, threads)


def complete_turn(pre_battle: PreBattleState, batches: list[BatchResult]) -> TurnResolution:
    """Apply the casualties of all `batches`, in any order, and run the campaign's post-battle phases."""
    world, rules = pre_battle.world, pre_battle.world.rules
    result = BatchResult.merge_results(batches)
    if (state := pre_battle.campaign_state) is None:
        units = apply_casualties(world.units, result.casualties, rules.morale)
        return TurnResolution(replace(world, units=units), result, world)

    state = state.replace_fields(entries=(*state.entries, result.notes))
    state = phases.run_post_battle_phases(
        state, result.casualties, result.battles.winner, result.standoffs, rules.morale
    )
    turns_played = world.campaign.turns_played
    date = rules.campaign.calendar.get_year_and_month(turns_played)
    men_by_realm = sum_by_group(state.units.realm, state.units.men, len(state.realms))
    report_data = TurnReportData.from_entries(date, state.collect_entries(), state.realms, state.regions, men_by_realm)
    next_world = world.with_campaign_state(phases.remove_empty_forces(state))
    next_world = replace(next_world, campaign=replace(next_world.campaign, turns_played=turns_played + 1))
    peace_offers = compute_peace_offers_to_players(state) if rules.campaign.computer.enabled else None
    return TurnResolution(next_world, result, world, report_data, peace_offers)


def compute_turn(world: World, orders: TurnOrders, secret: bytes, turn: int, threads: int = 1) -> TurnResolution:
    """Resolve a whole turn, with all regions in one batch."""
    pre_battle = prepare_battles(world, orders, secret, turn)
    return complete_turn(pre_battle, [resolve_region_batch(pre_battle, threads=threads)])
