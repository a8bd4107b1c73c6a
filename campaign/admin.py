"""The admins of a campaign's commanders (hidden ratings included), garrisons, spy networks and levies."""

from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Model, QuerySet

from campaign.models import Commander, Garrison, Levy, SpyNetwork
from realms.admin.changelists import GameFilter, RealmFilter, build_changelist_url
from realms.admin.entities import EntityAdmin, EntityValues
from realms.models import Game, Region, Unit
from realmwar.formats.world_files.campaign_schema import CommanderEntry, GarrisonEntry, LevyEntry, SpyEntry


@admin.register(Commander)
class CommanderAdmin(EntityAdmin):
    section = "commanders"
    entry_schema = CommanderEntry
    list_display = ["key", "name", "realm", "region", "destination", "skill", "loyalty", "seniority"]
    list_select_related = ["realm", "region"]
    list_filter = [GameFilter, RealmFilter]

    def get_related_model(self, field_name: str) -> type[Model] | None:
        return Region if field_name == "destination" else super().get_related_model(field_name)

    def to_file_entry(self, values: EntityValues) -> EntityValues:
        """Reset the march if `values` changes the region or the destination, which invalidates the stored path."""
        return {"path": None, "underway": 0} | values if values.keys() & {"region", "destination"} else values

    def get_related_links(self, commander: Commander) -> dict[str, str]:
        units_url = build_changelist_url(Unit, commander.game_id, region=commander.region_id)
        return {f"Units at {commander.region}": units_url}


class RealmRegionAdmin(EntityAdmin):
    """The admin of an entity that is identified by a realm and a region instead of a key."""

    identity_fields: ClassVar[tuple[str, ...]] = ("realm", "region")
    list_select_related = ["realm", "region"]
    list_filter = [GameFilter, RealmFilter]
    ordering = ["pk"]
    search_fields = ["region__key__exact", "region__name"]

    def filter_by_identity(self, game: Game, entry: Any) -> QuerySet[Any]:
        return self.get_game_queryset(game).filter(realm__key=entry.realm, region__key=entry.region)


@admin.register(Garrison)
class GarrisonAdmin(RealmRegionAdmin):
    section = "garrisons"
    entry_schema = GarrisonEntry
    list_display = ["region", "realm", "risk", "fallback"]


@admin.register(SpyNetwork)
class SpyNetworkAdmin(RealmRegionAdmin):
    section = "spies"
    entry_schema = SpyEntry
    list_display = ["region", "realm", "task"]


@admin.register(Levy)
class LevyAdmin(RealmRegionAdmin):
    section = "levies"
    entry_schema = LevyEntry
    identity_fields = (*RealmRegionAdmin.identity_fields, "type")
    ruleset_key_fields = {"type": "troop_types"}
    list_display = ["region", "realm", "type", "men"]

    def filter_by_identity(self, game: Game, entry: LevyEntry) -> QuerySet[Levy]:
        return super().filter_by_identity(game, entry).filter(type=entry.type)
