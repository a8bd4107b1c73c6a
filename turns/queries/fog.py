"""Loading a world through the fog of war. Maps, previews and campaign views get a realm's knowledge only here."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from django.db.models import QuerySet

from campaign.models import SpyNetwork
from common.bulk import read_columns, read_transaction
from diplomacy.queries import compute_expected_relations
from realms.models import Game, Realm, RealmCapOrder, Region, Route, StanceOrder, Unit, UnitCapOrder
from realmwar.core.table import IntArray, to_int_array
from realmwar.turns.fog import FoggedWorld, build_fogged_world
from realmwar.turns.world import World
from turns.queries.partial_load import (
    MAX_FILTER_KEYS,
    build_region_filters,
    filter_by_id_union,
    prefilter_for_partial_load,
)
from turns.queries.world import TableFilters, load_game_world, load_latest_ruleset
from turns.table_mappings import IdsByTable


def filter_visible_regions(realm: Realm) -> QuerySet[Region]:
    """Return the regions whose forces `realm` can see. It repeats the fog rule in SQL, to avoid loading the rest."""
    occupied_regions = filter_by_id_union(
        Region, realm.regions.values("pk"), realm.units.filter(men__gt=0).values("region")
    )
    if not load_latest_ruleset(realm.game).campaign.intelligence.enabled:
        return occupied_regions
    neighbor_ids = (
        Route.objects.filter(start__in=occupied_regions).values("end"),
        Route.objects.filter(end__in=occupied_regions).values("start"),
    )
    return filter_by_id_union(
        Region, occupied_regions.values("pk"), *neighbor_ids, SpyNetwork.objects.filter(realm=realm).values("region")
    )


def load_visible_regions(realm: Realm, region_keys: Collection[str]) -> FoggedWorld:
    """Return what `realm` knows of at least the regions with `region_keys`. The returned world has no routes."""
    filters = build_region_filters(prefilter_for_partial_load(realm.game.regions.all(), region_keys), realm)
    if len(region_keys) > MAX_FILTER_KEYS:
        visible_units = Unit.objects.filter(region__in=filter_visible_regions(realm))
        filters["units"] = filter_by_id_union(Unit, realm.units.values("pk"), visible_units.values("pk"))
    return load_visible_world(realm, filters)


def load_visible_world(realm: Realm, filters: TableFilters) -> FoggedWorld:
    """Return what `realm` knows of the rows that `filters` selects, with its pending stances and treaties applied."""
    with read_transaction():
        game = Game.objects.get(pk=realm.game_id)
        loaded = load_game_world(game, filters=filters)
        relations = compute_expected_relations(
            game, realm, loaded.world.relations, loaded.ids["realms"], game.open_turn
        )
        world = _apply_pending_stances(game, realm, replace(loaded.world, relations=relations), loaded.ids)
        is_visible = None
        if "regions" in filters:
            is_visible = np.isin(
                loaded.ids["regions"], to_int_array(read_columns(filter_visible_regions(realm), ["id"])[0])
            )
    return build_fogged_world(
        world, int(np.searchsorted(loaded.ids["realms"], realm.pk)), bytes(game.secret), is_visible
    )


def _apply_pending_stances(game: Game, realm: Realm, world: World, ids: IdsByTable) -> World:
    def read_pending_stances(
        orders: QuerySet[Any], subject_field: str, loaded_ids: IntArray
    ) -> tuple[IntArray, IntArray]:
        pending_orders = orders.filter(game=game, turn__gt=game.resolved_turn).order_by("turn")
        stance_by_id = dict(zip(*read_columns(pending_orders, [subject_field, "stance"]), strict=True))
        subject_ids, stances = to_int_array(stance_by_id), to_int_array(stance_by_id.values())
        is_loaded = np.isin(subject_ids, loaded_ids)
        return np.searchsorted(loaded_ids, subject_ids[is_loaded]), stances[is_loaded]

    rows, stances = read_pending_stances(StanceOrder.objects.filter(unit__realm=realm), "unit", ids["units"])
    units = world.units.replace_rows(rows, stance=stances)
    rows, caps = read_pending_stances(UnitCapOrder.objects.filter(unit__realm=realm), "unit", ids["units"])
    units = units.replace_rows(rows, stance_cap=caps)
    rows, caps = read_pending_stances(RealmCapOrder.objects.filter(realm=realm), "realm", ids["realms"])
    return replace(world, units=units, realms=world.realms.replace_rows(rows, stance_cap=caps))
