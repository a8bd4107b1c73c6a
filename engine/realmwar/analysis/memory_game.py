"""A game in memory: a world that takes orders and advances turn by turn as a stored game does.

Everything that a stored game keeps in rows besides the world is in `World.pending`, whose turn numbers are relative:
the open turn is always `FIRST_TURN`.
"""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from realmwar.campaign.ai.diplomacy import PeaceOffers
from realmwar.campaign.orders.validation import validate_and_apply_sheet
from realmwar.campaign.phases import run_order_phase
from realmwar.core.errors import ConflictError, NotFoundError, format_unknown_name, format_value
from realmwar.core.table import NO_INDEX, IntArray, ObjectArray, Table, to_bool_array, to_int_array, to_object_array
from realmwar.diplomacy.relations import Relation
from realmwar.formats.order_sheets import OrderReceiver, OrderSheetFile
from realmwar.formats.world_files.pending import make_empty_pending
from realmwar.state.geography import UNSET
from realmwar.state.units import Stance
from realmwar.turns.fog import build_fogged_world
from realmwar.turns.negotiation import Negotiation, TreatyChange, TreatyRecord
from realmwar.turns.pending import (
    ACCEPTED,
    OFFERED,
    PendingCampaignOrders,
    PendingState,
    PendingTreaties,
    PendingUnitOrders,
)
from realmwar.turns.resolution import TurnResolution
from realmwar.turns.world import FIRST_TURN, World, apply_turn_orders, get_first_turn_orders

TableT = TypeVar("TableT", bound=Table)


class RealmReference(NamedTuple):
    row: int
    display_name: str

    def __str__(self) -> str:
        return self.display_name


