"""Filters for loading part of a world. They are an optimization only: `turns.queries.fog` hides information."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from django.db.models import F, Model, Q, QuerySet

from campaign.models import Follower
from realms.models import Game, Realm, Region, Route, Unit
from realms.queries.units import MAX_KEYS_PER_QUERY, prefilter_by_keys
from realmwar.core.schema import is_valid_key
from realmwar.formats.world_files.patching import WorldPatch
from turns.queries.world import TableFilters
from turns.table_mappings import CAMPAIGN_TABLE_MAPPINGS

MAX_FILTER_KEYS = 1000
"""A key list is repeated in several queries of a partial load. Above this length, reading every row is as fast."""

_ENDPOINT_LOOKUPS = ("start__in", "end__in")

ModelT = TypeVar("ModelT", bound=Model)


def prefilter_for_partial_load(queryset: QuerySet[Any], keys: Collection[str]) -> QuerySet[Any]:
    return prefilter_by_keys(queryset, keys, MAX_FILTER_KEYS)


def filter_by_id_union(
    model: type[ModelT], first_ids: QuerySet[Any, Any], *other_ids: QuerySet[Any, Any]
) -> QuerySet[ModelT]:
    """Return the rows whose ids are in any of the one-column queries. With OR, PostgreSQL scans all games' rows."""
    return model._default_manager.filter(pk__in=first_ids.union(*other_ids, all=True))


def build_region_filters(regions: QuerySet[Region], realm: Realm | None) -> TableFilters:
    """Select `regions`, the units in them and the campaign state of `realm` in them, but no routes or plans."""
    # Units are filtered by region only, so that the query plan does not start from all units of the game.
    filters = {"regions": regions, "routes": None, "plans": None, "units": Unit.objects.filter(region__in=regions)}
    if realm is None:
        return filters | dict.fromkeys(CAMPAIGN_TABLE_MAPPINGS)
    campaign_filters = _build_campaign_filters(Q(realm=realm, region__in=regions))
    followers = Follower.objects.filter(commander__in=campaign_filters["commanders"], unit__region__in=regions)
    return filters | campaign_filters | {"followers": followers}


def build_region_state_filters(game: Game, keys: Collection[str], realm: Realm | None) -> TableFilters:
    """Select at least the regions with `keys`, their sea routes, and units only in besieged regions."""
    regions = prefilter_for_partial_load(game.regions.all(), keys)
    sea_routes = filter_by_id_union(
        Route, *(Route.objects.filter((lookup, regions), by_sea=True).values("pk") for lookup in _ENDPOINT_LOOKUPS)
    )
    connected_regions = filter_by_id_union(
        Region, regions.values("pk"), sea_routes.values("start"), sea_routes.values("end")
    )
    return build_region_filters(regions.filter(siege_turns__gt=0), realm) | {
        "regions": connected_regions,
        "routes": sea_routes,
    }


def build_realm_filters(realms: QuerySet[Realm]) -> TableFilters:
    """Select all regions and routes, and the units and campaign state of `realms`."""
    followers = Follower.objects.filter(commander__realm__in=realms)
    realm_condition = Q(realm__in=realms)
    return _build_campaign_filters(realm_condition) | {
        "plans": None,
        "units": Unit.objects.filter(realm_condition),
        "followers": followers,
    }


def build_order_filters(game: Game, realms: QuerySet[Realm], orders: Iterable[Mapping[str, Any]]) -> TableFilters:
    """Like `build_realm_filters`, with only the units that follow a commander or that `orders` can affect."""
    keys_by_field: dict[str, set[str]] = {"commander": set(), "region": set(), "unit": set()}
    for order in orders:
        keys_by_field["unit"].update(order.get("units") or ())
        for field in keys_by_field.keys() & order.keys():
            keys_by_field[field].add(order[field])
    if sum(map(len, keys_by_field.values())) > MAX_FILTER_KEYS:
        return build_realm_filters(realms)
    commander_regions = game.commanders.filter(key__in=keys_by_field["commander"]).values("region")
    affected_units = filter_by_id_union(
        Unit,
        Follower.objects.filter(commander__realm__in=realms).values("unit"),
        game.units.filter(key__in=keys_by_field["unit"]).values("pk"),
        Unit.objects.filter(region__in=commander_regions).values("pk"),
        Unit.objects.filter(region__in=game.regions.filter(key__in=keys_by_field["region"])).values("pk"),
    )
    # `+ 0` keeps the query plan from using the realm index, because a realm may have very many units.
    units = affected_units.alias(owner=F("realm") + 0).filter(owner__in=realms.values("pk"))
    return build_realm_filters(realms) | {"units": units}


def build_patch_filters(game: Game, patch: WorldPatch) -> TableFilters:
    """Omit the units that `patch` neither changes nor depends on. `write_world` leaves their rows unchanged."""
    unit_keys = _select_valid_keys(patch.get_identities("units") | patch.get_removed_identities("units"))
    realm_keys, region_keys, commander_keys = map(
        _select_valid_keys,
        (
            patch.get_removed_identities("realms"),
            patch.get_removed_identities("regions"),
            patch.get_identities("commanders"),
        ),
    )
    if patch.is_replacement or sum(map(len, (unit_keys, realm_keys, region_keys, commander_keys))) > MAX_KEYS_PER_QUERY:
        return {}
    affected_units = filter_by_id_union(
        Unit,
        game.units.filter(key__in=unit_keys).values("pk"),
        Unit.objects.filter(realm__in=game.realms.filter(key__in=realm_keys)).values("pk"),
        Unit.objects.filter(region__in=game.regions.filter(key__in=region_keys)).values("pk"),
        Follower.objects.filter(commander__in=game.commanders.filter(key__in=commander_keys)).values("unit"),
    )
    return {"units": affected_units, "followers": Follower.objects.filter(unit__in=affected_units)}


def _select_valid_keys(identities: Iterable[object]) -> list[str]:
    return [key for key in identities if isinstance(key, str) and is_valid_key(key)]


def _build_campaign_filters(condition: Q) -> dict[str, QuerySet[Any]]:
    mappings = {name: mapping for name, mapping in CAMPAIGN_TABLE_MAPPINGS.items() if name != "followers"}
    return {name: mapping.model._default_manager.filter(condition) for name, mapping in mappings.items()}
