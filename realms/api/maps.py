"""The map, which is public, and the forces on it, which are subject to fog of war."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Annotated, Any, Literal

import numpy as np
from django.db.models import Case, F, QuerySet, Value, When
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.access import GameAccess
from accounts.api.viewsets import GameScopedViewSet
from battles.api.report_schemas import TheatreLabel
from common.api.pagination import PageQuery
from common.api.schemas import EncodedJSONObject, document_as, wrap_stored_json
from common.api.validation import validate_request
from common.api.views import get_first_or_404
from realms.models import Region, Unit
from realmwar.core.schema import Key
from realmwar.core.table import BoolArray
from realmwar.diplomacy.parties import get_theatre_label
from realmwar.turns.fog import FoggedWorld
from realmwar.turns.ruleset import Ruleset
from turns.queries.fog import filter_visible_regions, load_visible_regions
from turns.queries.partial_load import prefilter_for_partial_load
from turns.queries.world import load_latest_ruleset

UnitRow = tuple[str, str, str, int, str, str]
"""A unit's region, realm, type, men, key and name. The key is empty unless the unit is to be listed."""


class RegionDict(TypedDict):
    key: str
    name: str
    terrain: str
    owner: str | None
    walls: int
    x: float | None
    y: float | None
    meta: EncodedJSONObject | None
    """For game masters only."""


RouteDict = TypedDict(
    "RouteDict",
    {
        "from": str,
        "to": str,
        "kind": Literal["land", "sea"],
        "points": Annotated[int, Field(description="Twelfths of a turn that standard troops take, either way.")],
    },
)


class VisibleUnitDict(TypedDict):
    key: str
    name: str
    type: str
    men: int


class ForceDict(TypedDict):
    realm: str
    forces: Annotated[str, document_as(TheatreLabel)]
    men: int
    exact: bool
    """False where the numbers are estimates."""
    units: list[VisibleUnitDict] | None
    """Null if the caller has too few men there to identify units, or did not request them."""


class RegionForcesDict(TypedDict):
    region: str
    forces: list[ForceDict]


class RegionQuery(PageQuery):
    owner: Key | None = None


class ForcesQuery(PageQuery):
    region: Key | None = None
    units: bool = False
    """Whether to list each force's units."""


@extend_schema(tags=["Map"])
class RegionViewSet(GameScopedViewSet):
    def get_queryset(self) -> QuerySet[Any, Any]:
        return self.access.game.regions.values("key", "name", "terrain", "owner__key", "walls", "x", "y", "meta")

    @extend_schema(operation_id="list_regions", responses=RegionDict)
    @validate_request(query=RegionQuery)
    def list(self, request: Request, game: str, query: RegionQuery) -> Response:
        """List the regions."""
        regions = self.get_queryset().filter(owner__key=query.owner) if query.owner else self.get_queryset()
        rows = self.paginate_queryset(regions)
        return self.get_paginated_response([_serialize_region(self.access, row) for row in rows])

    @extend_schema(operation_id="read_region", responses=RegionDict)
    def retrieve(self, request: Request, game: str, key: str) -> Response:
        """Read a region."""
        row = get_first_or_404(self.get_queryset().filter(key=key), "region", key)
        return Response(_serialize_region(self.access, row))


@extend_schema(tags=["Map"])
class RouteViewSet(GameScopedViewSet):
    cursor_fields = {"from": str, "to": str, "kind": str}

    @extend_schema(operation_id="list_routes", responses=RouteDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, game: str, query: PageQuery) -> Response:
        """List the routes. Each is bidirectional."""
        kind = Case(When(by_sea=True, then=Value("sea")), default=Value("land"))
        columns = {"from": F("start__key"), "to": F("end__key"), "kind": kind}
        rows = self.paginate_queryset(self.access.game.routes.values("points", **columns))
        return self.get_paginated_response([_serialize_route(row) for row in rows])


