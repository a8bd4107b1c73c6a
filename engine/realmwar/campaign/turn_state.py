"""The immutable state that the campaign's phases pass on during a turn."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from realmwar.battles.ruleset import CombatRules
from realmwar.battles.troops import TroopLookup
from realmwar.campaign.context import TurnContext
from realmwar.campaign.reports.entries import ReportEntries, ReportEntryKind
from realmwar.campaign.ruleset import CampaignRules
from realmwar.campaign.state import AVERAGE_RATING, Commanders, Fallback, Garrisons, Levies, Spies
from realmwar.core import rng
from realmwar.core.groups import find_first_matches, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray, Table
from realmwar.diplomacy.forces import SideFormingInput
from realmwar.diplomacy.relations import Relation, RelationMatrix
from realmwar.state.geography import Realms, Regions
from realmwar.state.units import Units

STRENGTH_SCALE = 16
"""The strength of one standard man. Strengths are integers, so that sums do not depend on the order of rows."""


class ArrivalMode(IntEnum):
    NONE = 0
    BY_LAND = 1
    BY_SEA = 2


class Posture(IntEnum):
    """What a unit does after the battles. Only `IDLE` and `STAND` can capture a region."""

    BEATEN = -1
    RETREAT = Fallback.RETREAT.value
    DEFEND = Fallback.DEFEND.value
    MANOEUVRE = Fallback.MANOEUVRE.value
    IDLE = 3
    STAND = 4
    """The unit met an enemy this turn and stayed in the field."""


@dataclass(frozen=True)
class UnitTurnState(Table):
    """Derived and temporary columns for one turn, with the same rows as `Units`."""

    troop_type: IntArray
    """The index of the unit's troop type in the ruleset."""
    is_naval: BoolArray
    strength: FloatArray
    mobility: FloatArray
    follows: IntArray
    """The index of the unit's commander, or NO_INDEX."""
    arrival: IntArray
    """The `ArrivalMode` of the unit's last step this turn."""
    posture: IntArray
    strained: BoolArray
    """Whether a phase has applied a morale penalty this turn, in which case the unit recovers no morale."""

    @classmethod
    def from_units(cls, units: Units, combat_rules: CombatRules) -> "UnitTurnState":
        lookup, zeros = TroopLookup(units, combat_rules), np.zeros(len(units), np.int64)
        return cls(
            troop_type=lookup.type_indices,
            is_naval=np.array([troop_type.naval for troop_type in combat_rules.troop_types.values()])[
                lookup.type_indices
            ],
            strength=lookup.get_values("strength"),
            mobility=lookup.get_values("mobility"),
            follows=zeros + NO_INDEX,
            arrival=zeros,
            posture=zeros + Posture.IDLE,
            strained=zeros != 0,
        )


