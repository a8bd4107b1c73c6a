"""The data that is constant during a turn: rules, map and random seed, with lookup arrays derived from them."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

import numpy as np

from realmwar.battles.ruleset import CombatRules
from realmwar.battles.troops import get_name_indices
from realmwar.campaign.movement.network import RouteGraph
from realmwar.campaign.ruleset import CampaignRules
from realmwar.campaign.ruleset.scenario import NationalProfile, TerrainYield, TroopLogistics
from realmwar.core import rng
from realmwar.core.table import (
    BoolArray,
    FloatArray,
    IntArray,
    ObjectArray,
    to_bool_array,
    to_float_array,
    to_int_array,
)
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.state.estimates import FogRules
from realmwar.state.geography import UNSET, Regions, Routes


class CampaignRollPurpose(IntEnum):
    """Separates the random streams of one tag. Results depend on the values, so add new members at the end."""

    ORDER = 0
    HEAD_ON = auto()
    STORM = auto()
    ATTRITION = auto()
    CAUGHT = auto()
    HARASSMENT = auto()
    MANOEUVRE = auto()
    BOARDING = auto()
    ATTENTION = auto()
    ASSAULT = auto()
    ASSAULT_LOSS = auto()
    BRIBE = auto()
    SURRENDER = auto()
    SACK = auto()
    STARVATION = auto()
    DESERTION = auto()
    LEVY = auto()
    REVOLT = auto()
    SUCCESSION = auto()
    ILLNESS = auto()
    WOUND = auto()
    PLOT = auto()
    DEATH = auto()
    REBELLION = auto()
    DEFECTION = auto()
    RATING = auto()
    WAR = auto()
    PEACE = auto()
    TARGET = auto()
    MUSTER = auto()
    ASSAULT_LOSS_RATE = auto()


@dataclass(frozen=True)
class TurnContext:
    rules: CampaignRules
    combat: CombatRules
    diplomacy: DiplomacyRules
    fog: FogRules
    regions: Regions
    """The regions at the start of the turn. `CampaignTurnState.regions` has their current state."""
    routes: Routes
    turns_played: int
    secret: bytes
    turn: int

    def roll_uniform(
        self, tags: IntArray, purpose: CampaignRollPurpose, round_number: IntArray | int = 0
    ) -> FloatArray:
        """Return a random number in [0, 1) for each of `tags`. Equal arguments give equal numbers within a turn."""
        return rng.to_unit_float(rng.draw_bits(rng.derive_stream(self._seed, tags), round_number, purpose))

    def roll_share(
        self,
        men: IntArray,
        share: FloatArray | float,
        tags: IntArray,
        purpose: CampaignRollPurpose,
        round_number: int = 0,
    ) -> IntArray:
        """Return `men * share`, at most `men`, rounded stochastically so that small units lose their share too."""
        return np.minimum(men, (men * share + self.roll_uniform(tags, purpose, round_number)).astype(np.int64))

    @cached_property
    def _seed(self) -> int:
        return int(rng.derive_seeds(self.secret, self.turn, ["campaign:"])[0])

    @property
    def month(self) -> int:
        return self.rules.calendar.get_year_and_month(self.turns_played)[1]

    @cached_property
    def region_tags(self) -> IntArray:
        return rng.hash_keys(self.regions.key)

    @cached_property
    def region_indices(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.regions.key.tolist())}

    @cached_property
    def region_names(self) -> ObjectArray:
        return np.where(self.regions.name == "", self.regions.key, self.regions.name)

    @cached_property
    def network(self) -> RouteGraph:
        return RouteGraph(self.routes, self.region_tags)

    @cached_property
    def attack_masks(self) -> IntArray:
        return self.diplomacy.build_attack_masks()

    @cached_property
    def terrain_indices(self) -> IntArray:
        return get_name_indices(self.regions.terrain, self.combat.terrains)

    @cached_property
    def base_revenue(self) -> IntArray:
        """By region: the revenue without devastation or siege."""
        default_revenue = to_int_array(terrain.revenue for terrain in self._terrain_yields)[self.terrain_indices]
        return np.where(self.regions.revenue == UNSET, default_revenue, self.regions.revenue)

    @cached_property
    def base_rations(self) -> IntArray:
        """By region: the rations per turn before the factors for season and devastation."""
        return to_int_array(terrain.rations for terrain in self._terrain_yields)[self.terrain_indices]

    @cached_property
    def recruit_factors(self) -> FloatArray:
        """The factor on recruits, indexed by terrain and troop type."""
        return to_float_array(
            [terrain.recruits.get(name, 0) for name in self.combat.troop_types] for terrain in self._terrain_yields
        )

    @cached_property
    def _terrain_yields(self) -> list[TerrainYield]:
        return [self.rules.lands.get(name) or TerrainYield() for name in self.combat.terrains]

    @cached_property
    def is_naval_type(self) -> BoolArray:
        return to_bool_array(troop_type.naval for troop_type in self.combat.troop_types.values())

    @cached_property
    def terrain_factors(self) -> FloatArray:
        """The factor on strength, indexed by troop type and terrain. It is 1 for naval types."""
        return to_float_array(
            [1 if troop_type.naval else troop_type.terrain_factors.get(name, 1) for name in self.combat.terrains]
            for troop_type in self.combat.troop_types.values()
        )

    def get_troop_type_values(self, field_name: str) -> FloatArray:
        """Return the field `field_name` of `TroopLogistics` or `TroopType` for each troop type."""
        if field_name in TroopLogistics.model_fields:
            return to_float_array(
                getattr(self.rules.troops.get(type_name) or TroopLogistics(), field_name)
                for type_name in self.combat.troop_types
            )
        return to_float_array(getattr(troop_type, field_name) for troop_type in self.combat.troop_types.values())

    def get_profile_factors(self, realm_profiles: ObjectArray, field_name: str) -> FloatArray:
        """Return the factors in `field_name` of each realm's `NationalProfile`, indexed by realm and troop type."""
        profiles = {"": NationalProfile(), **self.rules.profiles}
        factors = to_float_array(
            [getattr(profile, field_name).get(type_name, 1) for type_name in self.combat.troop_types]
            for profile in profiles.values()
        )
        profile_indices = {key: index for index, key in enumerate(profiles)}
        return factors[to_int_array(profile_indices.get(key, 0) for key in realm_profiles.tolist())]
