"""Applies a turn's new orders to the campaign state, with one handler for each kind of order."""

from collections.abc import Callable, Mapping

import numpy as np

from realmwar.campaign.commanders.appointments import appoint_commanders, change_seniority, count_vacancies
from realmwar.campaign.economy.budget import allocate_budget, allocate_shared_capacity, compute_affordable_amounts
from realmwar.campaign.economy.recruiting import drop_invalid_levies
from realmwar.campaign.economy.unit_creation import hash_levies
from realmwar.campaign.movement.pathfinding import plan_paths
from realmwar.campaign.orders.schemas import ORDER_SCHEMAS_BY_KIND
from realmwar.campaign.orders.table import CampaignOrderTable
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.state import MAX_LEVIES, MAX_SPIES, Commanders, Fallback, Levies, Spies, SpyTask
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import find_first_matches
from realmwar.core.table import NO_INDEX, IntArray, ObjectArray, to_bool_array, to_int_array, to_object_array
from realmwar.state.units import Units


def apply_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    """Apply `orders`, kind by kind. One that cannot be applied is dropped, with a report entry that gives the cause."""
    for kind, schema in ORDER_SCHEMAS_BY_KIND.items():
        orders_of_kind = orders.take_rows(orders.kind == kind)
        if not len(orders_of_kind):
            continue
        if any(getattr(state.rules, system).enabled for system in schema.enabling_systems):
            state = _HANDLERS_BY_KIND[kind](state, orders_of_kind)
        else:
            state = state.add_entries(
                ReportEntryKind.SYSTEM_OFF, orders_of_kind.realm, subject=kind, name=schema.enabling_systems[0]
            )
    return state


def _find_indices(keys: ObjectArray, indices_by_key: Mapping[str, int]) -> IntArray:
    return to_int_array(indices_by_key.get(key, NO_INDEX) for key in keys.tolist())


def _find_owned_rows(table: Commanders | Units, keys: ObjectArray, realm: IntArray) -> IntArray:
    """Return the row of each of `keys` in `table`. A row that is not of `realm` gives NO_INDEX, like a missing one."""
    rows = _find_indices(keys, {key: row for row, key in enumerate(table.key.tolist())})
    return np.where(np.append(table.realm, NO_INDEX)[rows] == realm, rows, NO_INDEX)


def _reject_unknown_subjects(
    state: CampaignTurnState, orders: CampaignOrderTable, indices: IntArray, kind: ReportEntryKind, field_name: str
) -> tuple[CampaignTurnState, CampaignOrderTable, IntArray]:
    """Report as `kind` the `orders` for which `indices` is NO_INDEX. Also return the other orders and their indices."""
    is_known = indices != NO_INDEX
    rejected = orders.take_rows(~is_known)
    state = state.add_entries(kind, rejected.realm, subject=rejected.get_field_values(field_name))
    return state, orders.take_rows(is_known), indices[is_known]


def _resolve_commanders(
    state: CampaignTurnState, orders: CampaignOrderTable
) -> tuple[CampaignTurnState, CampaignOrderTable, IntArray]:
    commander = _find_owned_rows(state.commanders, orders.get_field_values("commander"), orders.realm)
    return _reject_unknown_subjects(state, orders, commander, ReportEntryKind.NO_SUCH_COMMANDER, "commander")


def _resolve_regions(
    state: CampaignTurnState, orders: CampaignOrderTable
) -> tuple[CampaignTurnState, CampaignOrderTable, IntArray]:
    region = _find_indices(orders.get_field_values("region"), state.context.region_indices)
    return _reject_unknown_subjects(state, orders, region, ReportEntryKind.NO_SUCH_REGION, "region")


def _apply_computer_control_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    is_computer = to_bool_array(orders.get_field_values("computer"))
    return state.replace_fields(realms=state.realms.replace_rows(orders.realm, computer=is_computer))


def _apply_dismiss_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    state, orders, commander = _resolve_commanders(state, orders)
    term_turns = state.commanders.term_turns[commander]
    in_term = term_turns > 0
    state = state.add_commander_entries(ReportEntryKind.TERM_UNSERVED, commander[in_term], figure=term_turns[in_term])
    state = state.add_commander_entries(ReportEntryKind.DISMISSED, commander[~in_term])
    return state.remove_commanders(commander[~in_term])


def _apply_appoint_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    state, orders, region = _resolve_regions(state, orders)
    units, realm = state.units, orders.realm
    has_troops = np.isin(
        state.encode_realm_region(realm, region), state.encode_realm_region(units.realm, units.region)[units.men > 0]
    )
    is_present = has_troops | (state.regions.owner[region] == realm)
    state = state.add_entries(ReportEntryKind.NOT_HELD, realm[~is_present], region=region[~is_present])
    tags = state.hash_realm_region(realm, region)
    is_granted = allocate_budget(state, realm, is_present * 1, tags, count_vacancies(state)) > 0
    lacks_vacancy = is_present & ~is_granted
    state = state.add_entries(ReportEntryKind.NO_VACANCY, realm[lacks_vacancy], region=region[lacks_vacancy])
    return appoint_commanders(state, realm[is_granted], region[is_granted], orders.get_field_values("name")[is_granted])


