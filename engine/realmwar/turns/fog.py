"""Fog of war: builds a `World` that holds only what one realm knows."""

from dataclasses import dataclass

import numpy as np

from realmwar.battles.troops import get_name_indices
from realmwar.campaign.intelligence import can_identify_units, estimate_foreign_men, find_visible_regions
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.campaign.visibility import redact_campaign, redact_realms, redact_regions
from realmwar.core import rng
from realmwar.core.groups import sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, ObjectArray, to_bool_array, to_int_array, to_object_array
from realmwar.state.units import AVERAGE_SKILL, MAX_MEN, Stance, Units
from realmwar.turns.ruleset import Ruleset
from realmwar.turns.world import World


@dataclass(frozen=True)
class FoggedWorld:
    world: World
    """The realm's own units are exact. Foreign ones have estimated men, normal stance and their type's defaults."""
    realm: int
    visible_regions: BoolArray
    """By region: whether the realm has estimates of the forces there."""
    totals_only_regions: BoolArray
    """By region: whether the realm knows only totals. Each foreign force there is one placeholder unit."""


def build_fogged_world(
    world: World, realm: int, secret: bytes, visible_regions: BoolArray | None = None
) -> FoggedWorld:
    """Return `world` as the realm with index `realm` knows it.

    The caller must have removed other realms' pending orders and secret treaties; all other hidden data is removed
    here. If `world` holds only part of the map, visibility cannot be derived from it, so pass `visible_regions`.
    """
    units, regions = world.units, world.regions
    state = world.build_campaign_state(secret)
    region_count = len(regions)
    region_rows = np.arange(region_count)
    if visible_regions is None:
        visible_regions = np.isin(region_rows, find_visible_regions(state, to_int_array([realm]))[1])
    own_rows = np.flatnonzero(units.realm == realm)
    foreign_rows = np.flatnonzero((units.realm != realm) & (units.men > 0) & visible_regions[units.region])
    foreign_units = _estimate_units(state, world.rules, foreign_rows, realm)
    own_men = sum_by_group(units.region[own_rows], units.men[own_rows], region_count)
    foreign_men = sum_by_group(foreign_units.region, foreign_units.men, region_count)
    totals_only = ~can_identify_units(state, np.full(region_count, realm), region_rows, own_men, foreign_men)
    known_units = Units.concatenate_rows(
        [
            units.take_rows(own_rows),
            foreign_units.take_rows(~totals_only[foreign_units.region]),
            _aggregate_forces(world, foreign_units.take_rows(totals_only[foreign_units.region])),
        ]
    )
    key_order = np.argsort(known_units.key)
    new_unit_rows = np.full(len(units), NO_INDEX)
    new_unit_rows[own_rows] = np.argsort(key_order)[: len(own_rows)]
    realms = redact_realms(world.realms, realm).replace_rows(
        np.arange(len(world.realms)) != realm, stance_cap=Stance.MURDEROUS
    )
    known_world = World(
        name=world.name,
        rules=world.rules,
        realms=realms.replace_columns(meta=_fill_column("", len(realms))),
        relations=world.relations,
        regions=redact_regions(regions, realm, visible_regions).replace_columns(meta=_fill_column("", region_count)),
        routes=world.routes,
        units=known_units.replace_columns(meta=_fill_column("", len(known_units))).take_rows(key_order),
        campaign=redact_campaign(world.campaign, realm, new_unit_rows, secret, world.rules.campaign.commanders),
    )
    return FoggedWorld(known_world, realm, visible_regions, totals_only)


def is_naval(rules: Ruleset, type_names: ObjectArray) -> BoolArray:
    naval_by_type = to_bool_array(troop_type.naval for troop_type in rules.troop_types.values())
    return naval_by_type[get_name_indices(type_names, rules.troop_types)]


def _estimate_units(state: CampaignTurnState, rules: Ruleset, rows: IntArray, viewer: int) -> Units:
    units = state.units.take_rows(rows)
    men = estimate_foreign_men(state, np.full(len(rows), viewer), rows, units.men)
    return _build_default_units(rules, units.key, units.name, units.realm, units.region, units.type, men)


def _aggregate_forces(world: World, units: Units) -> Units:
    """Return one placeholder unit for each force in `units`. Its key contains dots, which no real key can."""
    at_sea = is_naval(world.rules, units.type)
    force_keys = (units.region * len(world.realms) + units.realm) * 2 + at_sea
    _, first_unit, force = np.unique(force_keys, return_index=True, return_inverse=True)
    realm, region, is_fleet = units.realm[first_unit], units.region[first_unit], at_sea[first_unit].tolist()
    # The ruleset's first land type and its first naval type.
    placeholder_types = {troop_type.naval: name for name, troop_type in reversed(world.rules.troop_types.items())}
    key_parts = zip(world.realms.key[realm], world.regions.key[region], is_fleet, strict=True)
    return _build_default_units(
        world.rules,
        to_object_array(
            f"{realm_key}.{region_key}.{'sea' if at_sea else 'land'}" for realm_key, region_key, at_sea in key_parts
        ),
        to_object_array("its fleet" if at_sea else "its army" for at_sea in is_fleet),
        realm,
        region,
        to_object_array(placeholder_types[at_sea] for at_sea in is_fleet),
        sum_by_group(force, units.men, len(first_unit)),
    )


def _build_default_units(
    rules: Ruleset,
    key: ObjectArray,
    name: ObjectArray,
    realm: IntArray,
    region: IntArray,
    type_names: ObjectArray,
    men: IntArray,
) -> Units:
    """Return units with defaults in all other columns. Every column is listed, so that a new one cannot leak."""
    unit_count = len(key)
    morale_by_type = to_int_array(troop_type.morale for troop_type in rules.troop_types.values())
    morale = morale_by_type[get_name_indices(type_names, rules.troop_types)]
    return Units(
        key=key,
        tag=rng.hash_keys(key),
        name=name,
        realm=realm,
        region=region,
        type=type_names,
        men=np.minimum(men, MAX_MEN),
        stance=np.full(unit_count, Stance.NORMAL, np.int64),
        stance_cap=np.full(unit_count, Stance.MURDEROUS, np.int64),
        morale=morale,
        full_morale=morale,
        must_retreat=np.zeros(unit_count, np.bool_),
        leader_skill=np.full(unit_count, AVERAGE_SKILL, np.float64),
        overrides=_fill_column(None, unit_count),
        captain=_fill_column("", unit_count),
        meta=_fill_column("", unit_count),
    )


def _fill_column(value: str | None, row_count: int) -> ObjectArray:
    return np.full(row_count, value, np.object_)
