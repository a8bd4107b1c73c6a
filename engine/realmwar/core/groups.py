"""Vectorized operations on rows that belong to numbered groups, such as the units of each battle."""

import numpy as np

from realmwar.core.table import NO_INDEX, BoolArray, IntArray


def sum_by_group(group_indices: IntArray, values: IntArray | BoolArray, group_count: int) -> IntArray:
    """Return the exact integer sum of `values` in each of `group_count` groups. Rows may be in any order."""
    sums = np.zeros(group_count, np.int64)
    np.add.at(sums, group_indices, values.astype(np.int64, copy=False))
    return sums


def compute_group_bounds(group_indices: IntArray, group_count: int) -> IntArray:
    """Return `bounds` such that group `g` is the rows `bounds[g]:bounds[g + 1]` of the sorted `group_indices`."""
    return np.searchsorted(group_indices, np.arange(group_count + 1))


def is_group_start(group_indices: IntArray) -> BoolArray:
    """Return whether each row of the sorted `group_indices` is the first of its group."""
    is_start = np.ones(len(group_indices), np.bool_)
    is_start[1:] = group_indices[1:] != group_indices[:-1]
    return is_start


def expand_ranges(starts: IntArray, counts: IntArray) -> tuple[IntArray, IntArray]:
    """Concatenate the ranges `starts[i]:starts[i] + counts[i]`. Return `i` and the value of each element."""
    range_indices = np.repeat(np.arange(len(counts)), counts)
    return range_indices, np.arange(len(range_indices)) + (starts - (np.cumsum(counts) - counts))[range_indices]


def rank_within_group(group_indices: IntArray) -> IntArray:
    """Return, for each row, the number of earlier rows in the same group. Rows may be in any order."""
    order = np.argsort(group_indices, kind="stable")
    sorted_groups = group_indices[order]
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(sorted_groups, sorted_groups)
    return ranks


def cumsum_by_group(group_indices: IntArray, values: IntArray) -> IntArray:
    """Return the inclusive cumulative sum of `values` within each group of the sorted `group_indices`."""
    sums = np.cumsum(values)
    return sums - (sums - values)[np.searchsorted(group_indices, group_indices)]


def get_first_by_group(group_indices: IntArray, values: IntArray, group_count: int) -> IntArray:
    """Return the first of `values` in each group of the sorted `group_indices`, or NO_INDEX for an empty group."""
    is_start = is_group_start(group_indices)
    first_values = np.full(group_count, NO_INDEX)
    first_values[group_indices[is_start]] = values[is_start]
    return first_values


def find_all_matches(sorted_keys: IntArray, query_keys: IntArray) -> tuple[IntArray, IntArray]:
    """Join on equality. Return the index in `query_keys` and the index in `sorted_keys` of each matching pair."""
    starts = np.searchsorted(sorted_keys, query_keys)
    return expand_ranges(starts, np.searchsorted(sorted_keys, query_keys, "right") - starts)


def find_first_matches(sorted_keys: IntArray, query_keys: IntArray) -> IntArray:
    """Return the first index of each of `query_keys` in the non-negative `sorted_keys`, or NO_INDEX if absent."""
    indices = np.searchsorted(sorted_keys, query_keys)
    return np.where((np.append(sorted_keys, NO_INDEX)[indices] == query_keys) & (query_keys >= 0), indices, NO_INDEX)
