"""Submitting, validating and cancelling campaign orders."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.permissions import IsRuler, IsRulerOrMaster
from accounts.api.viewsets import GameScopedViewSet
from campaign.actions.orders import cancel_campaign_order, submit_campaign_orders
from campaign.api.commanders import CommanderDict, serialize_commanders
from campaign.queries.realm_view import RealmCampaignView, load_campaign_view
from common.api.pagination import PageQuery
from common.api.schemas import (
    JSONObject,
    OrderReceiptDict,
    TurnGuardedRequest,
    TurnNumber,
)
from common.api.validation import validate_request
from realmwar.campaign.orders.validation import CampaignOrderSheet
from realmwar.core.schema import Key, Name, Schema


class OrderSheetReceiptDict(OrderReceiptDict):
    commanders: list[CommanderDict]
    """The commanders that the orders name, with the orders applied, including each one's path and arrival times."""


class PendingOrderDict(TypedDict):
    realm: str
    turn: int
    """The turn that will execute the order."""
    kind: str
    """The name of the order's list in the sheet, or `stand_in`."""
    subject: str
    """The key of its commander, unit or region; for a levy, the region and the type with a space between."""
    order: JSONObject


class OrderSheetRequest(CampaignOrderSheet, TurnGuardedRequest):
    pass


class CancellationQuery(Schema):
    kind: Key
    subject: Name = ""
    turn: TurnNumber | None = None
    """The turn that the order was for. If another turn is open, nothing changes and the response is 409."""


@extend_schema(tags=["Campaign"])
class CampaignOrderViewSet(GameScopedViewSet):
    permission_classes = [IsRuler]
    action_permission_classes = {"list": [IsRulerOrMaster]}
    cursor_fields = {"turn": int, "realm__key": str, "kind": str, "subject": str}

    @extend_schema(operation_id="list_orders", responses=PendingOrderDict)
    @validate_request(query=PageQuery)
    def list(self, request: Request, game: str, query: PageQuery) -> Response:
        """List the campaign orders that no stored turn has executed yet."""
        access = self.access
        orders = (access.realm or access.game).campaign_orders.filter(turn__gt=access.game.resolved_turn)
        rows = self.paginate_queryset(orders.values(*self.cursor_fields, "details"))
        return self.get_paginated_response([_serialize_order(row) for row in rows])

    @extend_schema(operation_id="give_campaign_orders", responses={200: OrderSheetReceiptDict})
    @validate_request(body=OrderSheetRequest)
    def create(self, request: Request, game: str, body: OrderSheetRequest) -> Response:
        """Give marches, combat orders, levies and other orders: all of them, or none.

        They remain in force until completed or changed. The turn validates them again, and reports any that it drops.
        """
        access = self.access
        turn, campaign_view = submit_campaign_orders(access.required_realm, body, access.actor, expected_turn=body.turn)
        return Response(_serialize_receipt(turn, campaign_view, body))

    @extend_schema(operation_id="check_campaign_orders", responses=OrderSheetReceiptDict)
    @action(["post"], detail=False, url_path="check")
    @validate_request(body=OrderSheetRequest)
    def check_orders(self, request: Request, game: str, body: OrderSheetRequest) -> Response:
        """Validate orders without storing them, with the same response or error. Use this to find a path."""
        campaign_view = load_campaign_view(self.access.game, self.access.required_realm, body)
        return Response(_serialize_receipt(self.access.game.open_turn, campaign_view, body))

    @extend_schema(operation_id="withdraw_campaign_order", responses={204: None})
    @validate_request(query=CancellationQuery)
    def destroy_matching(self, request: Request, game: str, query: CancellationQuery) -> Response:
        """Cancel an order given in the open turn. To end an earlier turn's march, order one with no destination."""
        access = self.access
        cancel_campaign_order(access.required_realm, query.kind, query.subject, access.actor, expected_turn=query.turn)
        return Response(status=204)


def _serialize_order(row: dict[str, Any]) -> PendingOrderDict:
    return {
        "turn": row["turn"],
        "realm": row["realm__key"],
        "kind": row["kind"],
        "subject": row["subject"],
        "order": row["details"],
    }


def _serialize_receipt(turn: int, campaign_view: RealmCampaignView, sheet: CampaignOrderSheet) -> OrderSheetReceiptDict:
    commander_keys = {order["commander"] for kind in ("march", "combat", "rank") for order in sheet.dump_orders(kind)}
    return {"effective_turn": turn, "commanders": serialize_commanders(campaign_view, sorted(commander_keys))}
