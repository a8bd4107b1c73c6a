"""Conversion of a batch of battles to the kernel's tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from realmwar.battles.batch import BattleBatchInput
from realmwar.battles.battlefield import Battlefields
from realmwar.battles.kernel.layout.arrays import build_from_columns
from realmwar.battles.kernel.layout.battle import BattleState, UnitRecord
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.tactical.merging import merge_similar_units
from realmwar.battles.tactical.scripts import BatchScripts, build_scripts
from realmwar.battles.tactical.tables import build_feature_records, build_rules_table, build_troop_stats
from realmwar.battles.troops import TroopLookup, get_name_indices
from realmwar.core.groups import compute_group_bounds
from realmwar.core.table import IntArray, to_float_array


@dataclass(frozen=True)
class KernelInput:
    """The record arrays of one batch. The kernel writes its results into `battles` and `units`."""

    battles: Any
    units: Any
    troop_stats: Any
    features: Any
    rules_table: Any
    scripts: BatchScripts
    battlefields: Battlefields
    unit_of_fighter: IntArray | None
    """Each fighter's row of `units`, or None if no units were merged and the rows are the same."""
    realm_count: int


def build_kernel_input(batch: BattleBatchInput, rules: CombatRules) -> KernelInput:
    units, battles, fighters = batch.units, batch.battles, batch.fighters
    troops, terrain_indices = TroopLookup(units, rules), get_name_indices(battles.terrain, rules.terrains)
    troop_stats, troop_indices = build_troop_stats(troops)
    battlefields = Battlefields(terrain_indices, battles.site, battles.features, rules)
    scripts = build_scripts(batch, battlefields, rules.battle.field)

    unit_records = build_from_columns(
        UnitRecord,
        len(fighters),
        tag=units.tag[fighters.unit],
        side=fighters.side,
        realm=units.realm[fighters.unit],
        troop_index=troop_indices[fighters.unit],
        stance=units.stance[fighters.unit],
        slot=scripts.slot_of_fighter,
        has_start_position=scripts.has_start_position,
        men=units.men[fighters.unit],
        morale=units.morale[fighters.unit],
        skill=fighters.skill,
        damage_factor=fighters.prowess * troops.get_terrain_factors(fighters.unit, terrain_indices[fighters.battle]),
    )
    unit_records, army_indices, unit_of_fighter = merge_similar_units(
        unit_records, fighters.battle * 2 + fighters.side, rules.battle.most_units
    )

    unit_bounds = compute_group_bounds(army_indices >> 1, len(battles))
    script_bounds = compute_group_bounds(scripts.battle_indices, len(battles))
    battle_states = build_from_columns(
        BattleState,
        len(battles),
        seed=battles.seed,
        walls=battles.walls,
        speed_factor=to_float_array(terrain.pace for terrain in rules.terrains.values())[terrain_indices],
        cover=to_float_array(terrain.cover for terrain in rules.terrains.values())[terrain_indices],
        unit_start=unit_bounds[:-1],
        unit_stop=unit_bounds[1:],
        feature_start=battlefields.bounds[battlefields.field_indices],
        feature_stop=battlefields.bounds[battlefields.field_indices + 1],
        script_start=script_bounds[:-1],
        script_stop=script_bounds[1:],
    )
    return KernelInput(
        battles=battle_states,
        units=unit_records,
        troop_stats=troop_stats,
        features=build_feature_records(battlefields.circles, rules),
        rules_table=build_rules_table(rules.battle),
        scripts=scripts,
        battlefields=battlefields,
        unit_of_fighter=unit_of_fighter,
        realm_count=int(np.max(units.realm)) + 1,
    )