def _apply_rank_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    state, orders, commander = _resolve_commanders(state, orders)
    return change_seniority(state, commander, to_int_array(orders.get_field_values("seniority")))


def _apply_disband_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    unit = _find_owned_rows(state.units, orders.get_field_values("unit"), orders.realm)
    state, _, unit = _reject_unknown_subjects(state, orders, unit, ReportEntryKind.NO_SUCH_UNIT, "unit")
    return state.apply_losses(ReportEntryKind.DISBANDED, unit, state.units.men[unit])


def _apply_combat_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    state, orders, commander = _resolve_commanders(state, orders)
    risk = to_int_array(orders.get_field_values("risk"))
    fallback = to_int_array(map(Fallback.from_label, orders.get_field_values("fallback")))
    return state.replace_fields(commanders=state.commanders.replace_rows(commander, risk=risk, fallback=fallback))


def _apply_march_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    state, orders, commander = _resolve_commanders(state, orders)
    region_indices = state.context.region_indices
    waypoint_keys = to_object_array(
        fields["path"] + ([fields["destination"]] if fields["destination"] else [])
        for fields in orders.details.tolist()
    )
    unknown_keys = to_object_array(
        next((key for key in keys if key not in region_indices), "") for keys in waypoint_keys
    )
    is_valid = unknown_keys == ""
    state = state.add_entries(ReportEntryKind.NO_SUCH_REGION, orders.realm[~is_valid], subject=unknown_keys[~is_valid])
    orders, commander = orders.take_rows(is_valid), commander[is_valid]
    waypoints = [[region_indices[key] for key in keys] for keys in waypoint_keys[is_valid]]

    previous_state = state
    state = _assign_followers(state, commander, orders)
    source_keys = [key or "" for key in orders.get_field_values("takes_over")]
    state = state.replace_fields(commanders=state.commanders.replace_rows(commander, takes_over=source_keys))
    prefer_direct = to_bool_array(bool(fields["path"]) for fields in orders.details.tolist())
    state = plan_paths(state, commander, waypoints, prefer_direct)
    return _reset_changed_progress(previous_state, state)


def _assign_followers(state: CampaignTurnState, commander: IntArray, orders: CampaignOrderTable) -> CampaignTurnState:
    """Replace each `commander`'s followers with the `units` of his march order. The senior wins a contested unit.

    If `units` is None he keeps his followers or, if he has none, takes his realm's unassigned units in his region.
    """
    units, commanders, follows = state.units, state.commanders, state.unit_state.follows.copy()
    key_lists = orders.get_field_values("units")
    has_list = to_bool_array(keys is not None for keys in key_lists)
    follows[np.isin(follows, commander[has_list])] = NO_INDEX
    # Claims are sorted by ascending seniority, and the last one for each unit is applied.
    order_rows = np.flatnonzero(has_list)[np.argsort(-state.seniority_ranks[commander[has_list]])]
    unit_keys = to_object_array(key for keys in key_lists[order_rows] for key in keys)
    claimant = np.repeat(commander[order_rows], to_int_array(map(len, key_lists[order_rows])))
    unit = _find_owned_rows(units, unit_keys, commanders.realm[claimant])
    is_unknown = unit == NO_INDEX
    state = state.add_entries(
        ReportEntryKind.NO_SUCH_UNIT, commanders.realm[claimant[is_unknown]], subject=unit_keys[is_unknown]
    )
    last_claims = len(unit) - 1 - np.unique(unit[::-1], return_index=True)[1]
    last_claims = last_claims[~is_unknown[last_claims]]
    follows[unit[last_claims]] = claimant[last_claims]

    lone_commanders = commander[~has_list & ~np.isin(commander, state.unit_state.follows)]
    location_keys = state.encode_realm_region(commanders.realm[lone_commanders], commanders.region[lone_commanders])
    location_order = np.lexsort((state.seniority_ranks[lone_commanders], location_keys))
    matches = find_first_matches(location_keys[location_order], state.encode_realm_region(units.realm, units.region))
    default_commander = np.append(lone_commanders[location_order], NO_INDEX)[matches]
    follows = np.where(follows == NO_INDEX, default_commander, follows)
    return state.replace_fields(unit_state=state.unit_state.replace_columns(follows=follows))


