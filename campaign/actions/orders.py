"""Submitting and cancelling campaign orders."""

import orjson

from campaign.models import CampaignOrder
from campaign.queries.realm_view import RealmCampaignView, load_campaign_view
from common.bulk import delete_rows, insert_rows
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.actions.storage_quota import charge_storage
from realms.models import Event, Game, Realm
from realmwar.campaign.orders.validation import CampaignOrderSheet
from realmwar.core.errors import NotFoundError, format_value


def submit_campaign_orders(
    realm: Realm, sheet: CampaignOrderSheet, actor: str, *, expected_turn: int | None = None
) -> tuple[int, RealmCampaignView]:
    """Store all of the orders in `sheet`, or none. Return their turn, and the realm's view with them applied.

    They are validated against the realm's view before the lock is taken, since the turn validates them again.
    """
    campaign_view, orders = load_campaign_view(realm.game, realm, sheet), sheet.to_order_table(0)
    with lock_game(realm.game_id, expected_turn) as game:
        rows = realm.campaign_orders.filter(turn=game.open_turn).values_list("kind", "subject", "pk", "details")
        stored_orders = {(kind, subject): (pk, details) for kind, subject, pk, details in rows}
        previous = [stored_orders.get(key, (0, None)) for key in zip(orders.kind, orders.subject, strict=True)]
        is_changed = [
            details != old_details for details, (_, old_details) in zip(orders.details, previous, strict=True)
        ]
        replaced_ids = [pk for (pk, _), changed in zip(previous, is_changed, strict=True) if pk and changed]
        delete_rows(CampaignOrder, replaced_ids)
        columns = {name: getattr(orders, name)[is_changed].tolist() for name in ("kind", "subject", "details")}
        insert_rows(CampaignOrder, columns, game=game.pk, realm=realm.pk, turn=game.open_turn)
        if any(is_changed):
            charge_storage(game, len(orjson.dumps(columns["details"])))
            order_keys = list(zip(columns["kind"], columns["subject"], strict=True))
            _record_order_event(game, realm, "orders_given", order_keys, actor)
        return game.open_turn, campaign_view


def cancel_campaign_order(
    realm: Realm, kind: str, subject: str, actor: str, *, expected_turn: int | None = None
) -> None:
    """Delete an order of the open turn. A standing order from an earlier turn remains in force."""
    with lock_game(realm.game_id, expected_turn) as game:
        if not realm.campaign_orders.filter(turn=game.open_turn, kind=kind, subject=subject).delete()[0]:
            raise NotFoundError(
                f"turn {game.open_turn} has no {format_value(kind)} order about {format_value(subject)}"
            )
        _record_order_event(game, realm, "orders_withdrawn", [(kind, subject)], actor)


def cancel_all_campaign_orders(realm: Realm, actor: str) -> None:
    """Delete the open turn's orders except `stand_in`, which is also created when a ruler joins."""
    with lock_game(realm.game_id) as game:
        orders = realm.campaign_orders.filter(turn=game.open_turn).exclude(kind="stand_in")
        if order_keys := list(orders.values_list("kind", "subject")):
            orders.delete()
            _record_order_event(game, realm, "orders_withdrawn", order_keys, actor)


def _record_order_event(
    game: Game, realm: Realm, event_kind: str, order_keys: list[tuple[str, str]], actor: str
) -> None:
    data = {"realm": realm.key, "orders": [{"kind": kind, "subject": subject} for kind, subject in order_keys]}
    record_events(game, [PendingEvent(event_kind, data, Event.encode_audience([realm.pk]))], actor=actor)
