"""The admins of realms, regions, units and routes.

Stances and stance caps are shown with the pending orders applied, so that an admin can override an order.
"""

from django.contrib import admin
from django.db.models import Model, QuerySet

from accounts.models import Player
from battles.models import Battle
from campaign.models import Commander
from common.field_labels import format_input_value
from common.json_schema import SchemaNode, get_resolved_schema
from diplomacy.models import RealmRelation
from realms.admin.changelists import GameFilter, RealmFilter, build_changelist_url
from realms.admin.entities import EntityAdmin, EntityValues, build_pair_filter
from realms.models import Game, Realm, Region, Route, Unit
from realms.queries.units import annotate_pending_caps, annotate_pending_orders
from realmwar.battles.ruleset import Overrides
from realmwar.formats.world_files.schema import RealmEntry, RegionEntry, RouteEntry, UnitEntry
from realmwar.state.units import Stance
from turns.queries.world import load_latest_ruleset


def _get_pending_stances(entity: Model, annotated_entity: Model | None, **annotation_names: str) -> EntityValues:
    """Return the label of each stance field in `annotation_names`, read from its annotation on `annotated_entity`.

    If `annotated_entity` is None because the row was just deleted, the fields of `entity` are used.
    """
    return {
        field_name: Stance(getattr(annotated_entity, annotation_name, getattr(entity, field_name))).label
        for field_name, annotation_name in annotation_names.items()
    }


@admin.register(Realm)
class RealmAdmin(EntityAdmin):
    section = "realms"
    entry_schema = RealmEntry
    ruleset_key_fields = {"profile": "campaign.profiles"}
    list_display = ["key", "name", "stance_cap"]

    def get_field_values(self, realm: Realm) -> EntityValues:
        annotated_realm = annotate_pending_caps(realm.game, Realm.objects.filter(pk=realm.pk)).first()
        return super().get_field_values(realm) | _get_pending_stances(realm, annotated_realm, stance_cap="ordered_cap")

    def get_related_links(self, realm: Realm) -> dict[str, str]:
        models = {"Units": Unit, "Relations": RealmRelation, "Battles": Battle, "Players": Player}
        links = {title: build_changelist_url(model, realm.game_id, realm=realm.pk) for title, model in models.items()}
        return links | {"Regions": build_changelist_url(Region, realm.game_id, owner=realm.pk)}


class OwnerFilter(RealmFilter):
    title = "owner"
    parameter_name = "owner__id__exact"


@admin.register(Region)
class RegionAdmin(EntityAdmin):
    section = "regions"
    entry_schema = RegionEntry
    ruleset_key_fields = {"terrain": "terrains"}
    list_display = ["key", "name", "terrain", "owner", "walls"]
    list_select_related = ["owner"]
    list_filter = [GameFilter, OwnerFilter]

    def get_related_links(self, region: Region) -> dict[str, str]:
        return {
            "Units": build_changelist_url(Unit, region.game_id, region=region.pk),
            "Routes": f"{build_changelist_url(Route, region.game_id)}&q={region.key}",
            "Battles": f"{build_changelist_url(Battle, region.game_id)}&q={region.key}",
        }


@admin.register(Unit)
class UnitAdmin(EntityAdmin):
    section = "units"
    entry_schema = UnitEntry
    ruleset_key_fields = {"type": "troop_types"}
    collapsed_fields = tuple(Overrides.model_fields)
    collapsed_title = "Values in which it differs from its troop type"
    list_display = ["key", "name", "realm", "region", "type", "men", "morale", "stance", "stance_cap"]
    list_select_related = ["realm", "region"]
    list_filter = [GameFilter, "stance", "must_retreat", RealmFilter]

    def get_field_schemas(self) -> dict[str, SchemaNode]:
        return {
            **super().get_field_schemas(),
            "commander": get_resolved_schema(UnitEntry)["properties"]["commander"],
            **get_resolved_schema(Overrides)["properties"],
        }

    def get_field_values(self, unit: Unit) -> EntityValues:
        annotated_unit = annotate_pending_orders(unit.game, Unit.objects.filter(pk=unit.pk)).first()
        stances = _get_pending_stances(unit, annotated_unit, stance="ordered_stance", stance_cap="ordered_cap")
        commander_key = Commander.objects.filter(followers__unit=unit).values_list("key", flat=True).first()
        return super().get_field_values(unit) | (unit.overrides or {}) | stances | {"commander": commander_key}

    def get_field_notes(self, unit: Unit) -> dict[str, str]:
        troop_type = load_latest_ruleset(unit.game).troop_types[unit.type]
        return {
            name: f"its type has {format_input_value(getattr(troop_type, name))}" for name in Overrides.model_fields
        }

    def get_related_links(self, unit: Unit) -> dict[str, str]:
        return {f"Units at {unit.region}": build_changelist_url(Unit, unit.game_id, region=unit.region_id)}

    def get_related_model(self, field_name: str) -> type[Model] | None:
        return Commander if field_name == "commander" else super().get_related_model(field_name)


@admin.register(Route)
class RouteAdmin(EntityAdmin):
    section = "routes"
    entry_schema = RouteEntry
    identity_fields = ("from", "to", "kind")
    list_display = ["__str__", "get_kind", "points"]
    list_select_related = ["start", "end"]
    ordering = ["pk"]
    search_fields = ["start__key__exact", "end__key__exact", "start__name", "end__name"]

    @admin.display(description="kind")
    def get_kind(self, route: Route) -> str:
        return "sea" if route.by_sea else "land"

    def get_field_schemas(self) -> dict[str, SchemaNode]:
        properties = get_resolved_schema(RouteEntry)["properties"]
        return {name: properties[name] for name in self.identity_fields} | super().get_field_schemas()

    def get_field_values(self, route: Route) -> EntityValues:
        identity = {"from": route.start.key, "to": route.end.key, "kind": self.get_kind(route)}
        return super().get_field_values(route) | identity

    def get_related_model(self, field_name: str) -> type[Model] | None:
        return Region if field_name in ("from", "to") else super().get_related_model(field_name)

    def filter_by_identity(self, game: Game, entry: RouteEntry) -> QuerySet[Route]:
        endpoint_filter = build_pair_filter("start", "end", [entry.start, entry.end])
        return game.routes.filter(endpoint_filter, by_sea=entry.kind == "sea")
