"""Handovers: a recipient commander takes over a source commander's followers where the source's march ends."""

import numpy as np

from realmwar.campaign.state import Commanders, parse_last_step
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.table import NO_INDEX, IntArray, to_bool_array, to_int_array


def find_handover_sources(commanders: Commanders) -> IntArray:
    """Return the commander that each one's `takes_over` names.

    It is NO_INDEX if that commander does not exist, is of another realm, or is a recipient himself.
    """
    source, is_recipient = np.full(len(commanders), NO_INDEX), commanders.takes_over != ""
    if is_recipient.any():
        candidates = np.flatnonzero(~is_recipient)
        indices_by_key = dict(zip(commanders.key[candidates].tolist(), candidates.tolist(), strict=True))
        source_keys = commanders.takes_over[is_recipient].tolist()
        source[is_recipient] = [indices_by_key.get(key, NO_INDEX) for key in source_keys]
    return np.where(commanders.realm[source] == commanders.realm, source, NO_INDEX)


def get_march_destinations(state: CampaignTurnState, commander: IntArray) -> IntArray:
    """Return the last region on each `commander`'s path, or his current region if there is none."""
    commanders, region_indices = state.commanders.take_rows(commander), state.context.region_indices
    return to_int_array(
        region_indices.get(parse_last_step(path)[0], current_region)
        for path, current_region in zip(commanders.path.tolist(), commanders.region.tolist(), strict=True)
    )


def find_handover_recipients(state: CampaignTurnState, recipient: IntArray, source: IntArray) -> IntArray:
    """Given pairs of `recipient` and `source`, return each commander's most senior recipient, or NO_INDEX.

    The result has one extra element, so that it can be indexed with NO_INDEX.
    """
    order = np.argsort(state.seniority_ranks[recipient])
    unique_sources, first_rows = np.unique(source[order], return_index=True)
    recipient_by_source = np.full(len(state.commanders) + 1, NO_INDEX)
    recipient_by_source[unique_sources] = recipient[order][first_rows]
    return recipient_by_source


def simulate_handovers(state: CampaignTurnState, recipient: IntArray, source: IntArray) -> CampaignTurnState:
    """Return a state for planning, in which each `source`'s followers are at his destination and follow `recipient`."""
    units, commander = state.units, state.unit_state.follows
    recipient_by_source = find_handover_recipients(state, recipient, source)
    destination = np.full(len(state.commanders) + 1, NO_INDEX)
    destination[source] = get_march_destinations(state, source)
    paths = state.commanders.path[source].tolist()
    sailing_sources = source[to_bool_array(parse_last_step(path)[1] for path in paths)]
    marching_sources = source[to_bool_array(map(bool, paths))]
    # Ships reach the destination only if the last step is by sea.
    will_arrive = np.where(
        state.unit_state.is_naval, np.isin(commander, sailing_sources), np.isin(commander, marching_sources)
    )
    is_at_destination = units.region == destination[commander]
    unit = np.flatnonzero((recipient_by_source[commander] != NO_INDEX) & (will_arrive | is_at_destination))
    return state.replace_fields(
        units=units.replace_rows(unit, region=destination[commander[unit]]),
        unit_state=state.unit_state.replace_rows(unit, follows=recipient_by_source[commander[unit]]),
    )
