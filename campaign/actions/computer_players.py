"""Peace offers made and accepted by computer players."""

from contextlib import suppress

from diplomacy.actions import accept_treaty_offer, offer_relation
from diplomacy.queries import filter_open_offers
from realms.models import Game
from realmwar.campaign.ai.diplomacy import PeaceOffers
from realmwar.core.errors import ConflictError
from realmwar.core.table import IntArray
from realmwar.diplomacy.relations import Relation, RelationMatrix

COMPUTER_ACTOR = "computer"


def apply_computer_peace_offers(
    game: Game, peace_offers: PeaceOffers, relations: RelationMatrix, realm_ids: IntArray
) -> None:
    """Accept and make offers for the open turn, through the same actions as players. `game` must be locked."""
    index_by_id = {pk: index for index, pk in enumerate(realm_ids.tolist())}
    willing_pairs = set(zip(peace_offers.realm.tolist(), peace_offers.other.tolist(), strict=True))
    incoming_offers = filter_open_offers(game).filter(other__computer=True, relation__lte=Relation.PEACE)
    for treaty in incoming_offers.select_related("realm", "other").order_by("pk"):
        pair = index_by_id[treaty.other_id], index_by_id[treaty.realm_id]
        if pair in willing_pairs or relations[pair] > Relation.WAR:
            with suppress(ConflictError):
                accept_treaty_offer(treaty, COMPUTER_ACTOR)
    outgoing_offers = peace_offers.take_rows(peace_offers.is_initiator)
    if len(outgoing_offers):
        realms = game.realms.in_bulk()
        for sender_id, recipient_id in zip(
            realm_ids[outgoing_offers.realm].tolist(), realm_ids[outgoing_offers.other].tolist(), strict=True
        ):
            # The war may have been ended while the turn was resolved.
            with suppress(ConflictError):
                offer_relation(realms[sender_id], realms[recipient_id], Relation.PEACE, COMPUTER_ACTOR)
    game.refresh_from_db(fields=["last_event"])
