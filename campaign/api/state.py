"""The campaign's date, a realm's money and standing orders, and the state of the regions."""

from collections.abc import Iterable
from itertools import compress
from typing import Annotated, Any, Literal, get_args

import numpy as np
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.access import GameAccess, Role
from accounts.api.viewsets import GameScopedViewSet
from campaign.models import CampaignProgress
from campaign.queries.realm_view import load_campaign_view, load_region_states
from common.api.pagination import PageQuery
from common.api.schemas import (
    document_as,
)
from common.api.validation import validate_request
from realmwar.campaign.commanders.appointments import count_vacancies
from realmwar.campaign.economy.recruiting import compute_available_recruits
from realmwar.campaign.economy.revenue import compute_realm_revenue, compute_upkeep
from realmwar.campaign.movement.blocking import build_forces
from realmwar.campaign.reports.turn_report import format_date
from realmwar.campaign.ruleset import SYSTEM_NAMES
from realmwar.campaign.state import Fallback, FallbackLabel, Garrisons, Levies, Spies, SpyTask, SpyTaskLabel
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import get_first_by_group
from realmwar.core.schema import Key, Schema
from realmwar.core.table import NO_INDEX
from realmwar.diplomacy.relations import Relation
from turns.queries.fog import filter_visible_regions
from turns.queries.world import load_latest_ruleset

SeasonLabel = Literal["winter", "harvest", "sailing"]


class StandingLevyDict(TypedDict):
    region: str
    type: str
    men: int
    """The men that remain to be raised."""


class StandingSpiesDict(TypedDict):
    region: str
    task: Annotated[str, document_as(SpyTaskLabel)]


class StandingGarrisonDict(TypedDict):
    region: str
    risk: int
    fallback: Annotated[str, document_as(FallbackLabel)]


class MoneyDict(TypedDict):
    treasury: int
    """After the cost of pending orders."""
    revenue: int
    """Per turn, in the current state."""
    upkeep: int


class RealmAffairsDict(TypedDict):
    realm: str
    computer: bool
    profile: str | None
    money: MoneyDict | None
    """Null without an economy."""
    vacancies: int
    """The number of further commanders that the realm may appoint."""
    levies: list[StandingLevyDict]
    spies: list[StandingSpiesDict]
    garrisons: list[StandingGarrisonDict]
    """Combat orders that commanders have left with troops, other than the default one."""


class CampaignStateDict(TypedDict):
    systems: list[str]
    """The enabled systems. With none, the game has no campaign."""
    year: int
    month: int
    date: str
    """The date of the next turn to be resolved."""
    seasons: list[SeasonLabel]
    affairs: RealmAffairsDict | None
    """For a ruler in a campaign, as last ordered."""


class RecruitsDict(TypedDict):
    type: str
    men: int
    """The men available per turn."""
    cost: float
    """Per man."""


class ProvinceDict(TypedDict):
    """A region's campaign state. A value that the caller may not know is null."""

    key: str
    owner: str | None
    revenue: int
    """Before devastation."""
    tribal: bool
    port: bool
    watched: bool
    """Whether the region is visible to the caller."""
    siege_turns: int | None
    besieger: str | None
    """For a region under siege, the enemy of its owner that appears to have the most troops there."""
    sacked_turns: int | None
    devastation: int | None
    loyalty: int | None
    recruits: list[RecruitsDict] | None


class CampaignQuery(Schema):
    affairs: bool = True
    """Whether to include a ruler's `affairs`. The request is faster without them."""


class ProvinceQuery(PageQuery):
    region: Key | None = None
    owner: Key | None = None
    besieged: bool = False
    """Lists only the regions that the caller knows to be under siege."""


@extend_schema(tags=["Campaign"])
class CampaignViewSet(GameScopedViewSet):
    @extend_schema(operation_id="read_campaign", responses=CampaignStateDict)
    @validate_request(query=CampaignQuery)
    def retrieve(self, request: Request, game: str, query: CampaignQuery) -> Response:
        """Read the campaign's date and systems and, for a ruler, the realm's money and standing orders."""
        access = self.access
        rules = load_latest_ruleset(access.game).campaign
        progress = CampaignProgress.objects.filter(game=access.game).first()
        year, month = rules.calendar.get_year_and_month(progress.turns_played if progress else 0)
        include_affairs = query.affairs and access.role is Role.RULER and rules.enabled
        campaign_view = load_campaign_view(access.game, access.realm) if include_affairs else None
        campaign = CampaignStateDict(
            systems=[system for system in SYSTEM_NAMES if getattr(rules, system).enabled],
            year=year,
            month=month,
            date=format_date(year, month),
            seasons=[
                season for season in get_args(SeasonLabel) if getattr(rules.calendar, season).contains_month(month)
            ],
            affairs=_serialize_affairs(campaign_view.state, campaign_view.realm_index) if campaign_view else None,
        )
        return Response(campaign)