class MemoryGame(OrderReceiver[RealmReference]):
    """Collects orders for the open turn of `world`, which it does not modify. `build_world` returns the result."""

    def __init__(self, world: World, secret: bytes) -> None:
        self._world, self._secret = world, secret
        self._pending = world.pending or make_empty_pending()
        self._realm_indices = _index_keys(world.realms.key)
        self._treaty_ids = itertools.count()
        self._treaties: dict[int | None, TreatyRecord] = {}
        """By id, oldest first. It replaces `_pending.treaties`."""
        for treaty in _read_treaties(self._pending.treaties):
            self._store_change(TreatyChange(treaty))

    def build_world(self) -> World:
        """Return the world with every order so far in its `pending`."""
        treaties = _build_treaty_table(list(self._treaties.values()))
        return replace(self._world, pending=replace(self._pending, treaties=treaties))

    @property
    def open_turn(self) -> int:
        return self._pending.next_turn

    def get_realm(self, key: str) -> RealmReference:
        if (row := self._realm_indices.get(key)) is None:
            raise NotFoundError(format_unknown_name("realm", key, self._realm_indices))
        return RealmReference(row, self._world.realms.name[row] or key)

    def order_stances(self, realm: RealmReference, stances: Mapping[str, Stance]) -> None:
        own_rows = np.flatnonzero(self._world.units.realm == realm.row)
        unit_indices = dict(zip(self._world.units.key[own_rows].tolist(), own_rows.tolist(), strict=True))
        if unknown_keys := [key for key in stances if key not in unit_indices]:
            raise NotFoundError(f"this realm has no unit {format_value(unknown_keys[0])}")
        rows, earlier = to_int_array(unit_indices[key] for key in stances), self._pending.stances
        orders = PendingUnitOrders(rows, to_int_array(stances.values()), np.full(len(rows), FIRST_TURN, np.int64))
        kept = earlier.take_rows((earlier.turn != FIRST_TURN) | ~np.isin(earlier.unit, rows))
        self._pending = replace(self._pending, stances=PendingUnitOrders.concatenate_rows([kept, orders]))

    def declare_relation(self, realm: RealmReference, other: RealmReference, relation: Relation) -> None:
        self._store_change(self._build_negotiation(realm.row, other.row).declare_relation(relation))

    def offer_relation(self, realm: RealmReference, other: RealmReference, relation: Relation) -> None:
        self._store_change(self._build_negotiation(realm.row, other.row).offer_relation(relation))

    def accept_open_offer(self, sender: RealmReference, recipient: RealmReference) -> bool:
        if offers := self._filter_treaties(sender, recipient, OFFERED):
            self._accept_offer(offers[-1])
        return bool(offers)

    def list_agreed_relations(self, sender: RealmReference, recipient: RealmReference) -> list[int]:
        agreements = self._filter_treaties(sender, recipient, ACCEPTED)
        return [agreement.relation for agreement in agreements if agreement.effective_turn == FIRST_TURN]

    def submit_campaign_orders(self, realm: RealmReference, sheet: OrderSheetFile) -> None:
        """Each order replaces the realm's pending order of the same kind about the same subject."""
        if not len(orders := sheet.to_order_table(realm.row)):
            return
        earlier = self._pending.campaign_orders
        replaced = {(FIRST_TURN, realm.row, *identity) for identity in zip(orders.kind, orders.subject, strict=True)}
        identities = zip(earlier.turn.tolist(), earlier.realm.tolist(), earlier.kind, earlier.subject, strict=True)
        kept = earlier.take_rows(to_bool_array(identity not in replaced for identity in identities))
        self._pending = replace(self._pending, campaign_orders=kept)
        self._validate_campaign_orders(realm.row, sheet)
        added = PendingCampaignOrders(**orders.get_columns(), turn=np.full(len(orders), FIRST_TURN, np.int64))
        self._pending = replace(self._pending, campaign_orders=PendingCampaignOrders.concatenate_rows([kept, added]))

    def apply_peace_offers(self, peace_offers: PeaceOffers) -> None:
        """Let the computer-run realms accept and make offers of peace for the open turn."""
        willing_pairs = set(zip(peace_offers.realm.tolist(), peace_offers.other.tolist(), strict=True))
        for offer in list(self._treaties.values()):
            pair = offer.other, offer.realm
            if (
                offer.state == OFFERED
                and offer.id in self._treaties
                and offer.relation <= Relation.PEACE
                and self._world.realms.computer[offer.other]
                and (pair in willing_pairs or self._world.relations[pair] > Relation.WAR)
            ):
                self._accept_offer(offer)
        seeking = peace_offers.take_rows(peace_offers.is_initiator)
        for realm, other in zip(seeking.realm.tolist(), seeking.other.tolist(), strict=True):
            # An offer that was accepted above may already have ended the war.
            with suppress(ConflictError):
                self._store_change(self._build_negotiation(realm, other).offer_relation(Relation.PEACE))

    def _validate_campaign_orders(self, realm: int, sheet: OrderSheetFile) -> None:
        """Validate `sheet` against what `realm` knows, so that no error message reveals anything hidden."""
        orders = get_first_turn_orders(self.build_world())
        own_treaties = orders.treaties.take_rows((orders.treaties.realm == realm) | (orders.treaties.other == realm))
        world = apply_turn_orders(self._world, replace(orders, treaties=own_treaties))
        state = build_fogged_world(world, realm, self._secret).world.build_campaign_state()
        own_orders = orders.commands.take_rows(orders.commands.realm == realm)
        validate_and_apply_sheet(run_order_phase(state, own_orders), realm, sheet)

    def _filter_treaties(self, sender: RealmReference, recipient: RealmReference, state: str) -> list[TreatyRecord]:
        identity = sender.row, recipient.row, state
        return [treaty for treaty in self._treaties.values() if (treaty.realm, treaty.other, treaty.state) == identity]

    def _build_negotiation(self, realm: int, other: int) -> Negotiation:
        pair = realm, other
        treaties = [treaty for treaty in self._treaties.values() if treaty.realm in pair and treaty.other in pair]
        relation = int(self._world.relations[pair])
        return Negotiation(realm, other, relation, treaties, FIRST_TURN, self._world.rules.diplomacy)

    def _accept_offer(self, offer: TreatyRecord) -> None:
        self._store_change(self._build_negotiation(offer.other, offer.realm).accept_offer(offer))

    def _store_change(self, change: TreatyChange) -> None:
        for superseded in change.superseded:
            del self._treaties[superseded.id]
        treaty = change.treaty if change.treaty.id is not None else replace(change.treaty, id=next(self._treaty_ids))
        self._treaties[treaty.id] = treaty


def advance_world(world: World, resolution: TurnResolution, secret: bytes) -> World:
    """Return the world after `resolution`, which is the open turn of `world`, with whatever is still pending."""
    next_world = _apply_takeovers(world, resolution.world)
    next_world = replace(next_world, pending=_advance_pending(world, next_world))
    if resolution.peace_offers is None:
        return next_world
    game = MemoryGame(next_world, secret)
    game.apply_peace_offers(resolution.peace_offers)
    return game.build_world()