def _reset_changed_progress(previous_state: CampaignTurnState, state: CampaignTurnState) -> CampaignTurnState:
    """Reset `underway` for each commander whose next step or followers changed, so that new followers gain no time."""
    old_follows, new_follows = previous_state.unit_state.follows, state.unit_state.follows
    is_reassigned = old_follows != new_follows
    is_unchanged = ~np.isin(np.arange(len(state.commanders)), [old_follows[is_reassigned], new_follows[is_reassigned]])
    paths = zip(previous_state.commanders.path.tolist(), state.commanders.path.tolist(), strict=True)
    is_unchanged &= to_bool_array(
        old_path.partition(" ")[0] == new_path.partition(" ")[0] for old_path, new_path in paths
    )
    return state.replace_fields(
        commanders=state.commanders.replace_columns(underway=state.commanders.underway * is_unchanged)
    )


def _apply_recruit_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    state, orders, region = _resolve_regions(state, orders)
    men = to_int_array(orders.get_field_values("men"))
    new_levies = Levies(orders.realm, region, orders.get_field_values("type"), men)
    retained_levies = state.levies.take_rows(~np.isin(hash_levies(state, state.levies), hash_levies(state, new_levies)))
    state = drop_invalid_levies(state.replace_fields(levies=new_levies.take_rows(men > 0)))
    new_levies, capacity = state.levies, MAX_LEVIES - len(retained_levies)
    tags = hash_levies(state, new_levies)
    has_capacity = allocate_shared_capacity(state, np.ones_like(new_levies.men), tags, capacity) > 0
    rejected = new_levies.take_rows(~has_capacity)
    state = state.add_entries(ReportEntryKind.WORLD_FULL, rejected.realm, region=rejected.region, name="levies")
    return state.replace_fields(levies=Levies.concatenate_rows([retained_levies, new_levies.take_rows(has_capacity)]))


def _apply_spy_orders(state: CampaignTurnState, orders: CampaignOrderTable) -> CampaignTurnState:
    state, orders, region = _resolve_regions(state, orders)
    rules, realm, task_labels = state.rules.intelligence, orders.realm, orders.get_field_values("task")
    tags, existing_rows = state.hash_realm_region(realm, region), state.find_rows(state.spies, realm, region)
    has_task = task_labels != "disband"
    is_new = has_task & (existing_rows == NO_INDEX)
    retained_spies = state.spies.take_rows(np.setdiff1d(np.arange(len(state.spies)), existing_rows))
    network_counts = np.bincount(
        np.append(retained_spies.realm, realm[has_task & ~is_new]), minlength=len(state.realms)
    )

    # A new network must pass the realm's limit, then the world's limit, then the treasury.
    realm_capacity, world_capacity = rules.networks_per_realm - network_counts, MAX_SPIES - int(network_counts.sum())
    fits_realm = allocate_budget(state, realm, is_new * 1, tags, realm_capacity) != 0
    is_candidate = is_new & fits_realm
    over_realm_limit = is_new & ~fits_realm
    over_world_limit = is_candidate > allocate_shared_capacity(state, is_candidate * 1, tags, world_capacity)
    price = (is_candidate & ~over_world_limit) * rules.network_cost
    lacks_money = compute_affordable_amounts(state, realm, price, tags) < price
    state = state.add_entries(ReportEntryKind.TOO_MANY_SPIES, realm[over_realm_limit], region=region[over_realm_limit])
    state = state.add_entries(
        ReportEntryKind.WORLD_FULL, realm[over_world_limit], region=region[over_world_limit], name="spy networks"
    )
    state = state.add_entries(
        ReportEntryKind.NO_MONEY, realm[lacks_money], region=region[lacks_money], figure=price[lacks_money]
    )

    is_accepted = has_task & ~over_realm_limit & ~over_world_limit & ~lacks_money
    is_created = is_accepted & is_new
    state = state.adjust_treasuries(
        ReportEntryKind.SPIES_PLACED, realm[is_created], -price[is_created], region=region[is_created]
    )
    tasks = to_int_array(map(SpyTask.from_label, task_labels[is_accepted]))
    accepted_spies = Spies(realm[is_accepted], region[is_accepted], tasks)
    return state.replace_fields(spies=Spies.concatenate_rows([retained_spies, accepted_spies]))


_HANDLERS_BY_KIND: dict[str, Callable[[CampaignTurnState, CampaignOrderTable], CampaignTurnState]] = {
    "stand_in": _apply_computer_control_orders,
    "dismiss": _apply_dismiss_orders,
    "appoint": _apply_appoint_orders,
    "rank": _apply_rank_orders,
    "disband": _apply_disband_orders,
    "combat": _apply_combat_orders,
    "march": _apply_march_orders,
    "recruit": _apply_recruit_orders,
    "spy": _apply_spy_orders,
}