@extend_schema(tags=["Map"])
class ForceViewSet(GameScopedViewSet):
    @extend_schema(operation_id="list_forces", responses=RegionForcesDict)
    @validate_request(query=ForcesQuery)
    def list(self, request: Request, game: str, query: ForcesQuery) -> Response:
        """List the regions that are visible to the caller, each with the forces there.

        A realm sees the regions where it has land or troops, and knows other realms' men only by estimate.
        """
        realm, all_regions = self.access.realm, self.access.game.regions.all()
        regions = filter_visible_regions(realm) if realm else all_regions
        keys = self.paginate_keys(regions.filter(key=query.region) if query.region else regions)
        if realm:
            fogged = load_visible_regions(realm, keys)
            unit_rows = _build_fogged_unit_rows(fogged, ~fogged.totals_only_regions & query.units)
        else:
            unit_rows = _read_exact_unit_rows(prefilter_for_partial_load(all_regions, keys), query.units)
        forces = _group_forces(unit_rows, load_latest_ruleset(self.access.game), realm.key if realm else None)
        return self.get_paginated_response([RegionForcesDict(region=key, forces=forces[key]) for key in keys])


def _serialize_region(access: GameAccess, row: dict[str, Any]) -> RegionDict:
    return {
        "key": row["key"],
        "name": row["name"] or row["key"],
        "terrain": row["terrain"],
        "owner": row["owner__key"],
        "walls": row["walls"],
        "x": row["x"],
        "y": row["y"],
        "meta": wrap_stored_json(row["meta"]) if access.is_master else None,
    }


def _serialize_route(row: dict[str, Any]) -> RouteDict:
    return {"points": row["points"], "from": row["from"], "to": row["to"], "kind": row["kind"]}


def _build_fogged_unit_rows(fogged: FoggedWorld, is_region_detailed: BoolArray) -> Iterable[UnitRow]:
    """`is_region_detailed` marks the regions whose units are listed."""
    world, units = fogged.world, fogged.world.units.take_rows(fogged.world.units.men > 0)
    keys = np.where(is_region_detailed[units.region], units.key, "")
    columns = (world.regions.key[units.region], world.realms.key[units.realm], units.type, units.men, keys, units.name)
    return zip(*(column.tolist() for column in columns), strict=True)


def _read_exact_unit_rows(regions: QuerySet[Region], is_detailed: bool) -> Iterable[UnitRow]:
    units = Unit.objects.filter(region__in=regions, men__gt=0)
    key_and_name = ("key", "name") if is_detailed else (Value(""), Value(""))
    return units.values_list("region__key", "realm__key", "type", "men", *key_and_name)


def _group_forces(unit_rows: Iterable[UnitRow], rules: Ruleset, viewer_key: str | None) -> dict[str, list[ForceDict]]:
    """Return the forces by region key. `viewer_key` is the caller's realm, or None for a game master."""
    is_naval_type = {name: troop_type.naval for name, troop_type in rules.troop_types.items()}
    men_by_force: dict[tuple[str, str, bool], int] = defaultdict(int)
    units_by_force: dict[tuple[str, str, bool], list[VisibleUnitDict]] = defaultdict(list)
    for region, realm, troop_type, men, key, name in unit_rows:
        men_by_force[force := (region, realm, is_naval_type[troop_type])] += men
        if key:
            units_by_force[force].append({"key": key, "name": name or key, "type": troop_type, "men": men})
    forces: dict[str, list[ForceDict]] = defaultdict(list)
    for force, men in sorted(men_by_force.items()):
        region, realm, is_naval = force
        units = sorted(units_by_force[force], key=itemgetter("key")) if force in units_by_force else None
        is_exact = viewer_key in (None, realm)
        forces[region].append(
            {"realm": realm, "forces": get_theatre_label(is_naval), "men": men, "exact": is_exact, "units": units}
        )
    return forces