@extend_schema(tags=["Campaign"])
class ProvinceViewSet(GameScopedViewSet):
    @extend_schema(operation_id="list_provinces", responses=ProvinceDict)
    @validate_request(query=ProvinceQuery)
    def list(self, request: Request, game: str, query: ProvinceQuery) -> Response:
        """List the regions with their revenue, sieges and recruits, as far as the caller knows them."""
        access = self.access
        filters = {"key": query.region, "owner__key": query.owner, "siege_turns__gt": 0 if query.besieged else None}
        regions = filter_visible_regions(access.realm) if access.realm and query.besieged else access.game.regions.all()
        regions = regions.filter(**{name: value for name, value in filters.items() if value is not None})
        return self.get_paginated_response(_serialize_provinces(access, self.paginate_keys(regions)))


def _serialize_affairs(state: CampaignTurnState, realm_index: int) -> RealmAffairsDict:
    def select_realm_rows(table: Levies | Spies | Garrisons, *columns: Iterable[Any]) -> list[tuple[Any, ...]]:
        """Return the realm's rows of `table`, sorted, as a region key followed by a value from each of `columns`."""
        rows = zip(state.regions.key[table.region].tolist(), *columns, strict=True)
        return sorted(compress(rows, (table.realm == realm_index).tolist()))

    levies, spies, garrisons = state.levies, state.spies, state.garrisons
    task_labels = [SpyTask(task).label for task in spies.task.tolist()]
    fallback_labels = [Fallback(fallback).label for fallback in garrisons.fallback.tolist()]
    money: MoneyDict | None = None
    if state.rules.economy.enabled:
        money = {
            "treasury": int(state.realms.treasury[realm_index]),
            "revenue": int(compute_realm_revenue(state)[realm_index]),
            "upkeep": int(compute_upkeep(state)[realm_index]),
        }
    return {
        "realm": state.realms.key[realm_index],
        "computer": bool(state.realms.computer[realm_index]),
        "profile": state.realms.profile[realm_index] or None,
        "money": money,
        "vacancies": int(count_vacancies(state)[realm_index]),
        "levies": [
            {"region": region, "type": troop_type, "men": men}
            for region, troop_type, men in select_realm_rows(levies, levies.type.tolist(), levies.men.tolist())
        ],
        "spies": [{"region": region, "task": task} for region, task in select_realm_rows(spies, task_labels)],
        "garrisons": [
            {"region": region, "risk": risk, "fallback": fallback}
            for region, risk, fallback in select_realm_rows(garrisons, garrisons.risk.tolist(), fallback_labels)
        ],
    }


def _serialize_provinces(access: GameAccess, keys: list[str]) -> list[ProvinceDict]:
    state, is_region_visible = load_region_states(access.game, access.realm, keys)
    regions, troop_types = state.regions, state.context.combat.troop_types
    owned_rows = np.flatnonzero(regions.owner != NO_INDEX)
    available_recruits = compute_available_recruits(state, regions.owner[owned_rows], owned_rows)
    recruits_by_row = dict(zip(owned_rows.tolist(), available_recruits, strict=True))
    realm_keys = [*state.realms.key.tolist(), None]  # NO_INDEX selects the last item.

    is_enemy_of_owner = state.get_relation_to_owner(state.units.realm, state.units.region) <= Relation.WAR
    enemy_forces = build_forces(state, is_enemy_of_owner & ~state.unit_state.is_naval)[0]
    largest_enemy = get_first_by_group(enemy_forces.theatre // 2, enemy_forces.realm, len(regions))
    besiegers = np.where(regions.siege_turns > 0, largest_enemy, NO_INDEX)

    def serialize_recruits(row: int) -> list[RecruitsDict]:
        if row not in recruits_by_row:
            return []
        offers = zip(troop_types.items(), recruits_by_row[row].tolist(), strict=True)
        return [{"type": name, "men": men, "cost": troop_type.cost} for (name, troop_type), men in offers if men]

    def serialize_province(key: str) -> ProvinceDict:
        row = state.context.region_indices[key]
        owner, is_visible = realm_keys[regions.owner[row]], bool(is_region_visible[row])
        is_owner_or_master = access.realm is None or access.realm.key == owner
        return {
            "key": key,
            "owner": owner,
            "revenue": state.context.base_revenue.item(row),
            "tribal": regions.tribal.item(row),
            "port": state.context.network.is_port.item(row),
            "watched": is_visible,
            "siege_turns": regions.siege_turns.item(row) if is_visible else None,
            "besieger": realm_keys[besiegers[row]],
            "sacked_turns": regions.sacked_turns.item(row) if is_visible else None,
            "devastation": regions.devastation.item(row) if is_visible else None,
            "loyalty": regions.loyalty.item(row) if is_owner_or_master else None,
            "recruits": serialize_recruits(row) if is_owner_or_master else None,
        }

    return [serialize_province(key) for key in keys]
