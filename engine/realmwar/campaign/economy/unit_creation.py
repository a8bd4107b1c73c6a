"""Creates the units of levies and revolts, and keys for new units and commanders."""

import numpy as np

from realmwar.campaign.economy.budget import allocate_shared_capacity
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.state import Levies
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import expand_ranges
from realmwar.core.schema import MAX_NAME_LENGTH
from realmwar.core.table import IntArray, ObjectArray, to_int_array, to_object_array
from realmwar.state.units import AVERAGE_SKILL, MAX_UNITS, Stance, Units


def generate_unique_keys(state: CampaignTurnState, prefix: str, tags: IntArray, existing_tags: IntArray) -> ObjectArray:
    """Return a key such as "u7-0a1b2c3d" (`prefix`, turn, hash) for each of `tags`, which must be distinct.

    The keys' own tags are distinct, and none is in `existing_tags`.
    """
    turns_played = state.context.turns_played
    keys, pending_rows, random_bits = np.empty(len(tags), np.object_), np.arange(len(tags)), tags
    while len(pending_rows):
        random_bits = rng.draw_bits(random_bits, turns_played, 0)
        keys[pending_rows] = [
            f"{prefix}{turns_played + 1}-{bits & 0xFFFFFFFF:08x}" for bits in random_bits[pending_rows].tolist()
        ]
        new_tags = rng.hash_keys(keys)
        _, group, tag_counts = np.unique(new_tags, return_inverse=True, return_counts=True)
        pending_rows = np.flatnonzero(np.isin(new_tags, existing_tags) | (tag_counts[group] > 1))
    return keys


def hash_levies(state: CampaignTurnState, levies: Levies) -> IntArray:
    """Return a tag for each levy's realm, region and troop type."""
    location_tags = state.hash_realm_region(levies.realm, levies.region)
    return rng.derive_stream(rng.mix_bits(location_tags), rng.hash_keys(levies.type))


def create_units(
    state: CampaignTurnState, realm: IntArray, region: IntArray, troop_type: IntArray, men: IntArray
) -> tuple[CampaignTurnState, IntArray]:
    """Form each row's `men` into units of `unit_men`, or larger ones to stay within `muster_units` and `MAX_UNITS`.

    No two rows may have the same `realm`, `region` and `troop_type`. Also return each row's men raised, which is 0 if
    the world has no capacity for its units.
    """
    rules, type_names = state.rules.economy, to_object_array(state.context.combat.troop_types)[troop_type]
    tags = hash_levies(state, Levies(realm, region, type_names, men))
    requested_counts, capacity = -(-men // rules.unit_men), MAX_UNITS - len(state.units)
    unit_counts = np.minimum(requested_counts, rules.muster_units)
    if unit_counts.sum() > capacity:
        quota = max(capacity // max(int(np.count_nonzero(unit_counts)), 1), 1)
        unit_counts = allocate_shared_capacity(state, np.minimum(unit_counts, quota), tags, capacity)
    if not unit_counts.any():
        return state, unit_counts
    unit_size = np.maximum(-(-men // np.maximum(unit_counts, 1)), rules.unit_men)
    unit_counts = np.minimum(unit_counts, -(-men // unit_size))
    is_enlarged = (unit_counts > 0) & (unit_counts < requested_counts)
    state = state.add_entries(
        ReportEntryKind.UNITS_ENLARGED,
        realm[is_enlarged],
        region=region[is_enlarged],
        subject=type_names[is_enlarged],
        figure=unit_counts[is_enlarged],
    )
    row, index_in_row = expand_ranges(np.zeros(len(men), np.int64), unit_counts)
    unit_men = np.minimum(men[row] - index_in_row * unit_size[row], unit_size[row])
    unit_tags = rng.draw_bits(tags[row], index_in_row, 0)
    new_units = _build_units(state, realm[row], region[row], type_names[row], unit_men, unit_tags)
    return state.append_units(new_units), men * (unit_counts > 0)


def _build_units(
    state: CampaignTurnState, realm: IntArray, region: IntArray, type_names: ObjectArray, men: IntArray, tags: IntArray
) -> Units:
    troop_types = state.context.combat.troop_types
    keys = generate_unique_keys(state, "u", tags, state.units.tag)
    morale = to_int_array(troop_types[type_name].morale for type_name in type_names)
    names = to_object_array(
        f"{region_name} {type_name.replace('_', ' ')}"[:MAX_NAME_LENGTH].strip()
        for region_name, type_name in zip(state.context.region_names[region], type_names, strict=True)
    )
    return Units(
        key=keys,
        tag=rng.hash_keys(keys),
        name=names,
        realm=realm,
        region=region,
        type=type_names,
        men=men,
        stance=np.full(len(men), Stance.NORMAL.value),
        stance_cap=np.full(len(men), Stance.MURDEROUS.value),
        morale=morale,
        full_morale=morale,
        must_retreat=np.zeros(len(men), np.bool_),
        leader_skill=np.full(len(men), float(AVERAGE_SKILL)),
        overrides=np.full(len(men), None),
        captain=np.full(len(men), "", np.object_),
        meta=np.full(len(men), "", np.object_),
    )
