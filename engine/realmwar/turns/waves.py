"""The battles of a batch of regions. Each wave forms sides, resolves their battles and serializes the reports."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from realmwar.battles.aftermath import Casualties
from realmwar.battles.batch import BattleBatchInput, BattleBatchOutput, BattleSetups, Fighters, UnitFate
from realmwar.battles.plans.computer_plans import add_computer_plans
from realmwar.battles.plans.standing import select_army_plans
from realmwar.battles.reports.document import BattleReportReader
from realmwar.battles.reports.storage import serialize_reports
from realmwar.battles.resolution import resolve_battles
from realmwar.campaign.engagement import EngagedArmies, Standoffs, resolve_engagements
from realmwar.campaign.reports.entries import ReportEntries
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import rank_within_group, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, ObjectArray, Table, to_int_array, to_object_array
from realmwar.diplomacy.forces import SideFormingInput
from realmwar.diplomacy.relations import Side
from realmwar.diplomacy.sides import Sides, form_confrontations
from realmwar.diplomacy.waves import can_fight_again, find_negligible_sides, list_encounters
from realmwar.turns.battlefields import get_battlefield_inputs
from realmwar.turns.world import BattleContext


@dataclass(frozen=True)
class BattleResults(Table):
    """One row per battle."""

    region: IntArray
    number: IntArray
    """The 1-based position among the region's battles of this turn."""
    relation: IntArray
    """The relation between the two leading realms."""
    winner: IntArray
    decisive: BoolArray
    minutes: IntArray
    report: ObjectArray
    """The serialized battle report."""

    def build_report_documents(self, turn: int) -> list[dict[str, Any]]:
        """Return the reports without fog of war, sorted by region and number."""
        sorted_rows = sorted(zip(self.region.tolist(), self.number.tolist(), self.report, strict=True))
        return [BattleReportReader(blob, turn, number).build_document() for _, number, blob in sorted_rows]


@dataclass(frozen=True)
class BattleParticipants(Table):
    """One row per realm at a battle, neutrals included. Sorted by battle, then leaders first, then order of choice."""

    battle: IntArray
    realm: IntArray
    side: IntArray


@dataclass(frozen=True)
class BatchResult:
    """The result of a wave or of a batch of regions. A fanned-out turn stores it by field name."""

    battles: BattleResults
    presences: BattleParticipants
    casualties: Casualties
    standoffs: Standoffs = field(default_factory=Standoffs.make_empty)
    notes: ReportEntries = field(default_factory=ReportEntries.make_empty)

    @classmethod
    def merge_results(cls, results: "list[BatchResult]") -> "BatchResult":
        """Concatenate `results` and renumber each region's battles. Waves must be in order; batches need not be."""
        offsets = np.cumsum([0, *(len(result.battles) for result in results)])[:-1]
        participants, casualties = [], []
        for result, offset in zip(results, offsets, strict=True):
            participants.append(result.presences.replace_columns(battle=result.presences.battle + offset))
            casualties.append(result.casualties.replace_columns(battle=result.casualties.battle + offset))
        battles = BattleResults.concatenate_rows([result.battles for result in results])
        return cls(
            battles.replace_columns(number=rank_within_group(battles.region) + 1),
            BattleParticipants.concatenate_rows(participants),
            Casualties.concatenate_rows(casualties),
            Standoffs.concatenate_rows([result.standoffs for result in results]),
            ReportEntries.concatenate_rows([result.notes for result in results]),
        )


def build_battle_batch(
    context: BattleContext, sides: Sides, campaign_state: CampaignTurnState | None = None
) -> BattleBatchInput:
    """Return the battle engine's input for the confrontations in `sides`.

    In a campaign, `campaign_state` defaults to one built from `context.world`.
    """
    confrontations, members, rules = sides.confrontations, sides.members, context.world.rules.campaign
    region, realm_tags = confrontations.region, context.realms.tag
    # A pair of realms leads at most one battle per theatre and turn, so the pair identifies its random stream.
    pair_tags = rng.derive_stream(
        rng.mix_bits(realm_tags[confrontations.attacker]), realm_tags[confrontations.defender]
    )
    seeds = rng.draw_bits(rng.derive_stream(context.seeds[region], pair_tags), confrontations.theatre % 2, 0)
    # With engagement and sieges enabled a side can stay behind its walls, so one that fights is outside them.
    walls = _compute_defender_walls(context, sides) * (not (rules.engagement.enabled and rules.sieges.enabled))
    battles = BattleSetups(
        seeds,
        context.regions.terrain[region],
        walls,
        confrontations.at_sea,
        *get_battlefield_inputs(context.regions, region),
    )
    skill, prowess = context.units.leader_skill[members.unit], np.ones(len(members))
    if rules.enabled:
        campaign_state = campaign_state or context.world.build_campaign_state()
        skill = EngagedArmies(campaign_state, sides, context.units.men).compute_unit_skill()
        prowess = campaign_state.get_prowess(members.unit)
    fighters = Fighters(members.confrontation, members.side, members.unit, skill, prowess)
    plans, plan_indices = select_army_plans(context.world.plans, context.units, battles, fighters)
    batch = BattleBatchInput(context.units, battles, fighters.replace_columns(plan=plan_indices), plans)
    return add_computer_plans(batch, context.realms.computer, context.world.rules)


