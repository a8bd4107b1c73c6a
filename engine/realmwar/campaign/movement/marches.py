"""Resolves all marches simultaneously, in time steps of a twelfth of a turn."""

from typing import Any

import numpy as np

from realmwar.campaign.commanders.side_command import propagate_combat_orders
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.movement.blocking import build_forces, find_opponents, is_blocked
from realmwar.campaign.movement.handovers import find_handover_recipients, find_handover_sources
from realmwar.campaign.movement.hazards import apply_route_hazards
from realmwar.campaign.movement.itinerary import build_march_legs, compute_travel_times
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.state import TICKS_PER_TWELFTH
from realmwar.campaign.turn_state import ArrivalMode, CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, to_object_array
from realmwar.diplomacy.forces import Forces

TICKS_PER_TURN = 12 * TICKS_PER_TWELFTH


def resolve_marches(state: CampaignTurnState) -> CampaignTurnState:
    """Move every marching commander who is not incapacitated, with his followers, for one turn."""
    is_marching, is_fit = state.commanders.is_marching, state.commanders.laid_up_turns == 0
    state = state.add_commander_entries(ReportEntryKind.LAID_UP, is_marching & ~is_fit)
    if not (is_marching & is_fit).any():
        return state
    simulation = _MarchSimulation(state, is_marching & is_fit)
    for tick in range(TICKS_PER_TWELFTH, TICKS_PER_TURN + 1, TICKS_PER_TWELFTH):
        simulation.advance_to(tick)
    return simulation.finish_turn()