@dataclass(frozen=True)
class CampaignTurnState:
    """The tables that a turn can change, and its report entries so far. Methods return modified copies."""

    context: TurnContext
    seeds: IntArray
    """The random seed of each region."""
    realms: Realms
    relations: RelationMatrix
    regions: Regions
    units: Units
    unit_state: UnitTurnState
    commanders: Commanders
    garrisons: Garrisons
    spies: Spies
    levies: Levies
    hardship_tags: IntArray
    """The tags of the commanders who have suffered attrition or a storm this turn."""
    entries: tuple[ReportEntries, ...] = ()

    @property
    def rules(self) -> CampaignRules:
        return self.context.rules

    @cached_property
    def side_forming_input(self) -> SideFormingInput:
        units = self.units.apply_stance_caps(self.realms.stance_cap)
        return SideFormingInput(self.realms, self.regions, self.relations, units, self.unit_state.is_naval, self.seeds)

    def replace_fields(self, **changes: Any) -> "CampaignTurnState":
        return replace(self, **changes)

    def add_entries(self, kind: IntArray | int, realm: IntArray, **columns: Any) -> "CampaignTurnState":
        """Add a report entry of `kind` for each element of `realm`. `columns` sets other `ReportEntries` columns."""
        if not len(realm):
            return self
        return self.replace_fields(entries=(*self.entries, ReportEntries.from_columns(kind, realm, **columns)))

    def collect_entries(self) -> ReportEntries:
        return ReportEntries.concatenate_rows([ReportEntries.make_empty(), *self.entries])

    def add_commander_entries(
        self, kind: IntArray | int, rows: IntArray | BoolArray, **columns: Any
    ) -> "CampaignTurnState":
        """Add a report entry about each commander in `rows`, by default in his current region."""
        commanders = self.commanders.take_rows(rows)
        defaults = {"region": commanders.region, "subject": commanders.key, "name": commanders.name}
        return self.add_entries(kind, commanders.realm, **defaults | columns)

    def add_force_entries(
        self, kind: ReportEntryKind, unit: IntArray, men_change: IntArray | None = None, **columns: Any
    ) -> "CampaignTurnState":
        """Add one report entry for each realm and region among `unit`, with the sum of its units' `men_change`."""
        realm, region, group = self.group_by_realm_region(unit)
        men = 0 if men_change is None else sum_by_group(group, men_change, len(realm))
        return self.add_entries(kind, realm, region=region, men=men, **columns)

    def apply_losses(self, kind: ReportEntryKind, unit: IntArray, men_lost: IntArray) -> "CampaignTurnState":
        """Subtract `men_lost` from `unit`, which must have no duplicates, and report the losses above 0 as `kind`."""
        unit, men_lost = unit[men_lost > 0], men_lost[men_lost > 0]
        if not len(unit):
            return self
        units = self.units.replace_rows(unit, men=self.units.men[unit] - men_lost)
        return self.replace_fields(units=units).add_force_entries(kind, unit, -men_lost)

    def adjust_treasuries(
        self, kind: IntArray | int, realm: IntArray, money: IntArray, **columns: Any
    ) -> "CampaignTurnState":
        """Add `money` to the treasuries of `realm` and report it. With the economy disabled, `money` is ignored."""
        if not self.rules.economy.enabled:
            return self.add_entries(kind, realm, **columns)
        realms = self.realms.replace_columns(
            treasury=self.realms.treasury + sum_by_group(realm, money, len(self.realms))
        )
        return self.replace_fields(realms=realms).add_entries(kind, realm, money=money, **columns)

    def reduce_morale(self, unit: IntArray, amount: IntArray | int, minimum: int = 0) -> "CampaignTurnState":
        """Lower the morale of `unit` by `amount`, but not below `minimum`, and mark the units as strained."""
        if not len(unit):
            return self
        morale = self.units.morale[unit]
        new_morale = np.minimum(morale, np.maximum(morale - amount, minimum))
        return self.replace_fields(
            units=self.units.replace_rows(unit, morale=new_morale),
            unit_state=self.unit_state.replace_rows(unit, strained=True),
        )

    def encode_realm_region(self, realm: IntArray, region: IntArray) -> IntArray:
        """Return a location key for each pair of `realm` and `region`. Keys sort by realm, then by region."""
        return realm * len(self.regions) + region

    def decode_realm_region(self, location_keys: IntArray) -> tuple[IntArray, IntArray]:
        return np.divmod(location_keys, max(len(self.regions), 1))

    def group_by_realm_region(self, unit: IntArray) -> tuple[IntArray, IntArray, IntArray]:
        """Group `unit` by sorted location key. Return each group's realm and region, and each unit's group."""
        location_keys, group = np.unique(
            self.encode_realm_region(self.units.realm[unit], self.units.region[unit]), return_inverse=True
        )
        return *self.decode_realm_region(location_keys), group

    def hash_realm_region(self, realm: IntArray, region: IntArray) -> IntArray:
        """Return a tag for each pair of `realm` and `region` that does not depend on the order of rows."""
        return rng.derive_stream(rng.mix_bits(self.realms.tag[realm]), self.context.region_tags[region])

    def find_rows(self, table: Garrisons | Spies, realm: IntArray, region: IntArray) -> IntArray:
        """Return the row of `table` for each pair of `realm` and `region`, or NO_INDEX."""
        table_keys = self.encode_realm_region(table.realm, table.region)
        order = np.argsort(table_keys)
        matches = find_first_matches(table_keys[order], self.encode_realm_region(realm, region))
        return np.append(order, NO_INDEX)[matches]

    def get_relation_to_owner(self, realm: IntArray, region: IntArray) -> IntArray:
        """Return the relation of each `realm` to the owner of `region`; neutral if it has no owner."""
        owner = self.regions.owner[region]
        return np.where(owner == NO_INDEX, Relation.NEUTRAL, self.relations[realm, owner]).astype(np.int64)

    def is_friendly(self, realm: IntArray, region: IntArray) -> BoolArray:
        """Return whether each `region` belongs to `realm` or to one of its allies."""
        return self.get_relation_to_owner(realm, region) >= Relation.ALLIANCE

    @property
    def has_city(self) -> BoolArray:
        """By region: whether it has a city that can be defended."""
        is_intact: BoolArray = self.regions.sacked_turns == 0
        return is_intact & ~self.regions.tribal

    def is_negligible_force(self, men: IntArray, opposing_men: IntArray) -> BoolArray:
        """Return whether `men` is 0 or under `token_share` of `opposing_men`."""
        # Division is exact at the threshold, whereas multiplying by the share is not.
        ratio = men / np.maximum(opposing_men, 1)
        is_negligible: BoolArray = (men == 0) | (ratio < self.rules.token_share) & (opposing_men > 0)
        return is_negligible

    def get_prowess(self, unit: IntArray) -> FloatArray:
        """Return the factor that its realm's national profile applies to the fighting power of each `unit`."""
        factors = self.context.get_profile_factors(self.realms.profile, "prowess")
        return factors[self.units.realm[unit], self.unit_state.troop_type[unit]]

    def compute_strength(self, unit: IntArray, men: IntArray, strength_per_man: FloatArray) -> IntArray:
        """Return the strength of `men` men of each `unit` in open battle on its region's terrain."""
        terrain = self.context.terrain_indices[self.units.region[unit]]
        terrain_factor = self.context.terrain_factors[self.unit_state.troop_type[unit], terrain]
        strength = men * strength_per_man * terrain_factor * self.get_prowess(unit) * STRENGTH_SCALE
        return np.rint(strength).astype(np.int64)

    def scale_by_men(self, field_name: str, unit: IntArray) -> IntArray:
        """Return the men of each `unit` times its troop type's `field_name`, such as "rations", rounded up."""
        value_per_man = self.context.get_troop_type_values(field_name)[self.unit_state.troop_type[unit]]
        return np.ceil(self.units.men[unit] * value_per_man).astype(np.int64)

    def compute_net_berths(self, unit: IntArray) -> IntArray:
        """Return the berths that each naval `unit` provides, and minus the berths that each land unit needs."""
        return np.where(
            self.unit_state.is_naval[unit], self.scale_by_men("carries", unit), -self.scale_by_men("berths", unit)
        )

    @cached_property
    def seniority_ranks(self) -> IntArray:
        """By commander: his rank among all, 0 for the most senior. Ties are broken by tag, alike in every turn."""
        return np.argsort(np.lexsort((rng.mix_bits(self.commanders.tag), -self.commanders.seniority)))

    def find_senior_commander(self, realm: IntArray, region: IntArray) -> IntArray:
        """Return the most senior commander of each `realm` in `region` who is not incapacitated, or NO_INDEX."""
        available = np.flatnonzero(self.commanders.laid_up_turns == 0)
        location_keys = self.encode_realm_region(self.commanders.realm[available], self.commanders.region[available])
        order = np.lexsort((self.seniority_ranks[available], location_keys))
        matches = find_first_matches(location_keys[order], self.encode_realm_region(realm, region))
        return np.append(available[order], NO_INDEX)[matches]

    def get_effective_rating(self, rating_name: str, commander: IntArray) -> IntArray:
        """Return a rating of each `commander`: the average for NO_INDEX, or if the commanders system is disabled."""
        if not self.rules.commanders.enabled:
            return np.full(len(commander), AVERAGE_RATING)
        return np.append(getattr(self.commanders, rating_name), AVERAGE_RATING)[commander]

    def append_units(self, new_units: Units) -> "CampaignTurnState":
        if not len(new_units):
            return self
        new_unit_state = UnitTurnState.from_units(new_units, self.context.combat)
        return self.replace_fields(
            units=Units.concatenate_rows([self.units, new_units]),
            unit_state=UnitTurnState.concatenate_rows([self.unit_state, new_unit_state]),
        )

    def remove_commanders(self, commander: IntArray) -> "CampaignTurnState":
        """Delete the rows in `commander` and release their followers. Other commanders' indices change."""
        if not len(commander):
            return self
        keep_mask = np.ones(len(self.commanders), np.bool_)
        keep_mask[commander] = False
        new_indices = np.append(np.where(keep_mask, np.cumsum(keep_mask) - 1, NO_INDEX), NO_INDEX)
        return self.replace_fields(
            commanders=self.commanders.take_rows(keep_mask),
            unit_state=self.unit_state.replace_columns(follows=new_indices[self.unit_state.follows]),
        )

    def clear_paths(self, commander: IntArray | BoolArray) -> "CampaignTurnState":
        return self.replace_fields(
            commanders=self.commanders.replace_rows(commander, destination="", path="", underway=0)
        )

    def cancel_marches(self, commander: IntArray | BoolArray) -> "CampaignTurnState":
        """Clear the path and any pending handover of each `commander`."""
        return self.replace_fields(commanders=self.commanders.replace_rows(commander, takes_over="")).clear_paths(
            commander
        )
