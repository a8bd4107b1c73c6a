"""The admin of the relations between realms."""

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from common.admin.pages import get_actor_name
from common.json_schema import SchemaNode
from diplomacy.models import RealmRelation
from realms.admin.changelists import GameFilter, RealmFilter
from realms.admin.entities import EntityAdmin, EntityValues, build_pair_filter
from realms.models import Game
from realmwar.core.errors import ErrorPath
from realmwar.diplomacy.relations import Relation
from realmwar.formats.world_files.schema import RelationEntry
from turns.actions.editing import save_entity


class EitherRealmFilter(RealmFilter):
    def filter_by_choice(self, queryset: QuerySet[RealmRelation], pk: int) -> QuerySet[RealmRelation]:
        return queryset.filter(Q(one=pk) | Q(other=pk))


@admin.register(RealmRelation)
class RealmRelationAdmin(EntityAdmin):
    """A neutral pair has no row, so deleting a relation sets it to neutral."""

    section = "relations"
    entry_schema = RelationEntry
    identity_fields = ("one", "other")
    list_display = ["one", "other", "relation"]
    list_select_related = ["one", "other"]
    list_filter = [GameFilter, "relation", EitherRealmFilter]
    ordering = ["one_id", "other_id"]
    search_fields = ["one__key", "other__key", "one__name", "other__name"]

    def get_field_schemas(self) -> dict[str, SchemaNode]:
        return {name: {"type": "string"} for name in self.identity_fields} | super().get_field_schemas()

    def to_file_entry(self, values: EntityValues) -> EntityValues:
        return {
            "between": [values.get(name, "") for name in self.identity_fields],
            "relation": values.get("relation", "neutral"),
        }

    def to_field_path(self, entry_path: ErrorPath) -> ErrorPath:
        if entry_path[:1] != ("between",):
            return entry_path
        return ("other",) if entry_path[1:2] == (1,) else ("one",)

    def filter_by_identity(self, game: Game, entry: RelationEntry) -> QuerySet[RealmRelation]:
        return self.get_game_queryset(game).filter(build_pair_filter("one", "other", entry.between))

    def delete_entity(self, request: HttpRequest, relation: RealmRelation) -> None:
        entry = self.to_file_entry(self.get_field_values(relation) | {"relation": Relation.NEUTRAL.label})
        queryset = RealmRelation.objects.filter(pk=relation.pk)
        save_entity(relation.game, self.section, entry, queryset, is_new=False, actor=get_actor_name(request))
