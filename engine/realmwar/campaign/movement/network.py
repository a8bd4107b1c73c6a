"""The routes as a graph, with range-limited searches and shortest paths."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from realmwar.core import rng
from realmwar.core.groups import compute_group_bounds, expand_ranges, find_first_matches, is_group_start
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, Table
from realmwar.core.text import LabeledIntEnum
from realmwar.state.geography import Routes

_COST_PER_POINT = 1 << 30
"""An edge costs this per movement point, plus a hashed tie-breaker, so that row order never decides between paths."""
_TIE_BREAKER_RANGE = 1 << 18
_MAX_MATRIX_CELLS = 2_000_000
"""The limit on searches times nodes in one call of `dijkstra`, which bounds its memory."""
_SHORT_SEARCH_POINTS = 48


class TravelMode(LabeledIntEnum):
    WALK = 0
    SAIL = 1
    CONVOY = 2
    """By sea and then by land: troops that march inland leave their ships behind."""
    FREE = 3
    """By land and sea in any order, for supplies or a commander without followers."""


@dataclass(frozen=True)
class RouteEdges(Table):
    """Directed edges. Each route has one in each direction."""

    start: IntArray
    end: IntArray
    by_sea: BoolArray
    route: IntArray
    cost: IntArray


@dataclass(frozen=True)
class SearchNodes(Table):
    """The nodes of several search trees, each the end of a path. In a search result, row `i` starts search `i`."""

    search: IntArray
    region: IntArray
    by_sea: BoolArray
    """Whether the path's last step is by sea."""
    can_sail: BoolArray
    """Whether the path can continue by sea."""
    cost: IntArray
    parent: IntArray
    """The row of the previous node on the path, or NO_INDEX at the start."""

    @property
    def movement_points(self) -> IntArray:
        return self.cost // _COST_PER_POINT

    def find_cheapest(self, node_mask: BoolArray, search_count: int) -> IntArray:
        """Return the row of each search's cheapest node in `node_mask`, or NO_INDEX."""
        rows = np.flatnonzero(node_mask)
        rows = rows[np.lexsort((self.cost[rows], self.search[rows]))]
        rows = rows[is_group_start(self.search[rows])]
        cheapest_rows = np.full(search_count, NO_INDEX)
        cheapest_rows[self.search[rows]] = rows
        return cheapest_rows


RoutePath = list[tuple[int, bool]]
"""Each step's region, and whether the step is by sea."""
PassageFilter = Callable[[SearchNodes], tuple[BoolArray, BoolArray]]
"""Returns whether a path may continue from each node by land, and whether by sea."""


