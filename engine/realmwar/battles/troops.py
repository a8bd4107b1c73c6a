"""Vectorized lookup of units' troop statistics: those of the troop type, unless the unit overrides them."""

import dataclasses
from collections.abc import Iterable
from typing import Any

import numpy as np

from realmwar.battles.ruleset import CombatRules
from realmwar.core import rng
from realmwar.core.table import FloatArray, IntArray, ObjectArray, to_float_array
from realmwar.state.units import Units


def get_name_indices(names: ObjectArray, valid_names: Iterable[str]) -> IntArray:
    """Return the index of each of `names` in `valid_names`. Raise KeyError if one is absent."""
    indices_by_name = {name: index for index, name in enumerate(valid_names)}
    return np.fromiter(map(indices_by_name.__getitem__, names.tolist()), np.int64, len(names))


def make_blank_units(keys: ObjectArray, **columns: Any) -> Units:
    """Return one unit per key, for a battle outside any game. Columns omitted from `columns` are all zeros."""
    defaults: dict[str, Any] = {field.name: np.zeros(len(keys), np.int64) for field in dataclasses.fields(Units)}
    return Units(**defaults | columns).replace_columns(key=keys, tag=rng.hash_keys(keys))


class TroopLookup:
    """The troop statistics of one table of units under one ruleset. Construction scans every unit, so reuse it."""

    def __init__(self, units: Units, rules: CombatRules) -> None:
        self.rules = rules
        self.type_indices = get_name_indices(units.type, rules.troop_types)
        self.overridden_rows = np.flatnonzero(units.overrides.astype(np.bool_))
        self.overrides = units.overrides[self.overridden_rows].tolist()

    def get_values(self, field_name: str) -> FloatArray:
        """Return every unit's value of a numeric field of `TroopType`, such as "mobility"."""
        troop_types = self.rules.troop_types.values()
        values = to_float_array(getattr(troop_type, field_name) for troop_type in troop_types)[self.type_indices]
        if self.overrides:
            pairs = zip(self.overrides, values[self.overridden_rows].tolist(), strict=True)
            values[self.overridden_rows] = [overrides.get(field_name, default) for overrides, default in pairs]
        return values

    def get_terrain_factors(self, unit_indices: IntArray, terrain_indices: IntArray) -> FloatArray:
        """Return each unit's combat factor on its terrain. `terrain_indices` index the ruleset's `terrains`."""
        factors = [
            [troop_type.terrain_factors.get(name, 1.0) for name in self.rules.terrains]
            for troop_type in self.rules.troop_types.values()
        ]
        return np.array(factors, np.float64)[self.type_indices[unit_indices], terrain_indices]

    def compute_strength(self, unit_indices: IntArray, terrain_indices: IntArray) -> FloatArray:
        """Return each unit's strategic strength per man on its terrain."""
        return self.get_values("strength")[unit_indices] * self.get_terrain_factors(unit_indices, terrain_indices)
