"""The march orders of computer-run realms: to attack, to relieve a friendly region, or to gather troops."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.intelligence import Sightings, find_visible_regions
from realmwar.campaign.movement.handovers import find_handover_sources
from realmwar.campaign.movement.itinerary import build_march_legs
from realmwar.campaign.movement.network import SearchNodes, TravelMode
from realmwar.campaign.orders.table import OrderRow
from realmwar.campaign.state import Commanders
from realmwar.campaign.turn_state import STRENGTH_SCALE, CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import compute_group_bounds, cumsum_by_group, find_first_matches, is_group_start, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, FloatArray, IntArray
from realmwar.diplomacy.relations import Relation


@dataclass(frozen=True)
class _KeyedSums:
    """A sparse mapping from integer keys to sums."""

    sorted_keys: IntArray
    sums: IntArray

    @classmethod
    def from_pairs(cls, keys: IntArray, values: IntArray) -> "_KeyedSums":
        sorted_keys, group = np.unique(keys, return_inverse=True)
        return cls(sorted_keys, sum_by_group(group, values, len(sorted_keys)))

    def get_sums(self, keys: IntArray) -> IntArray:
        """Return the sum for each of `keys`, or 0 for a missing one."""
        return np.append(self.sums, 0)[find_first_matches(self.sorted_keys, keys)]


def generate_army_orders(
    state: CampaignTurnState, sightings: Sightings, has_player_order: BoolArray
) -> Iterator[OrderRow]:
    """Yield a march order for each idle commander of a computer-run realm who has a destination with a score above 0.

    `has_player_order` marks the commanders whose ruler ordered a march this turn. They and their followers are skipped.
    """
    if not state.rules.movement.enabled:
        return
    commanders, units, is_naval = state.commanders, state.units, state.unit_state.is_naval
    commander, unit = _find_idle_commanders(state), _find_available_units(state)
    commander = commander[~has_player_order[commander]]
    unit = unit[~np.append(has_player_order, False)[state.unit_state.follows[unit]]]
    army_count = len(commander)

    # Each unit joins the army of the senior idle commander in its region. An army is an index into `commander`.
    unit_keys = state.encode_realm_region(units.realm[unit], units.region[unit])
    commander_keys = state.encode_realm_region(commanders.realm[commander], commanders.region[commander])
    army = find_first_matches(commander_keys, unit_keys)
    has_army = army != NO_INDEX
    strength = state.compute_strength(unit, units.men[unit], state.unit_state.strength[unit]) * ~is_naval[unit]
    unassigned_strength = _KeyedSums.from_pairs(unit_keys[~has_army], strength[~has_army])
    unit, army, strength = unit[has_army], army[has_army], strength[has_army]

    can_sail = _select_sailing_units(state, unit, army, army_count)
    land_strength = sum_by_group(army, strength, army_count)
    shipped_strength = sum_by_group(army, strength * can_sail, army_count)
    mode = np.select(
        [land_strength == 0, shipped_strength >= land_strength * state.rules.computer.shipping_share],
        [TravelMode.FREE, TravelMode.CONVOY],
        TravelMode.WALK,
    )
    nodes, uses_sea, target_node = _choose_destinations(
        state, sightings, unassigned_strength, commander, mode, land_strength, shipped_strength
    )

    is_sailing = np.append(uses_sea, False)[target_node]
    is_follower = np.where(is_sailing[army], can_sail, ~is_naval[unit]) & (land_strength > 0)[army]
    follower_order = np.argsort(army[is_follower], kind="stable")
    follower_keys = units.key[unit[is_follower][follower_order]].tolist()
    follower_bounds = compute_group_bounds(army[is_follower][follower_order], army_count).tolist()
    region_keys, parents = state.regions.key[nodes.region].tolist(), nodes.parent.tolist()
    for index in np.flatnonzero(target_node != NO_INDEX).tolist():
        reversed_path, node = [], int(target_node[index])
        while parents[node] != NO_INDEX:
            reversed_path.append(region_keys[node])
            node = parents[node]
        fields = {
            "commander": commanders.key[commander[index]],
            "destination": None,
            "path": reversed_path[::-1],
            "units": follower_keys[follower_bounds[index] : follower_bounds[index + 1]],
            "takes_over": None,
        }
        yield int(commanders.realm[commander[index]]), "march", fields


def _find_idle_commanders(state: CampaignTurnState) -> IntArray:
    """Return the computer's commanders who can take a march order, sorted by realm, region and seniority.

    On either side of a siege, all commanders stay if their realm has units there; otherwise the most senior does.
    """
    commanders = state.commanders
    is_idle = state.realms.computer[commanders.realm] & ~_is_busy(commanders)
    commander = np.flatnonzero(is_idle & (commanders.laid_up_turns == 0))
    location_keys = state.encode_realm_region(commanders.realm[commander], commanders.region[commander])
    order = np.lexsort((state.seniority_ranks[commander], location_keys))
    commander, location_keys = commander[order], location_keys[order]
    relation = state.get_relation_to_owner(commanders.realm[commander], commanders.region[commander])
    in_siege = (relation >= Relation.ALLIANCE) | (relation <= Relation.WAR)
    in_siege &= state.regions.siege_turns[commanders.region[commander]] > 0
    has_units = np.isin(location_keys, state.encode_realm_region(state.units.realm, state.units.region))
    return commander[~(in_siege & (has_units | is_group_start(location_keys)))]


def _is_busy(commanders: Commanders) -> BoolArray:
    """Return whether each commander has an unfinished march, or is part of a pending handover."""
    has_march: BoolArray = commanders.is_marching | (commanders.destination != "")
    return has_march | np.isin(np.arange(len(commanders)), find_handover_sources(commanders))


def _is_reserved(state: CampaignTurnState) -> BoolArray:
    """Return whether each unit follows a busy commander and is in his region or on his path."""
    commanders, legs, region_count = state.commanders, build_march_legs(state)[0], len(state.regions)
    busy_commanders, legs = np.flatnonzero(_is_busy(commanders)), legs.take_rows(legs.region != NO_INDEX)
    stop_keys = np.append(
        legs.commander * region_count + legs.region, busy_commanders * region_count + commanders.region[busy_commanders]
    )
    return np.isin(state.unit_state.follows * region_count + state.units.region, stop_keys)


def _find_available_units(state: CampaignTurnState) -> IntArray:
    """Return the computer's unreserved units, except a garrison: the smallest land unit in each of its regions."""
    units = state.units
    unit = np.flatnonzero(state.realms.computer[units.realm] & ~_is_reserved(state) & (units.men > 0))
    home_units = unit[(state.regions.owner[units.region[unit]] == units.realm[unit]) & ~state.unit_state.is_naval[unit]]
    home_units = home_units[np.lexsort((units.tag[home_units], units.men[home_units], units.region[home_units]))]
    return np.setdiff1d(unit, home_units[is_group_start(units.region[home_units])], assume_unique=True)


