"""Parses commanders' paths into legs, and computes their travel times."""

from dataclasses import dataclass

import numpy as np

from realmwar.campaign.movement.handovers import find_handover_sources, get_march_destinations, simulate_handovers
from realmwar.campaign.state import AVERAGE_RATING, SEA_STEP_PREFIX, TICKS_PER_TWELFTH
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import cumsum_by_group, sum_by_group
from realmwar.core.table import (
    NO_INDEX,
    BoolArray,
    IntArray,
    ObjectArray,
    Table,
    to_bool_array,
    to_int_array,
    to_object_array,
)


@dataclass(frozen=True)
class MarchLegs(Table):
    """The steps of all commanders' paths, concatenated, and a final sentinel row without a commander or region."""

    commander: IntArray
    step_text: ObjectArray
    """The step as it is written in `Commanders.path`."""
    start: IntArray
    region: IntArray
    """The region where the leg ends; NO_INDEX if it has been deleted."""
    by_sea: BoolArray
    route: IntArray
    """NO_INDEX if no such route exists."""


def build_march_legs(state: CampaignTurnState) -> tuple[MarchLegs, IntArray]:
    """Return the legs and their bounds: commander `i` has the rows from `bounds[i]` up to `bounds[i + 1]`."""
    network, region_indices = state.context.network, state.context.region_indices
    paths = [path.split() for path in state.commanders.path.tolist()]
    steps = [step for path in paths for step in path] + [""]
    bounds = np.cumsum([0, *map(len, paths)])
    region = to_int_array(region_indices.get(step.removeprefix(SEA_STEP_PREFIX), NO_INDEX) for step in steps)
    start, has_path = np.roll(region, 1), np.diff(bounds) > 0
    start[bounds[:-1][has_path]] = state.commanders.region[has_path]
    has_sea_prefix = to_bool_array(step.startswith(SEA_STEP_PREFIX) for step in steps)
    by_sea = has_sea_prefix | (network.find_routes(start, region, False) == NO_INDEX)
    commander = np.append(np.repeat(np.arange(len(paths)), np.diff(bounds)), NO_INDEX)
    route = network.find_routes(start, region, by_sea)
    return MarchLegs(commander, to_object_array(steps), start, region, by_sea, route), bounds


def compute_travel_times(
    state: CampaignTurnState, commander: IntArray, route: IntArray, unit: IntArray, unit_commander: IntArray
) -> IntArray:
    """Return the ticks that each `commander` needs for `route`, given that each `unit` is with `unit_commander`.

    His slowest land unit sets the speed by land, and his slowest ship by sea. With none it is `courier_mobility`.
    """
    rules, routes = state.rules.movement, state.context.routes
    min_mobility = np.full((len(state.commanders), 2), np.inf)
    np.minimum.at(min_mobility, (unit_commander, state.unit_state.is_naval[unit] * 1), state.unit_state.mobility[unit])
    mobility = min_mobility[commander, routes.by_sea[route] * 1]
    speed = np.where(np.isinf(mobility), rules.courier_mobility, mobility)
    speed *= 1 + (state.get_effective_rating("activity", commander) - AVERAGE_RATING) * rules.activity_effect
    ticks: IntArray = np.maximum(np.rint(routes.points[route] * TICKS_PER_TWELFTH / speed), 1).astype(np.int64)
    return ticks


def compute_march_schedule(state: CampaignTurnState) -> tuple[MarchLegs, IntArray, IntArray]:
    """Return the result of `build_march_legs`, and the tick at which each leg but the sentinel would end.

    The times assume that all followers are present and that no march is interrupted.
    """
    all_legs, bounds = build_march_legs(state)
    commanders, legs = state.commanders, all_legs.take_rows(slice(-1))
    commander, source = legs.commander, find_handover_sources(commanders)
    durations, wait_ticks = _compute_leg_durations(state, legs), np.zeros(len(legs), np.int64)
    if len(recipient := np.flatnonzero(source != NO_INDEX)):
        meeting_region = np.full(len(commanders), NO_INDEX)
        meeting_region[recipient] = get_march_destinations(state, source[recipient])
        has_reached_meeting = cumsum_by_group(commander, (legs.start == meeting_region[commander]) * 1) > 0
        is_after_handover = has_reached_meeting & (source[commander] != NO_INDEX)
        ready_tick = sum_by_group(commander, durations * ~is_after_handover, len(commanders)) - commanders.underway
        wait_ticks = np.maximum(np.maximum(ready_tick[source], 0) - ready_tick, 0)[commander] * is_after_handover
        handover_state = simulate_handovers(state, recipient, source[recipient])
        durations = np.where(is_after_handover, _compute_leg_durations(handover_state, legs), durations)
    end_ticks = cumsum_by_group(commander, durations) - commanders.underway[commander] + wait_ticks
    return all_legs, bounds, np.maximum(end_ticks, 0)


def _compute_leg_durations(state: CampaignTurnState, legs: MarchLegs) -> IntArray:
    """Return the ticks for each of `legs` with all of its commander's followers, or 0 if it has no route."""
    unit, has_route = np.flatnonzero(state.unit_state.follows != NO_INDEX), legs.route != NO_INDEX
    durations = np.zeros(len(legs), np.int64)
    durations[has_route] = compute_travel_times(
        state, legs.commander[has_route], legs.route[has_route], unit, state.unit_state.follows[unit]
    )
    return durations
