"""Conversion of the ruleset, the troop types and the battlefield features to the kernel's records."""

from functools import cache
from typing import Any

import numpy as np

from realmwar.battles.battlefield import FEATURE_KIND_NAMES, FeatureCircles
from realmwar.battles.kernel.layout.arrays import build_from_columns, build_from_rows
from realmwar.battles.kernel.layout.battle import FeatureRecord, TroopStats
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.battles.ruleset.troops import TroopTraits
from realmwar.battles.troops import TroopLookup
from realmwar.core.schema import Schema
from realmwar.core.table import IntArray, to_float_array, to_int_array

ARM_DEPLOYMENT_ORDER = ("infantry", "heavy_cavalry", "cavalry", "missile")
"""From the centre of the default line outwards."""
EXCLUDED_SECTIONS = ("ai", "strategic")
"""The sections of the battle rules that the kernel does not read."""
TRAIT_FIELDS = [name for name in TroopStats.__annotations__ if name in TroopTraits.model_fields]


@cache
def _get_section_dtype(section_type: type[Schema]) -> np.dtype[Any]:
    """Return a dtype with a field for each number of `section_type`, and a nested record for each subsection."""
    fields: list[tuple[str, Any]] = []
    for name, field in section_type.model_fields.items():
        annotation = field.annotation
        if annotation in (int, float):
            fields.append((name, np.int64 if annotation is int else np.float64))
        elif isinstance(annotation, type) and issubclass(annotation, Schema) and name not in EXCLUDED_SECTIONS:
            fields.append((name, _get_section_dtype(annotation)))
    return np.dtype((np.record, np.dtype(fields, align=True)))


def _to_record_tuple(section: Schema, dtype: np.dtype[Any]) -> tuple[Any, ...]:
    """Return the attribute of `section` for each field of `dtype`, with a nested tuple for a subsection."""
    values = vars(section)
    return tuple(
        values[name] if field[0].names is None else _to_record_tuple(values[name], field[0])
        for name, field in (dtype.fields or {}).items()
    )


def build_rules_table(rules: BattleRules) -> Any:
    """Return a record array with one row, which has the numbers of `rules` under the same names."""
    dtype = _get_section_dtype(BattleRules)
    return np.array([_to_record_tuple(rules, dtype)], dtype).view(np.recarray)


def build_troop_stats(troops: TroopLookup) -> tuple[Any, IntArray]:
    """Return a `TroopStats` row for each troop type and then each distinct override of one, and each unit's row."""
    troop_types = troops.rules.troop_types
    deployment_order = sorted(
        troop_types,
        key=lambda name: (ARM_DEPLOYMENT_ORDER.index(troop_types[name].arm), troop_types[name].speed_m, name),
    )
    rows = [
        {trait: getattr(troop_type, trait) for trait in TRAIT_FIELDS}
        | {"deployment_rank": deployment_order.index(name), "is_ranged": troop_type.arm == "missile"}
        for name, troop_type in troop_types.items()
    ]
    index_by_values = {tuple(row.values()): index for index, row in enumerate(rows)}

    def get_or_add_row(type_index: int, overrides: dict[str, Any]) -> int:
        row = rows[type_index] | {trait: value for trait, value in overrides.items() if trait in TRAIT_FIELDS}
        index = index_by_values.setdefault(tuple(row.values()), len(rows))
        if index == len(rows):
            rows.append(row)
        return index

    troop_indices = troops.type_indices.copy()
    overridden_types = troop_indices[troops.overridden_rows].tolist()
    troop_indices[troops.overridden_rows] = to_int_array(map(get_or_add_row, overridden_types, troops.overrides))
    return build_from_rows(TroopStats, rows), troop_indices


def build_feature_records(circles: FeatureCircles, rules: CombatRules) -> Any:
    """Return a `FeatureRecord` for each of `circles`, with the effects that `rules` gives to its kind."""
    kinds = [rules.battle.features[kind_name] for kind_name in FEATURE_KIND_NAMES]
    effects = {
        name: to_float_array(getattr(kind, name) for kind in kinds)[circles.kind]
        for name in ("defence", "cover", "pace", "footing", "height_m")
    }
    return build_from_columns(
        FeatureRecord, len(circles), x=circles.x, y=circles.y, radius_m=circles.radius_m, **effects
    )