class _MarchSimulation:
    """The mutable state of one turn's marches. Arrays and masks are indexed by commander unless stated otherwise."""

    def __init__(self, state: CampaignTurnState, has_march: BoolArray) -> None:
        commander_count = len(has_march)
        self.state = state
        self.has_march = has_march
        self.legs, bounds = build_march_legs(state)
        self.first_leg = bounds[:-1]
        self.current_leg = bounds[:-1].copy()
        self.end_leg = bounds[1:]
        """One past the last leg, or NO_INDEX if the march has been cancelled."""
        self.is_active = has_march & (self.current_leg < self.end_leg)
        """Whether he has legs left and has not been stopped this turn."""
        self.start_tick = -state.commanders.underway
        """When the current leg began (negative in an earlier turn), or when the next one can begin."""
        self.arrival_tick = np.zeros(commander_count, np.int64)
        self.is_en_route, self.came_by_sea, self.is_waiting = np.zeros((3, commander_count), np.bool_)
        self.is_recipient = has_march & (state.commanders.takes_over != "")
        self.handover_source = find_handover_sources(state.commanders)
        is_involved = has_march | np.isin(np.arange(commander_count), self.handover_source)
        self.followers = np.flatnonzero(np.append(is_involved, False)[state.unit_state.follows])
        """The indices of the units that follow a marching commander or a handover source."""
        self.follower_commander = state.unit_state.follows[self.followers]
        """The commander of each element of `followers`."""
        self.in_transit = np.zeros(len(state.units), np.bool_)
        """By unit: whether it is on a route, or aboard ships that only pass through a port."""
        self.land_ticks = np.zeros(len(state.units), np.int64)
        """By unit: the ticks that it has marched by land this turn."""

    def advance_to(self, tick: int) -> None:
        """Process all departures and arrivals up to `tick`. A fast force can complete several legs in one call."""
        while True:
            if (self.is_recipient | self.is_waiting).any():
                self._update_handovers(tick)
            is_ready = self.is_active & ~self.is_en_route & ~self.is_waiting & (self.start_tick < tick)
            if is_ready.any():
                self._start_legs(is_ready)
                self._resolve_head_on_meetings()
            is_arriving = self.is_en_route & (self.arrival_tick <= tick)
            if not is_arriving.any():
                return
            self._complete_legs(is_arriving)
            self._stop_at_opponents(self.is_active & ~self.is_en_route & ~self.is_waiting)

    def _update_handovers(self, tick: int) -> None:
        """Make each recipient wait where his source's march ends, and cancel his march if that is not on his path."""
        region, legs, source = self.state.commanders.region, self.legs, self.handover_source
        is_finished = self.current_leg >= self.end_leg
        destination = np.where(is_finished, region, legs.region[self.end_leg - 1])
        meeting_region = np.where(source == NO_INDEX, NO_INDEX, destination[source])
        is_at_meeting = (region == meeting_region) & ~self.is_en_route
        is_remaining_leg = np.arange(len(legs)) >= self.current_leg[legs.commander]
        is_meeting_leg = is_remaining_leg & (legs.region == meeting_region[legs.commander]) & (legs.region != NO_INDEX)
        will_reach_meeting = np.isin(np.arange(len(region)), legs.commander[is_meeting_leg])
        self._cancel_marches(self.is_recipient & ~is_at_meeting & ~will_reach_meeting, ReportEntryKind.NO_HANDOVER)
        self.is_waiting = self.is_recipient & is_at_meeting
        self.start_tick[self.is_waiting] = np.maximum(self.start_tick[self.is_waiting], tick - TICKS_PER_TWELFTH)
        if (has_met := self.is_waiting & is_finished[source]).any():
            self._transfer_followers(has_met)

    def _transfer_followers(self, has_met: BoolArray) -> None:
        """Give each recipient in `has_met` his source's followers. He continues from the later of their arrivals."""
        state, recipient, source = self.state, np.flatnonzero(has_met), self.handover_source[has_met]
        unit, old_commander = self._find_present_followers(np.isin(np.arange(len(has_met)), source))
        new_commander = find_handover_recipients(state, recipient, source)[old_commander]
        state = state.replace_fields(
            unit_state=state.unit_state.replace_rows(unit, follows=new_commander),
            commanders=state.commanders.replace_rows(recipient, takes_over=""),
        )
        men = sum_by_group(new_commander, state.units.men[unit], len(has_met))[recipient]
        self.state = state.add_commander_entries(ReportEntryKind.TOOK_OVER, recipient, figure=men)
        self.follower_commander = state.unit_state.follows[self.followers]
        self.is_recipient, self.is_waiting = self.is_recipient & ~has_met, self.is_waiting & ~has_met
        source_has_moved = self.start_tick[source] > 0
        self.came_by_sea[recipient] = np.where(source_has_moved, self.came_by_sea[source], self.came_by_sea[recipient])
        self.start_tick[recipient] = np.maximum(self.start_tick[recipient], self.start_tick[source])
        self._stop_at_opponents(has_met & self.is_active & (self.start_tick > 0))

    def _find_present_followers(self, commander_mask: BoolArray) -> tuple[IntArray, IntArray]:
        """Return the non-empty units that follow and are with a commander in `commander_mask`, and their commanders."""
        units, rows = self.state.units, commander_mask[self.follower_commander]
        unit, commander = self.followers[rows], self.follower_commander[rows]
        is_present = (units.region[unit] == self.state.commanders.region[commander]) & (units.men[unit] > 0)
        return unit[is_present], commander[is_present]

    def _find_travelling_followers(self, commander_mask: BoolArray) -> tuple[IntArray, IntArray]:
        """Return the result of `_find_present_followers` without the ships that stay behind on a land route."""
        unit, commander = self._find_present_followers(commander_mask)
        is_travelling = self.in_transit[unit]
        return unit[is_travelling], commander[is_travelling]

    def _start_legs(self, is_ready: BoolArray) -> None:
        """Start the next leg of each commander in `is_ready`, unless he lacks the route or ships, or is besieged."""
        state, by_sea, route = self.state, self.legs.by_sea[self.current_leg], self.legs.route[self.current_leg]
        unit, unit_commander = self._find_present_followers(is_ready)
        free_berths = sum_by_group(unit_commander, state.compute_net_berths(unit), len(is_ready))
        lacks_route = is_ready & (route == NO_INDEX)
        self._cancel_marches(lacks_route, ReportEntryKind.NO_ROUTE)
        self._cancel_marches(is_ready & ~lacks_route & by_sea & (free_berths < 0), ReportEntryKind.NO_SHIPS)
        self._suspend_marches(
            self._is_blocked_by_siege(is_ready & self.is_active & ~by_sea), ReportEntryKind.BESIEGED_IN
        )
        is_departing = is_ready & self.is_active
        self.in_transit[unit] = is_departing[unit_commander] & (
            by_sea[unit_commander] | ~state.unit_state.is_naval[unit]
        )
        commander = np.flatnonzero(is_departing)
        durations = compute_travel_times(state, commander, route[commander], unit, unit_commander)
        self.arrival_tick[commander] = self.start_tick[commander] + durations
        self.is_en_route[commander] = True

    def _is_blocked_by_siege(self, is_departing: BoolArray) -> BoolArray:
        state, commanders = self.state, self.state.commanders
        is_besieged = is_departing & (state.regions.siege_turns[commanders.region] > 0)
        is_besieged &= state.is_friendly(commanders.realm, commanders.region)
        if is_besieged.any():
            unit, unit_commander = self._find_present_followers(is_besieged)
            land_men = state.units.men[unit] * ~state.unit_state.is_naval[unit]
            men = sum_by_group(unit_commander, land_men, len(is_besieged))[is_besieged]
            region = commanders.region[is_besieged]
            # Besiegers that are in transit still block the exit until they reach their next region.
            forces = self._build_forces_in(region, True)
            is_besieged[is_besieged] = is_blocked(state, forces, region * 2, commanders.realm[is_besieged], men)
        return is_besieged

    def _build_forces_in(self, region: IntArray, unit_mask: BoolArray | bool) -> Forces:
        region_mask = np.zeros(len(self.state.regions), np.bool_)
        region_mask[region] = True
        return build_forces(self.state, region_mask[self.state.units.region] & unit_mask)[0]

    def _group_moving_forces(
        self, commander: IntArray, theatre: IntArray, unit: IntArray, unit_commander: IntArray
    ) -> tuple[Forces, IntArray]:
        """Group `commander` (sorted) by `theatre` and realm into forces of `unit`. Also return each one's force."""
        state, realm_count = self.state, len(self.state.realms)
        force_keys, force = np.unique(theatre * realm_count + state.commanders.realm[commander], return_inverse=True)
        unit_force = force[np.searchsorted(commander, unit_commander)]
        stances = np.zeros(len(force_keys), np.int64)
        np.bitwise_or.at(stances, unit_force, 1 << state.side_forming_input.units.stance[unit])
        men = sum_by_group(unit_force, state.units.men[unit], len(force_keys))
        return Forces(*np.divmod(force_keys, realm_count), men, stances), force

    def _resolve_head_on_meetings(self) -> None:
        """Cancel the march of each force that meets a larger opponent coming the other way. Ties are random."""
        state, commander = self.state, np.flatnonzero(self.is_en_route)
        context, all_commanders = state.context, np.arange(len(self.current_leg))
        route = self.legs.route[self.current_leg[commander]]
        # Each direction of a route serves as a theatre.
        directed_route = route * 2 + (context.routes.start[route] == state.commanders.region[commander])
        has_oncoming = np.isin(directed_route ^ 1, directed_route)
        if not has_oncoming.any():
            return
        commander, directed_route = commander[has_oncoming], directed_route[has_oncoming]
        unit, unit_commander = self._find_travelling_followers(np.isin(all_commanders, commander))
        forces, force = self._group_moving_forces(commander, directed_route, unit, unit_commander)
        routes = context.routes.take_rows(forces.theatre // 2)
        route_tags = context.region_tags[routes.start] + context.region_tags[routes.end]
        force_tags = rng.derive_stream(state.realms.tag[forces.realm], route_tags)
        size_order = np.lexsort((context.roll_uniform(force_tags, CampaignRollPurpose.HEAD_ON), -forces.men))
        route_order = size_order[np.argsort(forces.theatre[size_order], kind="stable")]
        opponent_rows = find_opponents(
            state, forces.take_rows(route_order), forces.replace_columns(theatre=forces.theatre ^ 1)
        )
        opponent, size_ranks = route_order[opponent_rows], np.argsort(size_order)
        is_smaller = ((opponent_rows != NO_INDEX) & (size_ranks[opponent] < size_ranks))[force]
        self._cancel_marches(
            np.isin(all_commanders, commander[is_smaller]),
            ReportEntryKind.TURNED_BACK,
            other=forces.realm[opponent[force[is_smaller]]],
        )

    def _complete_legs(self, is_arriving: BoolArray) -> None:
        """Move each commander in `is_arriving` and his followers to the end of the leg, and apply its hazards."""
        unit, unit_commander = self._find_travelling_followers(is_arriving)
        state, commander, legs = self.state, np.flatnonzero(is_arriving), self.legs.take_rows(self.current_leg)
        arrival = np.where(legs.by_sea[unit_commander], ArrivalMode.BY_SEA, ArrivalMode.BY_LAND)
        state = state.replace_fields(
            units=state.units.replace_rows(unit, region=legs.region[unit_commander]),
            unit_state=state.unit_state.replace_rows(unit, arrival=arrival),
            commanders=state.commanders.replace_rows(commander, region=legs.region[commander]),
        )
        state = propagate_combat_orders(state)
        leg_number = (self.current_leg - self.first_leg)[commander]
        self.state = apply_route_hazards(state, commander, legs.route[commander], leg_number, unit, unit_commander)
        self._add_land_ticks(unit, unit_commander, self.arrival_tick)
        self.came_by_sea[commander] = legs.by_sea[commander]
        self.start_tick[commander] = np.maximum(self.arrival_tick[commander], 0)
        self.is_en_route[commander] = False
        self.current_leg[commander] += 1
        self.is_active &= self.current_leg < self.end_leg
        continues_by_sea = self.is_active & legs.by_sea & self.legs.by_sea[self.current_leg]
        self.in_transit[unit] = continues_by_sea[unit_commander] & ~state.unit_state.is_naval[unit]

    def _add_land_ticks(self, unit: IntArray, unit_commander: IntArray, end_tick: IntArray | int) -> None:
        leg_ticks = end_tick - np.maximum(self.start_tick, 0)
        self.land_ticks[unit] += (leg_ticks * ~self.legs.by_sea[self.current_leg])[unit_commander]

    def _stop_at_opponents(self, is_between_legs: BoolArray) -> None:
        """Suspend the march of each commander in `is_between_legs` who has an opponent in his region.

        Fleets stop him if he arrives or departs by sea, and land forces unless he does both. This also applies to a
        commander without followers.
        """
        state, region = self.state, self.state.commanders.region
        if not is_between_legs.any():
            return
        local_forces = self._build_forces_in(region[is_between_legs], ~self.in_transit)
        came_by_sea, goes_by_sea = self.came_by_sea, self.legs.by_sea[self.current_leg]
        for at_sea, enters_theatre in ((False, ~(came_by_sea & goes_by_sea)), (True, came_by_sea | goes_by_sea)):
            is_exposed = enters_theatre & is_between_legs & self.is_active
            commander = np.flatnonzero(is_exposed)
            unit, unit_commander = self._find_present_followers(is_exposed)
            in_theatre = state.unit_state.is_naval[unit] == at_sea
            moving_forces, force = self._group_moving_forces(
                commander, region[commander] * 2 + at_sea, unit[in_theatre], unit_commander[in_theatre]
            )
            opponent = find_opponents(state, local_forces, moving_forces)[force]
            is_stopped = np.zeros_like(is_exposed)
            is_stopped[commander] = opponent != NO_INDEX
            opponent_realm = local_forces.realm[opponent[opponent != NO_INDEX]]
            self._suspend_marches(is_stopped, ReportEntryKind.STOPPED, other=opponent_realm)

    def _suspend_marches(self, commander_mask: BoolArray, kind: ReportEntryKind, **columns: Any) -> None:
        """Stop the commanders in `commander_mask` for this turn, and report it as `kind`. They keep their paths."""
        if commander_mask.any():
            self.state = self.state.add_commander_entries(kind, commander_mask, **columns)
            self.is_active, self.is_en_route = self.is_active & ~commander_mask, self.is_en_route & ~commander_mask
            self.in_transit[self.followers[commander_mask[self.follower_commander]]] = False

    def _cancel_marches(self, commander_mask: BoolArray, kind: ReportEntryKind, **columns: Any) -> None:
        self._suspend_marches(commander_mask, kind, **columns)
        self.end_leg = np.where(commander_mask, NO_INDEX, self.end_leg)
        self.is_recipient = self.is_recipient & ~commander_mask

    def finish_turn(self) -> CampaignTurnState:
        """Return the state with the remaining paths and report entries. A force en route stays in its last region."""
        state, commander = self.state, np.flatnonzero(self.has_march)
        leg_ranges = zip(
            self.current_leg[commander].tolist(), np.maximum(self.end_leg, 0)[commander].tolist(), strict=True
        )
        steps = self.legs.step_text.tolist()
        paths = to_object_array(" ".join(steps[start:stop]) for start, stop in leg_ranges)
        underway = np.where(self.is_en_route, TICKS_PER_TURN - self.start_tick, 0)[commander]
        state = state.replace_fields(commanders=state.commanders.replace_rows(commander, path=paths, underway=underway))
        state = state.clear_paths(commander[paths == ""]).cancel_marches(self.end_leg == NO_INDEX)

        has_arrived = (self.current_leg > self.first_leg) & (self.current_leg == self.end_leg)
        is_marching = self.is_active & ~self.is_waiting
        remaining_legs = (self.end_leg - self.current_leg)[is_marching]
        state = state.add_commander_entries(ReportEntryKind.ARRIVED, has_arrived)
        state = state.add_commander_entries(ReportEntryKind.AWAITS_FORCE, self.is_waiting)
        state = state.add_commander_entries(ReportEntryKind.MARCHED, is_marching, figure=remaining_legs)
        return self._apply_fatigue(self._report_missed_followers(state, has_arrived))

    def _report_missed_followers(self, state: CampaignTurnState, has_arrived: BoolArray) -> CampaignTurnState:
        """Report the land units that did not move this turn and are not with their commander in `has_arrived`."""
        unit, commander = self.followers, self.follower_commander
        is_missed = has_arrived[commander] & (state.units.region[unit] != state.commanders.region[commander])
        is_missed &= (state.unit_state.arrival[unit] == ArrivalMode.NONE) & ~state.unit_state.is_naval[unit]
        commander, unit_counts = np.unique(commander[is_missed], return_counts=True)
        return state.add_commander_entries(ReportEntryKind.LEFT_BEHIND, commander, figure=unit_counts)

    def _apply_fatigue(self, state: CampaignTurnState) -> CampaignTurnState:
        """Lower the morale of the units that marched by land for at least `hard_march_twelfths`."""
        rules = state.rules.movement
        self._add_land_ticks(*self._find_travelling_followers(self.is_en_route), TICKS_PER_TURN)
        is_fatigued = self.land_ticks[self.followers] >= rules.hard_march_twelfths * TICKS_PER_TWELFTH
        is_fatigued &= state.units.men[self.followers] > 0
        state = state.reduce_morale(self.followers[is_fatigued], rules.hard_march_morale, rules.weary_morale)
        return state.add_commander_entries(ReportEntryKind.HARD_MARCH, np.unique(self.follower_commander[is_fatigued]))
