"""Commanders, with their marches and combat orders."""

from collections.abc import Iterable
from typing import Annotated, Literal

import numpy as np
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.permissions import IsRulerOrMaster
from accounts.api.viewsets import GameScopedViewSet
from campaign.queries.realm_view import RealmCampaignView, load_campaign_view
from common.api.pagination import PageQuery
from common.api.schemas import (
    document_as,
)
from common.api.validation import validate_request
from realmwar.campaign.commanders.appointments import is_commander_in_chief
from realmwar.campaign.movement.itinerary import compute_march_schedule
from realmwar.campaign.state import SEA_STEP_PREFIX, TICKS_PER_TWELFTH, Fallback, FallbackLabel
from realmwar.core.errors import NotFoundError, format_value
from realmwar.core.groups import compute_group_bounds
from realmwar.core.schema import Key
from realmwar.core.table import NO_INDEX


class PathStepDict(TypedDict):
    region: str
    by: Literal["land", "sea"]
    twelfths: float
    """The arrival time without delays, in twelfths of a turn from the start of the next turn."""


class CommanderDict(TypedDict):
    key: str
    name: str
    realm: str
    region: str
    """His region or, if he is on a route, the last one."""
    chief: bool
    """Whether he is the commander in chief."""
    reputation: float
    """His ruler's only indication of his skill."""
    skill: int | None
    """For game masters only."""
    activity: int
    loyalty: int
    """An estimate, except for game masters."""
    popularity: int
    health: int
    seniority: int
    laid_up_turns: int
    term_turns: int
    """The number of turns until he can be dismissed."""
    stores: int
    """The rations that he carries."""
    risk: int
    fallback: Annotated[str, document_as(FallbackLabel)]
    destination: str | None
    path: list[PathStepDict]
    takes_over: str | None
    """The commander whose followers he is to take over on the way."""
    units: list[str]
    """His followers, in any region."""
    men: int
    """The men of the followers that are in his region."""


class CommanderQuery(PageQuery):
    region: Key | None = None


@extend_schema(tags=["Campaign"])
class CommanderViewSet(GameScopedViewSet):
    permission_classes = [IsRulerOrMaster]

    @extend_schema(operation_id="list_commanders", responses=CommanderDict)
    @validate_request(query=CommanderQuery)
    def list(self, request: Request, game: str, query: CommanderQuery) -> Response:
        """List the realm's commanders as last ordered, or all for a game master."""
        commanders = (self.access.realm or self.access.game).commanders.all()
        keys = self.paginate_keys(commanders.filter(region__key=query.region) if query.region else commanders)
        campaign_view = load_campaign_view(self.access.game, self.access.realm, commanders=keys)
        return self.get_paginated_response(serialize_commanders(campaign_view, keys))

    @extend_schema(operation_id="read_commander", responses=CommanderDict)
    def retrieve(self, request: Request, game: str, key: str) -> Response:
        """Read one of the realm's commanders, as last ordered."""
        campaign_view = load_campaign_view(self.access.game, self.access.realm, commanders=[key])
        if not (commanders := serialize_commanders(campaign_view, [key])):
            raise NotFoundError(f"no such commander: {format_value(key)}")
        return Response(commanders[0])


def serialize_commanders(campaign_view: RealmCampaignView, keys: Iterable[str]) -> list[CommanderDict]:
    """Return the commanders in the order of `keys`, omitting any that is not appointed in `campaign_view`."""
    state, commanders = campaign_view.state, campaign_view.state.commanders
    appointed_rows = np.flatnonzero(campaign_view.is_appointed)
    rows_by_key = dict(zip(commanders.key[appointed_rows].tolist(), appointed_rows.tolist(), strict=True))
    if not (rows := [rows_by_key[key] for key in keys if key in rows_by_key]):
        return []
    (legs, leg_bounds, arrival_ticks), is_chief = compute_march_schedule(state), is_commander_in_chief(state)
    units_by_commander = np.argsort(state.unit_state.follows, kind="stable")
    follower_bounds = compute_group_bounds(state.unit_state.follows[units_by_commander], len(commanders))

    def serialize_step(leg: int) -> PathStepDict:
        return {
            "region": legs.step_text[leg].removeprefix(SEA_STEP_PREFIX),
            "by": "sea" if legs.by_sea[leg] else "land",
            "twelfths": int(arrival_ticks[leg]) / TICKS_PER_TWELFTH,
        }

    def serialize_commander(row: int) -> CommanderDict:
        followers = units_by_commander[follower_bounds[row] : follower_bounds[row + 1]]
        return {
            "key": commanders.key[row],
            "name": commanders.name[row] or commanders.key[row],
            "realm": state.realms.key[commanders.realm[row]],
            "region": state.regions.key[commanders.region[row]],
            "chief": bool(is_chief[row]),
            "reputation": commanders.reputation.item(row),
            "skill": int(commanders.skill[row]) if campaign_view.realm_index == NO_INDEX else None,
            "activity": commanders.activity.item(row),
            "loyalty": commanders.loyalty.item(row),
            "popularity": commanders.popularity.item(row),
            "health": commanders.health.item(row),
            "seniority": commanders.seniority.item(row),
            "laid_up_turns": commanders.laid_up_turns.item(row),
            "term_turns": commanders.term_turns.item(row),
            "stores": commanders.stores.item(row),
            "risk": commanders.risk.item(row),
            "fallback": Fallback(commanders.fallback[row]).label,
            "destination": commanders.destination[row] or None,
            "path": [serialize_step(leg) for leg in range(leg_bounds[row], leg_bounds[row + 1])],
            "takes_over": commanders.takes_over[row] or None,
            "units": sorted(state.units.key[followers].tolist()),
            "men": int(state.units.men[followers][state.units.region[followers] == commanders.region[row]].sum()),
        }

    return [serialize_commander(row) for row in rows]