def _apply_takeovers(world: World, next_world: World) -> World:
    """Apply `computer: false` orders under a ruleset with the `computer` system off, whose turns ignore them."""
    if world.rules.campaign.computer.enabled:
        return next_world
    orders = get_first_turn_orders(world).commands.iter_rows()
    rows = to_int_array(realm for realm, kind, fields in orders if kind == "stand_in" and not fields["computer"])
    return replace(next_world, realms=next_world.realms.replace_rows(rows, computer=False))


def _advance_pending(world: World, next_world: World) -> PendingState:
    """Return the part of `world.pending` that outlasts the open turn, relative to `next_world`.

    A turn can append realms but never moves one, so only the unit indices change.
    """
    pending = world.pending or make_empty_pending()
    treaties = pending.treaties
    expiry_turn = np.where(treaties.state == OFFERED, treaties.last_turn, treaties.effective_turn)
    treaties = treaties.take_rows(expiry_turn > FIRST_TURN)
    stances, unit_caps, locks = pending.stances, pending.unit_caps, pending.cap_locks
    if len(stances) or len(unit_caps) or len(locks):
        next_indices = _index_keys(next_world.units.key)
        # The extra last element maps NO_INDEX to itself.
        next_row = to_int_array([*(next_indices.get(key, NO_INDEX) for key in world.units.key.tolist()), NO_INDEX])
        has_same_ruler = np.append(next_world.units.realm, NO_INDEX)[next_row[:-1]] == world.units.realm
        # A unit that changes realm loses its former ruler's orders, but a game master's cap still binds it.
        locked_caps = set(zip(locks.unit.tolist(), locks.stance.tolist(), strict=True))
        caps = zip(unit_caps.unit.tolist(), unit_caps.stance.tolist(), strict=True)
        is_locked = to_bool_array(cap in locked_caps for cap in caps) & (next_row[unit_caps.unit] != NO_INDEX)
        stances = stances.replace_columns(unit=next_row[stances.unit]).take_rows(has_same_ruler[stances.unit])
        unit_caps = unit_caps.replace_columns(unit=next_row[unit_caps.unit]).take_rows(
            has_same_ruler[unit_caps.unit] | is_locked
        )
        locks = locks.replace_columns(unit=next_row[locks.unit])
        locks = locks.take_rows((locks.unit != NO_INDEX) | (locks.realm != NO_INDEX))
    return PendingState(
        treaties=treaties.replace_columns(
            turn=_decrement_turns(treaties.turn),
            effective_turn=_decrement_turns(treaties.effective_turn),
            last_turn=_decrement_turns(treaties.last_turn),
        ),
        stances=_advance_orders(stances),
        unit_caps=_advance_orders(unit_caps),
        realm_caps=_advance_orders(pending.realm_caps),
        cap_locks=locks,
        plans=_advance_orders(pending.plans),
        campaign_orders=_advance_orders(pending.campaign_orders),
        next_turn=pending.next_turn + 1,
    )


def _advance_orders(orders: TableT) -> TableT:
    """Drop the orders whose `turn` column is the open turn, and move the others one turn closer."""
    turns = orders.get_columns()["turn"]
    return orders.replace_columns(turn=turns - 1).take_rows(turns > FIRST_TURN)


def _decrement_turns(turns: IntArray) -> IntArray:
    return np.where(turns == UNSET, UNSET, np.maximum(turns - 1, 0))


def _index_keys(keys: ObjectArray) -> dict[str, int]:
    return {key: index for index, key in enumerate(keys.tolist())}


def _read_treaties(table: PendingTreaties) -> list[TreatyRecord]:
    columns = (table.realm, table.other, table.relation, table.state, table.turn, table.effective_turn, table.last_turn)
    values: list[list[Any]] = [[None if value == UNSET else value for value in column.tolist()] for column in columns]
    return list(map(TreatyRecord, *values))


def _build_treaty_table(treaties: Sequence[TreatyRecord]) -> PendingTreaties:
    return PendingTreaties(
        realm=to_int_array(treaty.realm for treaty in treaties),
        other=to_int_array(treaty.other for treaty in treaties),
        number=np.arange(1, len(treaties) + 1),
        relation=to_int_array(treaty.relation for treaty in treaties),
        state=to_object_array(treaty.state for treaty in treaties),
        turn=to_int_array(treaty.turn for treaty in treaties),
        effective_turn=to_int_array(treaty.effective_turn or UNSET for treaty in treaties),
        last_turn=to_int_array(treaty.last_turn or UNSET for treaty in treaties),
    )
