"""Expands the waypoints of a march order into a path of single steps."""

from collections.abc import Sequence

import numpy as np

from realmwar.campaign.movement.handovers import find_handover_sources, get_march_destinations, simulate_handovers
from realmwar.campaign.movement.network import RouteGraph, RoutePath, TravelMode
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.state import MAX_PATH_STEPS, SEA_STEP_PREFIX
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, to_bool_array, to_int_array, to_object_array
from realmwar.state.geography import Regions, Routes


def find_shortest_path(
    regions: Regions, routes: Routes, start: int, end: int, mode: TravelMode
) -> tuple[int, RoutePath] | None:
    """Return the movement points and steps of the shortest path between region indices `start` and `end`, or None."""
    network = RouteGraph(routes, rng.hash_keys(regions.key))
    [path] = network.find_shortest_paths(to_int_array([start]), to_int_array([end]), to_int_array([mode]))
    if path is None:
        return None
    path_regions = to_int_array([start, *(region for region, _ in path)])
    sea_steps = to_bool_array(by_sea for _, by_sea in path)
    return int(routes.points[network.find_routes(path_regions[:-1], path_regions[1:], sea_steps)].sum()), path


def _choose_travel_modes(state: CampaignTurnState, unit: IntArray, march: IntArray, march_count: int) -> IntArray:
    """Return the `TravelMode` of each march, given the `march` to which each `unit` belongs."""
    is_naval = state.unit_state.is_naval[unit]
    has_ships = sum_by_group(march, is_naval, march_count) > 0
    has_troops = sum_by_group(march, ~is_naval, march_count) > 0
    free_berths = sum_by_group(march, state.compute_net_berths(unit), march_count)
    return np.select(
        [has_troops & has_ships & (free_berths >= 0), has_troops, has_ships],
        [TravelMode.CONVOY, TravelMode.WALK, TravelMode.SAIL],
        TravelMode.FREE,
    )


def plan_paths(
    state: CampaignTurnState, commander: IntArray, waypoints: Sequence[Sequence[int]], prefer_direct: BoolArray
) -> CampaignTurnState:
    """Set each `commander`'s path through his `waypoints` (region indices). Cancel and report a march without one.

    With `prefer_direct`, a march takes the route between two waypoints if there is one, even if a detour is shorter.
    """
    is_recipient = state.commanders.takes_over[commander] != ""
    source = find_handover_sources(state.commanders)[commander]
    invalid_recipients = commander[is_recipient & (source == NO_INDEX)]
    state = state.add_commander_entries(ReportEntryKind.NO_HANDOVER, invalid_recipients)
    state = state.cancel_marches(invalid_recipients)
    rows = np.flatnonzero(~is_recipient)
    paths = _find_paths(state, commander[rows], [waypoints[row] for row in rows.tolist()], prefer_direct[rows])
    state = _assign_paths(state, commander[rows], paths)
    if not len(rows := np.flatnonzero(source != NO_INDEX)):
        return state

    # Recipients are planned second: their paths depend on their sources' destinations and followers.
    recipient, source = commander[rows], source[rows]
    start_regions, meeting_regions = state.commanders.region[recipient], get_march_destinations(state, source).tolist()
    waypoints = [
        _insert_meeting_region(waypoints[row], start_region, meeting_region)
        for row, start_region, meeting_region in zip(rows.tolist(), start_regions, meeting_regions, strict=True)
    ]
    paths = _find_paths(simulate_handovers(state, recipient, source), recipient, waypoints, prefer_direct[rows])
    return _assign_paths(state, recipient, paths)


def _insert_meeting_region(waypoints: Sequence[int], start_region: int, meeting_region: int) -> Sequence[int]:
    """Insert `meeting_region` before the last of `waypoints`, unless it is one of them or `start_region`."""
    if meeting_region in (start_region, *waypoints):
        return waypoints
    return [*waypoints[:-1], meeting_region, *waypoints[-1:]]


def _assign_paths(state: CampaignTurnState, commander: IntArray, paths: list[RoutePath | None]) -> CampaignTurnState:
    """Store `paths`. Cancel and report each march whose path is None or exceeds `MAX_PATH_STEPS`."""
    region_keys = state.regions.key
    is_unreachable = to_bool_array(path is None for path in paths)
    is_too_long = to_bool_array(len(path or []) > MAX_PATH_STEPS for path in paths)
    path_texts = to_object_array(
        " ".join(SEA_STEP_PREFIX * by_sea + region_keys[region] for region, by_sea in path or []) for path in paths
    )
    destinations = to_object_array(region_keys[path[-1][0]] if path else "" for path in paths)
    state = state.replace_fields(
        commanders=state.commanders.replace_rows(commander, path=path_texts, destination=destinations)
    )
    state = state.clear_paths(commander[path_texts == ""])
    state = state.add_commander_entries(ReportEntryKind.NO_WAY, commander[is_unreachable])
    state = state.add_commander_entries(ReportEntryKind.WAY_TOO_LONG, commander[is_too_long], figure=MAX_PATH_STEPS)
    return state.cancel_marches(commander[is_unreachable | is_too_long])


