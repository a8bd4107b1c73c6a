"""Submits order sheets to a stored game."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from campaign.actions.orders import cancel_all_campaign_orders, submit_campaign_orders
from campaign.queries.realm_view import RealmCampaignView
from diplomacy.actions import accept_treaty_offer, declare_relation, offer_relation
from diplomacy.models import Treaty
from diplomacy.queries import filter_open_offers
from realms.actions.locking import lock_game
from realms.actions.stances import order_unit_stances
from realms.models import Game, Realm
from realms.queries.games import get_realm_by_key
from realmwar.core.errors import ValidationError, ValidationIssue
from realmwar.diplomacy.relations import Relation
from realmwar.formats.documents import Document
from realmwar.formats.order_sheets import OrderReceiver, OrderSheetFile, submit_order_sheets
from realmwar.state.units import Stance

SubmittedSheets = list[tuple[OrderSheetFile, RealmCampaignView]]
"""Each sheet, with its realm's view of the campaign after the sheet's orders."""


def apply_order_sheets(
    game: Game, documents: Sequence[Document], actor: str, *, commit: bool = True, replace: bool = False
) -> tuple[int, SubmittedSheets]:
    """Store all of the sheets in `documents` or none of them, and return the turn that they count for.

    Without `commit`, they are only validated. With `replace`, each sheet replaces the campaign orders that its realm
    has given in the open turn.
    """
    with lock_game(game.pk) as game:
        receiver = _StoredGameReceiver(game, actor, replace=replace)
        if issues := submit_order_sheets(receiver, documents):
            raise ValidationError(
                [ValidationIssue((), f"{documents[index].source}: {issue}") for index, issue in issues]
            )
        transaction.set_rollback(not commit)
    return game.open_turn, receiver.submitted_sheets


class _StoredGameReceiver(OrderReceiver[Realm]):
    """Passes each order to its action. `game` must be locked."""

    def __init__(self, game: Game, actor: str, *, replace: bool) -> None:
        self.game, self.actor, self.replace = game, actor, replace
        self.submitted_sheets: SubmittedSheets = []

    @property
    def open_turn(self) -> int:
        return self.game.open_turn

    def get_realm(self, key: str) -> Realm:
        return get_realm_by_key(self.game, key)

    def begin_sheet(self, realm: Realm) -> None:
        if self.replace:
            cancel_all_campaign_orders(realm, self.actor)

    def order_stances(self, realm: Realm, stances: Mapping[str, Stance]) -> None:
        order_unit_stances(realm, stances, self.actor)

    def declare_relation(self, realm: Realm, other: Realm, relation: Relation) -> None:
        declare_relation(realm, other, relation, self.actor)

    def offer_relation(self, realm: Realm, other: Realm, relation: Relation) -> None:
        offer_relation(realm, other, relation, self.actor)

    def accept_open_offer(self, sender: Realm, recipient: Realm) -> bool:
        if offer := filter_open_offers(self.game).filter(realm=sender, other=recipient).last():
            accept_treaty_offer(offer, self.actor)
        return offer is not None

    def list_agreed_relations(self, sender: Realm, recipient: Realm) -> list[int]:
        agreements = self.game.treaties.filter(state=Treaty.State.ACCEPTED, effective_turn=self.open_turn)
        return list(agreements.filter(realm=sender, other=recipient).values_list("relation", flat=True))

    def submit_campaign_orders(self, realm: Realm, sheet: OrderSheetFile) -> None:
        _, view = submit_campaign_orders(realm, sheet, self.actor)
        self.submitted_sheets.append((sheet, view))