def _select_sailing_units(state: CampaignTurnState, unit: IntArray, army: IntArray, army_count: int) -> BoolArray:
    """Return a mask over `unit` of the ships of each `army`, and of as many of its land units as they can carry."""
    is_naval = state.unit_state.is_naval[unit]
    capacity = sum_by_group(army, state.scale_by_men("carries", unit) * is_naval, army_count)
    order = np.lexsort((state.units.tag[unit], army))
    berths = state.scale_by_men("berths", unit) * ~is_naval
    cumulative_berths = cumsum_by_group(army[order], berths[order])[np.argsort(order)]
    return is_naval | (cumulative_berths <= capacity[army])


def _sum_sighted_strength(state: CampaignTurnState, sightings: Sightings) -> _KeyedSums:
    """Sum the strength in `sightings` by theatre key: twice the viewer's location key, plus 1 at sea."""
    theatre_keys = state.encode_realm_region(sightings.viewer, sightings.theatre // 2) * 2 + sightings.theatre % 2
    return _KeyedSums.from_pairs(theatre_keys, sightings.strength)


def _choose_destinations(
    state: CampaignTurnState,
    sightings: Sightings,
    unassigned_strength: _KeyedSums,
    commander: IntArray,
    mode: IntArray,
    land_strength: IntArray,
    shipped_strength: IntArray,
) -> tuple[SearchNodes, BoolArray, IntArray]:
    """Return the nodes in reach, whether the path to each uses the sea, and each commander's chosen node or NO_INDEX.

    `mode`, `land_strength` and `shipped_strength` are aligned with `commander`.
    """
    context, rules = state.context, state.rules.computer
    realm, start_region = state.commanders.realm[commander], state.commanders.region[commander]
    relation = state.relations[sightings.viewer, sightings.realm]
    enemy_strength = _sum_sighted_strength(state, sightings.take_rows(relation <= Relation.WAR))
    allied_strength = _sum_sighted_strength(state, sightings.take_rows(relation >= Relation.ALLIANCE))

    def check_passage(nodes: SearchNodes) -> tuple[BoolArray, BoolArray]:
        is_start = nodes.parent == NO_INDEX
        land_keys = state.encode_realm_region(realm[nodes.search], nodes.region) * 2
        is_land_open = enemy_strength.get_sums(land_keys) == 0
        is_land_open &= state.get_relation_to_owner(realm[nodes.search], nodes.region) > Relation.WAR
        return is_start | is_land_open, is_start | (enemy_strength.get_sums(land_keys + 1) == 0)

    nodes = context.network.search_within_range(start_region, mode, rules.reach_points, check_passage)
    uses_sea = nodes.by_sea.copy()
    while not np.array_equal(uses_sea, propagated := uses_sea | np.append(uses_sea, False)[nodes.parent]):
        uses_sea = propagated
    strength = np.where(uses_sea, shipped_strength[nodes.search], land_strength[nodes.search])
    appeal = _compute_appeal(state, nodes.region, realm[nodes.search], strength, enemy_strength, unassigned_strength)
    tags = rng.derive_stream(state.commanders.tag[commander][nodes.search], context.region_tags[nodes.region])
    rolls = context.roll_uniform(tags, CampaignRollPurpose.TARGET)
    score = appeal * (0.5 + rolls) / (nodes.movement_points + rules.setting_out_points)
    score *= nodes.region != start_region[nodes.search]

    # An army stays to fight an enemy in its region if, with its allies there, it has at least `holding_odds`.
    start_keys = state.encode_realm_region(realm, start_region) * 2
    local_enemies, local_allies = enemy_strength.get_sums(start_keys), allied_strength.get_sums(start_keys)
    can_hold = (land_strength > 0) & (land_strength + local_allies >= local_enemies * rules.holding_odds)
    score *= ~((local_enemies > 0) & can_hold)[nodes.search]
    best_score = np.zeros(len(commander))
    np.maximum.at(best_score, nodes.search, score)
    return nodes, uses_sea, nodes.find_cheapest((score > 0) & (score == best_score[nodes.search]), len(commander))


def _compute_appeal(
    state: CampaignTurnState,
    region: IntArray,
    realm: IntArray,
    strength: IntArray,
    enemy_strength: _KeyedSums,
    unassigned_strength: _KeyedSums,
) -> FloatArray:
    """Return the value, in units of revenue, of moving an army of `realm` with `strength` to each `region`.

    The first purpose that applies counts: attack, relief, gathering unassigned units, or wandering.
    """
    rules = state.rules.computer
    location_keys, relation = state.encode_realm_region(realm, region), state.get_relation_to_owner(realm, region)
    region_value = state.context.base_revenue[region] + 1
    visible_keys = state.encode_realm_region(*find_visible_regions(state, np.unique(realm)))
    is_visible = find_first_matches(visible_keys, location_keys) != NO_INDEX
    assumed_threat = region_value * rules.unseen_garrison * STRENGTH_SCALE
    threat = np.where(is_visible, enemy_strength.get_sums(location_keys * 2), assumed_threat)
    is_claimable = (state.regions.owner[region] == NO_INDEX) & state.rules.sieges.claim_unowned
    is_friendly, reinforcements = relation >= Relation.ALLIANCE, unassigned_strength.get_sums(location_keys)
    return np.select(
        [
            ((relation <= Relation.WAR) | is_claimable) & (strength > threat * rules.attack_odds),
            is_friendly & (threat > 0) & (strength > threat * rules.relief_odds),
            (threat == 0) & (reinforcements > 0),
            is_friendly & (threat == 0) & (strength > 0),
        ],
        [
            region_value,
            region_value * rules.relief_appeal,
            rules.gathering_appeal * reinforcements / np.maximum(reinforcements + strength, 1),
            rules.wandering_appeal,
        ],
    )