class RouteGraph:
    def __init__(self, routes: Routes, region_tags: IntArray) -> None:
        self.region_count = len(region_tags)
        route_tags = region_tags[routes.start] + region_tags[routes.end] + routes.by_sea
        costs = routes.points * _COST_PER_POINT + rng.to_bounded_int(rng.mix_bits(route_tags), _TIE_BREAKER_RANGE)
        forward_edges = RouteEdges(routes.start, routes.end, routes.by_sea, np.arange(len(routes)), costs)
        edges = RouteEdges.concatenate_rows(
            [forward_edges, forward_edges.replace_columns(start=routes.end, end=routes.start)]
        )
        self.edges = edges.take_rows(np.argsort(self._encode_edges(edges.start, edges.end, edges.by_sea)))
        self.edge_bounds = compute_group_bounds(self.edges.start, self.region_count)
        self.is_port = np.bincount(edges.start[edges.by_sea], minlength=self.region_count) > 0

    def _encode_edges(self, start: IntArray, end: IntArray, by_sea: BoolArray | bool) -> IntArray:
        return (start * self.region_count + end) * 2 + by_sea

    def find_routes(self, start: IntArray, end: IntArray, by_sea: BoolArray | bool) -> IntArray:
        """Return the route from each `start` to `end`; NO_INDEX if there is none, or if either is NO_INDEX."""
        query_keys = np.where((start == NO_INDEX) | (end == NO_INDEX), NO_INDEX, self._encode_edges(start, end, by_sea))
        edge_keys = self._encode_edges(self.edges.start, self.edges.end, self.edges.by_sea)
        return np.append(self.edges.route, NO_INDEX)[find_first_matches(edge_keys, query_keys)]

    def get_outgoing_edges(self, region: IntArray) -> tuple[IntArray, RouteEdges]:
        """Return, for all edges out of each `region`, the position of their start in `region`, and the edges."""
        first_edges = self.edge_bounds[region]
        source_rows, edge_rows = expand_ranges(first_edges, self.edge_bounds[region + 1] - first_edges)
        return source_rows, self.edges.take_rows(edge_rows)

    def search_within_range(
        self, start: IntArray, mode: IntArray, max_points: IntArray | int, check_passage: PassageFilter
    ) -> SearchNodes:
        """Search from each region in `start` by its `TravelMode`, as far as `check_passage` allows.

        A search reaches the regions within `max_points`, and the neighbours of its start at any distance.
        """
        search_count = len(start)
        point_limits, zeros = np.broadcast_to(max_points, search_count), np.zeros(search_count, np.int64)
        frontier = nodes = SearchNodes(
            np.arange(search_count), start, zeros != 0, mode != TravelMode.WALK, zeros, zeros + NO_INDEX
        )
        while len(frontier):
            is_land_open, is_sea_open = check_passage(frontier)
            source_rows, edges = self.get_outgoing_edges(frontier.region)
            search = frontier.search[source_rows]
            can_sail = frontier.can_sail[source_rows] & (edges.by_sea | (mode[search] == TravelMode.FREE))
            parent = source_rows + len(nodes) - len(frontier)
            cost = frontier.cost[source_rows] + edges.cost
            successors = SearchNodes(search, edges.end, edges.by_sea, can_sail, cost, parent)
            is_passable = np.where(
                edges.by_sea,
                can_sail & is_sea_open[source_rows],
                (mode[search] != TravelMode.SAIL) & is_land_open[source_rows],
            )
            in_range = (successors.movement_points <= point_limits[search]) | (parent < search_count)
            frontier = self._filter_improvements(successors.take_rows(is_passable & in_range), nodes)
            nodes = SearchNodes.concatenate_rows([nodes, frontier])
        return nodes

    def _filter_improvements(self, candidates: SearchNodes, visited: SearchNodes) -> SearchNodes:
        """Return the `candidates` that are the cheapest so far for their search, region and `can_sail`."""
        visited = visited.take_rows(np.isin(visited.search, candidates.search, kind="table"))
        node_keys = np.concatenate(
            [(nodes.search * self.region_count + nodes.region) * 2 + nodes.can_sail for nodes in (visited, candidates)]
        )
        order = np.lexsort((np.append(visited.cost, candidates.cost), node_keys))
        candidate_rows = order[is_group_start(node_keys[order])] - len(visited)
        return candidates.take_rows(candidate_rows[candidate_rows >= 0])

    def find_shortest_paths(self, start: IntArray, end: IntArray, mode: IntArray) -> list[RoutePath | None]:
        """Return the cheapest path from each `start` to `end` by its `TravelMode`, or None if there is none."""
        paths: list[RoutePath | None] = [None] * len(start)
        for mode_value in np.unique(mode).tolist():
            rows = np.flatnonzero(mode == mode_value)
            for index, path in self._iter_shortest_paths(start[rows], end[rows], TravelMode(mode_value)):
                paths[rows[index]] = path
        return paths

    def _iter_shortest_paths(self, start: IntArray, end: IntArray, mode: TravelMode) -> Iterator[tuple[int, RoutePath]]:
        """Yield the position in `start` and the path of each pair that is connected."""
        # SciPy is slow to import.
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        edges, node_count = self._build_mode_graph(mode)
        graph = csr_array((edges.cost.astype(np.float64), (edges.start, edges.end)), shape=(node_count, node_count))
        sea_edge_keys = set((edges.start * node_count + edges.end)[edges.by_sea].tolist())
        pending_rows = np.arange(len(start))
        # Most marches are short, and a search with a cost limit is far cheaper.
        for cost_limit in (_SHORT_SEARCH_POINTS * _COST_PER_POINT, np.inf):
            is_reached = np.zeros(len(start), np.bool_)
            for rows in np.array_split(pending_rows, len(pending_rows) * node_count // _MAX_MATRIX_CELLS + 1):
                costs, predecessors = dijkstra(graph, indices=start[rows], return_predecessors=True, limit=cost_limit)
                searches = np.arange(len(rows))
                # The two nodes differ only in a convoy's graph.
                sea_node, land_node = end[rows], end[rows] + node_count - self.region_count
                end_node = np.where(costs[searches, sea_node] <= costs[searches, land_node], sea_node, land_node)
                is_reached[rows] = np.isfinite(costs[searches, end_node])
                for search in np.flatnonzero(is_reached[rows]).tolist():
                    reversed_path, node = [], int(end_node[search])
                    while (parent := predecessors.item(search, node)) >= 0:
                        reversed_path.append((node % self.region_count, parent * node_count + node in sea_edge_keys))
                        node = parent
                    yield int(rows[search]), reversed_path[::-1]
            pending_rows = pending_rows[~is_reached[pending_rows]]

    def _build_mode_graph(self, mode: TravelMode) -> tuple[RouteEdges, int]:
        """Return the edges that `mode` can use, and the node count.

        A convoy's graph has a second copy of the regions, with only land edges, which its first land step enters.
        """
        edges, region_count = self.edges, self.region_count
        land_edges, sea_edges = edges.take_rows(~edges.by_sea), edges.take_rows(edges.by_sea)
        if mode == TravelMode.CONVOY:
            landing_edges = land_edges.replace_columns(end=land_edges.end + region_count)
            inland_edges = landing_edges.replace_columns(start=land_edges.start + region_count)
            return RouteEdges.concatenate_rows([sea_edges, landing_edges, inland_edges]), 2 * region_count
        if mode == TravelMode.FREE:
            edges = edges.take_rows(np.lexsort((edges.cost, edges.end, edges.start)))
            return edges.take_rows(is_group_start(edges.start * region_count + edges.end)), region_count
        return (land_edges if mode == TravelMode.WALK else sea_edges), region_count
