"""Merging of a realm's similar units, in an army that has more units than the ruleset's `most_units`."""

from typing import Any

import numpy as np

from realmwar.core.groups import is_group_start
from realmwar.core.table import IntArray

MERGE_KEY_FIELDS = ("realm", "troop_index", "stance", "morale", "slot")
"""Units merge only if these are equal. A unit that a plan names has a slot of its own, and so never merges."""


def merge_similar_units(units: Any, army_indices: IntArray, max_units: int) -> tuple[Any, IntArray, IntArray | None]:
    """Merge the similar `units` of each army that has more than `max_units`. `army_indices` is each unit's army.

    Return the remaining `UnitRecord`s, the army of each, and each input row's output row (None if all armies fit).
    """
    army_sizes = np.bincount(army_indices)
    candidates = np.flatnonzero(army_sizes[army_indices] > max_units)
    if not len(candidates):
        return units, army_indices, None
    key_columns = [army_indices[candidates], *(units[name][candidates] for name in MERGE_KEY_FIELDS)]
    order = np.lexsort([units.tag[candidates], *reversed(key_columns)])
    candidates = candidates[order]
    starts_group = np.any([is_group_start(column[order]) for column in key_columns], axis=0)
    rank_in_group = np.arange(len(candidates)) - np.flatnonzero(starts_group)[np.cumsum(starts_group) - 1]
    units_per_merge = -(-army_sizes[army_indices[candidates]] // max_units)
    starts_merge = rank_in_group % units_per_merge == 0
    merge_indices, representatives = np.cumsum(starts_merge) - 1, candidates[starts_merge]

    merged_units, men = units.copy(), units.men[candidates]
    merged_units.men[representatives] = np.add.reduceat(men, np.flatnonzero(starts_merge))
    for name in ("skill", "damage_factor"):
        # Unlike `reduceat`, `bincount` adds in the same order on every machine.
        weighted_sums = np.bincount(merge_indices, units[name][candidates] * men)
        merged_units[name][representatives] = weighted_sums / merged_units.men[representatives]
    representative_of_unit = np.arange(len(army_indices))
    representative_of_unit[candidates] = representatives[merge_indices]
    is_kept = representative_of_unit == np.arange(len(army_indices))
    return merged_units[is_kept], army_indices[is_kept], (np.cumsum(is_kept) - 1)[representative_of_unit]
