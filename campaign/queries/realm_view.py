"""A realm's view of the campaign, with its pending campaign orders applied."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from campaign.models import CampaignOrder
from common.bulk import read_transaction
from realms.models import Game, Realm
from realmwar.campaign.commanders.appointments import compute_reputations
from realmwar.campaign.orders.schemas import ORDER_SCHEMAS_BY_KIND
from realmwar.campaign.orders.table import CampaignOrderTable
from realmwar.campaign.orders.validation import CampaignOrderSheet, validate_and_apply_sheet
from realmwar.campaign.phases import run_order_phase
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.table import NO_INDEX, BoolArray
from turns.queries.fog import load_visible_world
from turns.queries.partial_load import (
    build_order_filters,
    build_realm_filters,
    build_region_state_filters,
    prefilter_for_partial_load,
)
from turns.queries.world import load_game_world, load_latest_ruleset


@dataclass(frozen=True)
class RealmCampaignView:
    state: CampaignTurnState
    """Its random seed is not that of any real turn."""
    realm_index: int
    """NO_INDEX for a game master, from whom nothing is hidden."""
    is_appointed: BoolArray
    """By commander: false for one whose appointment is still pending, and whose ratings are not yet rolled."""


def load_campaign_view(
    game: Game, realm: Realm | None, sheet: CampaignOrderSheet | None = None, commanders: Collection[str] | None = None
) -> RealmCampaignView:
    """Return the campaign as `realm` knows it, or as a game master does if `realm` is None.

    The orders in `sheet` are validated and applied too, and replace the open turn's orders with the same subjects.

    With `sheet` or `commanders` (keys), the state omits units that have no commander and no orders. A game master's
    state then has only the realms of `commanders`.
    """
    with read_transaction():
        game = Game.objects.get(pk=game.pk)
        realms = Realm.objects.filter(pk=realm.pk) if realm else game.realms.all()
        if realm is None and commanders is not None:
            realms = realms.filter(pk__in=prefilter_for_partial_load(game.commanders.all(), commanders).values("realm"))
        orders = CampaignOrder.objects.filter(realm__in=realms, turn__gt=game.resolved_turn)
        pending_orders = list(orders.values_list("turn", "realm__key", "kind", "subject", "details"))
        if (sheet is None and commanders is None) or (sheet and _needs_starting_funds(game, realms)):
            filters = build_realm_filters(realms)
        else:
            sheet_orders = (
                [order for kind in ORDER_SCHEMAS_BY_KIND for order in sheet.dump_orders(kind)] if sheet else []
            )
            filters = build_order_filters(game, realms, [*sheet_orders, *(order[-1] for order in pending_orders)])
        fogged_world = load_visible_world(realm, filters) if realm else None
        world = fogged_world.world if fogged_world else load_game_world(game, filters=filters).world
    index_by_key, realm_index = (
        {key: index for index, key in enumerate(world.realms.key)},
        fogged_world.realm if fogged_world else NO_INDEX,
    )
    new_orders = (sheet or CampaignOrderSheet()).to_order_table(realm_index)
    replaced_identities = {
        (game.open_turn, *identity) for identity in zip(new_orders.kind, new_orders.subject, strict=True)
    }
    state, appointed_commanders = world.build_campaign_state(), world.campaign.commanders
    reputations = compute_reputations(appointed_commanders, bytes(game.secret), state.rules.commanders)
    state = state.replace_fields(commanders=appointed_commanders.replace_columns(reputation=reputations))
    for order_turn in range(game.resolved_turn + 1, game.open_turn + 1):
        order_rows = (
            (index_by_key[key], kind, details)
            for turn, key, kind, subject, details in pending_orders
            if turn == order_turn and (turn, kind, subject) not in replaced_identities
        )
        state = run_order_phase(state, CampaignOrderTable.from_rows(order_rows))
    state = validate_and_apply_sheet(state, realm_index, sheet) if sheet else state
    return RealmCampaignView(state, realm_index, np.isin(state.commanders.tag, appointed_commanders.tag))


def _needs_starting_funds(game: Game, realms: QuerySet[Realm]) -> bool:
    """Whether a realm has no treasury yet. Its starting funds depend on all its units, which must then be loaded."""
    return load_latest_ruleset(game).campaign.economy.enabled and realms.filter(treasury=None).exists()


def load_region_states(game: Game, realm: Realm | None, keys: Collection[str]) -> tuple[CampaignTurnState, BoolArray]:
    """Return a state that is accurate for the regions with `keys`, and a mask of the regions visible to `realm`."""
    filters = build_region_state_filters(game, keys, realm)
    if realm:
        fogged_world = load_visible_world(realm, filters)
        return fogged_world.world.build_campaign_state(), fogged_world.visible_regions
    world = load_game_world(game, filters=filters).world
    return world.build_campaign_state(), np.ones(len(world.regions), np.bool_)
