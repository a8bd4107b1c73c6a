"""The orders of computer-run realms for recruits, commanders and spies."""

from collections.abc import Iterator

import numpy as np

from realmwar.campaign.commanders.appointments import count_vacancies
from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.economy.budget import allocate_budget
from realmwar.campaign.economy.recruiting import compute_available_recruits
from realmwar.campaign.economy.revenue import compute_realm_revenue, compute_upkeep
from realmwar.campaign.economy.unit_creation import hash_levies
from realmwar.campaign.orders.table import OrderRow
from realmwar.campaign.state import Levies
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import is_group_start, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, to_object_array
from realmwar.diplomacy.relations import Relation


def _find_computer_regions(state: CampaignTurnState) -> tuple[IntArray, IntArray]:
    """Return the owner and the index of each region that a computer-run realm owns."""
    region = np.flatnonzero(np.append(state.realms.computer, False)[state.regions.owner])
    return state.regions.owner[region], region


def generate_levy_orders(state: CampaignTurnState) -> Iterator[OrderRow]:
    """Yield recruit orders within budget: for regions with a commander or no garrison, and others at `levy_chance`."""
    if not state.rules.economy.enabled:
        return
    context, units, rules = state.context, state.units, state.rules.computer
    realm, region = _find_computer_regions(state)
    has_commander = state.find_senior_commander(realm, region) != NO_INDEX
    has_garrison = np.isin(
        state.encode_realm_region(realm, region),
        state.encode_realm_region(units.realm, units.region)[~state.unit_state.is_naval],
    )
    rolls = context.roll_uniform(context.region_tags[region], CampaignRollPurpose.LEVY)
    should_recruit = has_commander | ~has_garrison | (rolls < rules.levy_chance)
    realm, region, has_commander = realm[should_recruit], region[should_recruit], has_commander[should_recruit]
    troop_type, available_men = _choose_troop_types(state, realm, region, has_commander)
    type_names = to_object_array(context.combat.troop_types)[troop_type]
    # An existing levy is not replaced, because the ruler may have ordered it.
    levy_tags = hash_levies(state, Levies(realm, region, type_names, available_men))
    available_men *= ~np.isin(levy_tags, hash_levies(state, state.levies))

    treasury, price = state.realms.treasury, context.get_troop_type_values("cost")[troop_type]
    surplus = compute_realm_revenue(state) * rules.army_share + treasury // rules.savings_turns - compute_upkeep(state)
    budget = np.clip(surplus / max(state.rules.economy.upkeep_share, 1e-9), 0, treasury).astype(np.int64)
    full_cost = np.ceil(available_men * price).astype(np.int64)
    money = allocate_budget(state, realm, full_cost, context.region_tags[region], budget)
    men = np.minimum(available_men, money // price).astype(np.int64)
    for row in np.flatnonzero((men > 0) & (men >= available_men * rules.smallest_levy)).tolist():
        fields = {"region": state.regions.key[region[row]], "type": type_names[row], "men": int(men[row])}
        yield int(realm[row]), "recruit", fields


def _choose_troop_types(
    state: CampaignTurnState, realm: IntArray, region: IntArray, has_commander: BoolArray
) -> tuple[IntArray, IntArray]:
    """Draw a troop type for each `region`, weighted by available recruits. Return it and its available men.

    Naval types are drawn only where `has_commander`, and while under `fleet_share` of the realm's men are naval.
    """
    units, context = state.units, state.context
    naval_men = sum_by_group(units.realm, units.men * state.unit_state.is_naval, len(state.realms))
    total_men = sum_by_group(units.realm, units.men, len(state.realms))
    needs_ships = has_commander & (naval_men < total_men * state.rules.computer.fleet_share)[realm]
    available_men = compute_available_recruits(state, realm, region) * (needs_ships[:, None] | ~context.is_naval_type)
    cumulative_men = np.cumsum(available_men, axis=1)
    threshold = context.roll_uniform(context.region_tags[region], CampaignRollPurpose.MUSTER) * cumulative_men[:, -1]
    troop_type = (cumulative_men > threshold[:, None]).argmax(axis=1)
    return troop_type, available_men[np.arange(len(troop_type)), troop_type]


def generate_appointment_orders(state: CampaignTurnState) -> Iterator[OrderRow]:
    """Yield one appoint order for each computer-run realm with a vacancy, in a random unbesieged region of its own."""
    if not (state.rules.commanders.enabled or state.rules.movement.enabled):
        return
    realm, region = _find_computer_regions(state)
    is_eligible = (count_vacancies(state)[realm] > 0) & (state.regions.siege_turns[region] == 0)
    realm, region = realm[is_eligible], region[is_eligible]
    rolls = state.context.roll_uniform(state.context.region_tags[region], CampaignRollPurpose.ORDER)
    order = np.lexsort((rolls, realm))
    for row in order[is_group_start(realm[order])].tolist():
        yield int(realm[row]), "appoint", {"region": state.regions.key[region[row]], "name": ""}


def generate_spy_orders(state: CampaignTurnState) -> Iterator[OrderRow]:
    """Yield orders to bribe the garrisons that commanders besiege, and to disband networks outside enemy regions."""
    if not state.rules.intelligence.enabled:
        return
    commanders, spies, region_keys = state.commanders, state.spies, state.regions.key
    required_funds = state.rules.intelligence.network_cost * state.rules.computer.spy_reserve
    can_afford = (state.realms.treasury >= required_funds) & state.realms.computer
    in_enemy_region = state.get_relation_to_owner(commanders.realm, commanders.region) <= Relation.WAR
    is_bribing = in_enemy_region & can_afford[commanders.realm] & (state.regions.siege_turns[commanders.region] > 0)
    for realm, region in zip(
        commanders.realm[is_bribing].tolist(), commanders.region[is_bribing].tolist(), strict=True
    ):
        yield realm, "spy", {"region": region_keys[region], "task": "bribe"}
    spy_relation = state.get_relation_to_owner(spies.realm, spies.region)
    is_obsolete = state.realms.computer[spies.realm] & (spy_relation > Relation.WAR)
    for realm, region in zip(spies.realm[is_obsolete].tolist(), spies.region[is_obsolete].tolist(), strict=True):
        yield realm, "spy", {"region": region_keys[region], "task": "disband"}
