"""A hash of a turn's state and results that does not depend on row order, database, machine or worker count."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from realmwar.core import rng
from realmwar.core.table import IntArray
from realmwar.state.geography import CAMPAIGN_COLUMNS
from realmwar.turns.resolution import TurnResolution
from realmwar.turns.world import World

_SortedTable = tuple[IntArray, list[NDArray[Any]]]
"""The row order in which to hash a table, and its columns, with tags in place of row indices."""


def compute_turn_digest(resolution: TurnResolution) -> str:
    """Return the SHA-256 of `resolution`, in hexadecimal. Names and `meta` affect no result and are left out."""
    hasher = hashlib.sha256()
    for order, columns in _iter_tables(resolution):
        hasher.update(len(order).to_bytes(8, "little"))
        for column in columns:
            hasher.update(_encode_column(column[order]))
    return hasher.hexdigest()


def _encode_column(column: NDArray[Any]) -> bytes:
    if column.dtype == np.object_:
        return orjson.dumps(column.tolist(), option=orjson.OPT_SORT_KEYS)
    return column.astype(column.dtype.newbyteorder("<"), copy=False).tobytes()


def _iter_tables(resolution: TurnResolution) -> Iterator[_SortedTable]:
    world, result = resolution.world, resolution.battle_result
    realms, regions, units = world.realms, world.regions, world.units
    realm_tags, region_tags = np.append(realms.tag, 0), rng.hash_keys(regions.key)
    realm_order = np.argsort(realms.tag)
    yield realm_order, [realms.tag, realms.stance_cap, world.relations[:, realm_order]]
    region_columns = [regions.terrain, realm_tags[regions.owner], regions.walls, regions.features]
    yield np.argsort(region_tags), [region_tags, *region_columns]
    identity_columns = [units.tag, realm_tags[units.realm], region_tags[units.region], units.type, units.overrides]
    status_columns = [units.men, units.stance, units.stance_cap, units.morale, units.must_retreat, units.leader_skill]
    yield np.argsort(units.tag), [*identity_columns, *status_columns]
    plan_tags = rng.derive_stream(rng.mix_bits(realm_tags[world.plans.realm]), rng.hash_keys(world.plans.key))
    yield np.argsort(plan_tags), [plan_tags, world.plans.text]

    if world.rules.campaign.enabled:
        yield from _iter_campaign_tables(world, region_tags)

    battles, participants, casualties = result.battles, result.presences, result.casualties
    battle_tags = rng.draw_bits(region_tags[battles.region], battles.number, 0)
    yield np.argsort(battle_tags), [battle_tags, battles.winner, battles.decisive, battles.minutes]
    participant_battles = battle_tags[participants.battle]
    participant_columns = [participant_battles, realm_tags[participants.realm], participants.side]
    yield np.argsort(participant_battles, kind="stable"), participant_columns
    unit_tags = resolution.pre_battle_world.units.tag[casualties.unit]
    fighter_tags = rng.derive_stream(battle_tags[casualties.battle], unit_tags)
    yield np.argsort(fighter_tags), [fighter_tags, casualties.side, casualties.lost, casualties.fate]


def _iter_campaign_tables(world: World, region_tags: IntArray) -> Iterator[_SortedTable]:
    realms, regions, routes, campaign = world.realms, world.regions, world.routes, world.campaign
    yield np.array([0]), [np.array([campaign.turns_played], np.int64)]
    yield np.argsort(realms.tag), [realms.treasury, realms.computer, realms.profile]
    yield np.argsort(region_tags), [getattr(regions, name) for name in CAMPAIGN_COLUMNS]
    route_tags = region_tags[routes.start] + region_tags[routes.end] + routes.by_sea
    yield np.argsort(route_tags), [route_tags, routes.points, routes.attrition]
    tags = {"realm": realms.tag, "region": region_tags, "unit": world.units.tag, "commander": campaign.commanders.tag}
    for table in (campaign.commanders, campaign.followers, campaign.garrisons, campaign.spies, campaign.levies):
        columns = {name: tags[name][column] if name in tags else column for name, column in table.get_columns().items()}
        if "type" in columns:
            columns["type"] = rng.hash_keys(columns["type"])
        sort_keys = [columns[name] for name in ("tag", "unit", "type", "realm", "region") if name in columns]
        yield np.lexsort(sort_keys), [column for name, column in columns.items() if name != "name"]
