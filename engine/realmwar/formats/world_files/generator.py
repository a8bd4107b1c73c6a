"""Generates campaign worlds of any size: contiguous realms on a grid of regions, with sea routes along some rows."""

import math
from typing import Any

import numpy as np

from realmwar.core import rng
from realmwar.core.errors import ValidationError
from realmwar.core.table import IntArray

WEIGHTED_TERRAINS = ["plains"] * 6 + ["farmland"] * 5 + ["hills"] * 4 + ["forest"] * 2 + ["mountains"] * 2 + ["desert"]
WEIGHTED_TROOP_TYPES = ["heavy_infantry"] * 9 + ["light_infantry"] * 3 + ["archers"] * 3 + ["light_cavalry"] * 2
WEIGHTED_TROOP_TYPES += ["heavy_cavalry", "engines"]
SEA_LINE_INTERVAL = 7
"""Every seventh row of regions lies on a sea."""
MEN_PER_UNIT = 200
UPKEEP_PER_UNIT = 150
"""Revenue is scaled so that realms can pay for the troops that they are given."""

EntryData = dict[str, Any]


class _WorldGenerator:
    def __init__(self, realm_count: int, region_count: int, seed: int) -> None:
        self.realm_count, self.region_count, self.width = realm_count, region_count, math.isqrt(region_count - 1) + 1
        self.seed = int(rng.derive_seeds(rng.derive_secret(seed), 0, ["generate"])[0])
        self.y, self.x = np.divmod(np.arange(region_count), self.width)
        # Traversing the bands of the grid in alternating directions keeps each realm's regions contiguous.
        band = self.y // max(math.isqrt(region_count // realm_count), 1)
        self.owner = (
            np.argsort(np.lexsort((self.y, np.where(band % 2, -self.x, self.x), band))) * realm_count // region_count
        )
        self.terrain = self.draw_integers("terrain", region_count, len(WEIGHTED_TERRAINS))
        self.is_port = self.y % SEA_LINE_INTERVAL == min(SEA_LINE_INTERVAL // 2, int(self.y.max()))

    def draw_integers(self, purpose: str, count: int, upper_bound: int) -> IntArray:
        return rng.to_bounded_int(
            rng.draw_bits(rng.derive_stream(self.seed, rng.hash_keys([purpose])), np.arange(count), 0), upper_bound
        )

    def build_region_entries(self, unit_count: int) -> list[EntryData]:
        revenue = (self.draw_integers("revenue", self.region_count, 100) + 50) * max(
            6, unit_count * UPKEEP_PER_UNIT // self.region_count // 100
        )
        walls = self.draw_integers("walls", self.region_count, 4)
        tribal = self.draw_integers("tribal", self.region_count, 12) == 0
        columns = (self.terrain, self.owner, self.x, self.y, revenue, walls * ~tribal, tribal)
        return [
            {"key": f"region-{row + 1}", "terrain": WEIGHTED_TERRAINS[terrain], "owner": f"realm-{owner + 1}"}
            | {"x": x * 50, "y": y * 50, "revenue": region_revenue, "walls": wall_level, "tribal": is_tribal}
            for row, (terrain, owner, x, y, region_revenue, wall_level, is_tribal) in enumerate(_zip_columns(*columns))
        ]

    def list_neighbour_pairs(self) -> tuple[IntArray, IntArray]:
        row = np.arange(self.region_count)
        east = row[(self.x < self.width - 1) & (row + 1 < self.region_count)]
        south = row[row + self.width < self.region_count]
        return np.append(east, south), np.append(east + 1, south + self.width)

    def build_route_entries(self) -> list[EntryData]:
        start, end = self.list_neighbour_pairs()
        roughness = np.array([{"mountains": 2, "desert": 2}.get(name, 0) for name in WEIGHTED_TERRAINS])[self.terrain]
        attrition = 1 + (roughness[start] + roughness[end]) // 2
        points = 2 + self.draw_integers("points", len(start), 4) + attrition
        is_coastal = self.is_port[start] & self.is_port[end]
        return [
            {
                "from": f"region-{start_row + 1}",
                "to": f"region-{end_row + 1}",
                "kind": kind,
                "points": travel_points,
                "attrition": route_attrition,
            }
            for kind, rows in (
                ("land", _zip_columns(start, end, points, attrition)),
                ("sea", _zip_columns(start[is_coastal], end[is_coastal], points[is_coastal], attrition[is_coastal])),
            )
            for start_row, end_row, travel_points, route_attrition in rows
        ]

    def build_relation_entries(self) -> list[EntryData]:
        """Of the neighbouring pairs, a third are at war, a twelfth at peace and a twelfth allied."""
        lower_realm, higher_realm = np.sort(self.owner[np.array(self.list_neighbour_pairs())], axis=0)
        lower_realm, higher_realm = np.divmod(
            np.unique((lower_realm * self.realm_count + higher_realm)[lower_realm != higher_realm]), self.realm_count
        )
        relations = ["war"] * 4 + ["neutral"] * 6 + ["peace", "alliance"]
        return [
            {"between": [f"realm-{first + 1}", f"realm-{second + 1}"], "relation": relations[relation_index]}
            for first, second, relation_index in _zip_columns(
                lower_realm, higher_realm, self.draw_integers("relation", len(lower_realm), len(relations))
            )
            if relations[relation_index] != "neutral"
        ]

    def build_unit_entries(self, unit_count: int) -> list[EntryData]:
        region = np.sort(self.draw_integers("region", unit_count, self.region_count))
        is_naval = self.is_port[region] & (self.draw_integers("ships", unit_count, 3) == 0)
        columns = (
            region,
            self.owner[region],
            self.draw_integers("type", unit_count, len(WEIGHTED_TROOP_TYPES)),
            is_naval,
        )
        return [
            {"key": f"unit-{row + 1}", "realm": f"realm-{owner + 1}", "region": f"region-{region_row + 1}"}
            | {"type": "warships" if is_naval else WEIGHTED_TROOP_TYPES[type_index], "men": MEN_PER_UNIT}
            for row, (region_row, owner, type_index, is_naval) in enumerate(_zip_columns(*columns))
        ]


def _zip_columns(*columns: Any) -> list[tuple[Any, ...]]:
    return list(zip(*(column.tolist() for column in columns), strict=True))


def generate_world_file(realms: int, regions: int, units: int, seed: int = 0, players: int = 0) -> dict[str, Any]:
    """Return a world file with the given numbers of entries. The computer runs all realms but the first `players`."""
    if regions < realms:
        raise ValidationError(f"{realms:,} realms need at least as many regions, not {regions:,}")
    generator = _WorldGenerator(realms, regions, seed)
    return {
        "format": 1,
        "name": f"Generated world {seed}",
        "rules": {"base": "campaign"},
        "realms": [{"key": f"realm-{row + 1}", "computer": row >= players} for row in range(realms)],
        "relations": generator.build_relation_entries(),
        "regions": generator.build_region_entries(units),
        "routes": generator.build_route_entries(),
        "units": generator.build_unit_entries(units),
    }