def _find_paths(
    state: CampaignTurnState, commander: IntArray, waypoints: Sequence[Sequence[int]], prefer_direct: BoolArray
) -> list[RoutePath | None]:
    """Return each `commander`'s path, or None. Each segment's travel mode depends on the followers with him by then."""
    paths: list[RoutePath | None] = [[] for _ in commander]
    march_by_commander = np.full(len(state.commanders) + 1, NO_INDEX)
    march_by_commander[commander] = np.arange(len(commander))
    unit = np.flatnonzero((march_by_commander[state.unit_state.follows] != NO_INDEX) & (state.units.men > 0))
    march = march_by_commander[state.unit_state.follows[unit]]
    unit_region, march_region = state.units.region[unit], state.commanders.region[commander]
    for waypoint_index in range(max(map(len, waypoints), default=0)):
        rows = to_int_array(
            row
            for row, path in enumerate(paths)
            if path is not None and len(path) <= MAX_PATH_STEPS and waypoint_index < len(waypoints[row])
        )
        is_present = unit_region == march_region[march]
        mode = _choose_travel_modes(state, unit[is_present], march[is_present], len(commander))
        end = to_int_array(waypoints[row][waypoint_index] for row in rows)
        segments = _find_segments(state, march_region[rows], end, mode[rows], prefer_direct[rows])
        # Ships stay where the segment's last sea step ends.
        ship_region = march_region.copy()
        for row, segment in zip(rows.tolist(), segments, strict=True):
            paths[row] = None if segment is None else (paths[row] or []) + segment
            if segment and segment[0][1] and mode[row] != TravelMode.FREE:
                ship_region[row] = [region for region, by_sea in segment if by_sea][-1]
        march_region[rows] = end
        next_region = np.where(state.unit_state.is_naval[unit], ship_region[march], march_region[march])
        unit_region = np.where(is_present, next_region, unit_region)
    return paths


def _find_segments(
    state: CampaignTurnState, start: IntArray, end: IntArray, mode: IntArray, prefer_direct: BoolArray
) -> list[RoutePath | None]:
    """Return a path from each `start` to `end`: a single route if `prefer_direct` finds one, else the shortest."""
    network, points = state.context.network, np.append(state.context.routes.points, 0)
    land_route = np.where(prefer_direct & (mode != TravelMode.SAIL), network.find_routes(start, end, False), NO_INDEX)
    sea_route = np.where(prefer_direct & (mode != TravelMode.WALK), network.find_routes(start, end, True), NO_INDEX)
    by_sea = (sea_route != NO_INDEX) & ((land_route == NO_INDEX) | (points[sea_route] <= points[land_route]))
    segments: list[RoutePath | None] = [[step] for step in zip(end.tolist(), by_sea.tolist(), strict=True)]
    indirect_rows = np.flatnonzero((land_route == NO_INDEX) & (sea_route == NO_INDEX))
    shortest_paths = network.find_shortest_paths(start[indirect_rows], end[indirect_rows], mode[indirect_rows])
    for row, path in zip(indirect_rows.tolist(), shortest_paths, strict=True):
        segments[row] = path
    return segments


def plan_missing_paths(state: CampaignTurnState) -> CampaignTurnState:
    """Plan the marches that have a destination but no path, as a world file can give them."""
    commanders, region_indices = state.commanders, state.context.region_indices
    commander = np.flatnonzero((commanders.destination != "") & (commanders.path == ""))
    destination = to_int_array(region_indices.get(key, NO_INDEX) for key in commanders.destination[commander].tolist())
    is_unknown = destination == NO_INDEX
    state = state.add_commander_entries(ReportEntryKind.NO_ROUTE, commander[is_unknown])
    state = state.cancel_marches(commander[is_unknown])
    commander, destination = commander[~is_unknown], destination[~is_unknown]
    if not len(commander):
        return state
    return plan_paths(state, commander, destination[:, None].tolist(), np.zeros(len(commander), np.bool_))