def _compute_defender_walls(context: SideFormingInput, sides: Sides) -> IntArray:
    """Return each confrontation's wall level: the region's if its owner defends on land, otherwise 0."""
    defenders = sides.choices.take_rows(sides.choices.side == Side.DEFENDER)
    region = sides.confrontations.region
    is_owner = sides.forces.realm[defenders.force] == context.regions.owner[region[defenders.confrontation]]
    owner_defends = sum_by_group(defenders.confrontation, is_owner, len(region)) > 0
    return np.where(owner_defends & ~sides.confrontations.at_sea, context.regions.walls[region], 0)


def resolve_waves(
    context: BattleContext, region_mask: BoolArray, campaign_state: CampaignTurnState | None = None, threads: int = 1
) -> BatchResult:
    """Resolve all of a turn's battles in the regions in `region_mask`. A campaign must pass `campaign_state`."""
    rules, units = context.world.rules, context.units
    waves: list[BatchResult] = []
    past_encounters = to_int_array([])
    men_lost, is_beaten = np.zeros(len(units), np.int64), np.zeros(len(units), np.bool_)
    wave_context = context
    sides = form_confrontations(context, rules.diplomacy, region_mask[units.region])
    while not waves or len(sides.confrontations):
        engaged_sides, standoffs, entries = sides, Standoffs.make_empty(), ReportEntries.make_empty()
        if campaign_state and rules.campaign.engagement.enabled and len(sides.confrontations):
            is_fought, standoffs, entries = resolve_engagements(campaign_state, sides, wave_context.units.men)
            engaged_sides = _filter_confrontations(sides, is_fought)
        batch = build_battle_batch(wave_context, engaged_sides, campaign_state)
        output = resolve_battles(batch, rules, record=True, threads=threads)
        reports = serialize_reports(wave_context, rules.diplomacy, engaged_sides, batch, output, len(waves) + 1)
        waves.append(replace(_build_wave_result(engaged_sides, output, reports), standoffs=standoffs, notes=entries))

        casualties = waves[-1].casualties
        negligible_sides = find_negligible_sides(wave_context, rules.diplomacy, engaged_sides)
        enemy_is_negligible = negligible_sides[casualties.battle, 1 - casualties.side]
        is_beaten[casualties.unit] = (casualties.defeated & ~enemy_is_negligible) | (casualties.fate == UnitFate.ROUTED)
        men_lost[casualties.unit] += casualties.lost
        can_fight = can_fight_again(context, rules.diplomacy, sides, men_lost) & ~is_beaten
        if not can_fight.any():
            break
        past_encounters = np.union1d(past_encounters, list_encounters(wave_context, sides))
        wave_context = replace(context, units=units.replace_columns(men=units.men - men_lost))
        sides = form_confrontations(wave_context, rules.diplomacy, can_fight, past_encounters)
    return BatchResult.merge_results(waves)


def _filter_confrontations(sides: Sides, keep_mask: BoolArray) -> Sides:
    new_indices = np.append(np.where(keep_mask, np.cumsum(keep_mask) - 1, NO_INDEX), NO_INDEX)
    choices = sides.choices.replace_columns(confrontation=new_indices[sides.choices.confrontation])
    members = sides.members.replace_columns(confrontation=new_indices[sides.members.confrontation])
    return Sides(
        sides.forces,
        sides.confrontations.take_rows(keep_mask),
        choices.take_rows(choices.confrontation != NO_INDEX),
        members.take_rows(members.confrontation != NO_INDEX),
    )


def _build_wave_result(sides: Sides, output: BattleBatchOutput, reports: list[bytes]) -> BatchResult:
    results, members, region = output.results, sides.members, sides.confrontations.region
    choices = sides.choices.take_rows(sides.choices.confrontation != NO_INDEX)
    defeated = results.winner[members.confrontation] == 1 - members.side
    return BatchResult(
        BattleResults(
            region,
            rank_within_group(region) + 1,
            sides.confrontations.relation,
            results.winner,
            results.decisive,
            results.minutes,
            to_object_array(reports),
        ),
        BattleParticipants(choices.confrontation, sides.forces.realm[choices.force], choices.side),
        Casualties(members.confrontation, members.unit, members.side, output.fates.lost, output.fates.fate, defeated),
    )
