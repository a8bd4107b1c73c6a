"""The base admin of world entities. Each is edited as an entry of a world file, with that entry's validation."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, ClassVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from common.admin.cascades import count_dependents, list_missing_permissions
from common.admin.forms import FieldSpec, SchemaForm
from common.admin.pages import add_error_message, get_actor_name, render_admin_page
from common.json_schema import SchemaNode, get_resolved_schema
from realms.actions.locking import lock_game
from realms.admin.changelists import GameScopedAdmin, build_changelist_url, get_selected_game
from realms.admin.pages import render_game_selection
from realms.admin.suggestions import build_suggestions_url
from realms.models import Game
from realms.models.world import KeyedModel
from realmwar.core.errors import ErrorPath, RequestError
from realmwar.core.schema import Schema, parse_schema
from turns.actions.editing import remove_entity, save_entity
from turns.queries.world import load_latest_ruleset

EntityValues = dict[str, Any]


def build_pair_filter(first_field: str, second_field: str, keys: Sequence[str]) -> Q:
    """Match the rows whose foreign keys `first_field` and `second_field` refer to the two `keys`, in either order."""
    forward, backward = (
        Q((f"{first_field}__key", first_key), (f"{second_field}__key", second_key))
        for first_key, second_key in (keys, keys[::-1])
    )
    return forward | backward


class EntityAdmin(GameScopedAdmin):
    """By default, `key` identifies an entity, and each field of its entry maps to the model field of the same name."""

    section: ClassVar[str]
    """The world file section that lists the entities."""
    entry_schema: ClassVar[type[Schema]]
    identity_fields: ClassVar[tuple[str, ...]] = ("key",)
    """The form fields that identify an entity. They are read-only once it exists."""
    ruleset_key_fields: ClassVar[dict[str, str]] = {}
    """For each field that holds a ruleset key, the dotted path of the ruleset collection that defines the keys."""
    collapsed_fields: ClassVar[tuple[str, ...]] = ()
    """The form fields in a collapsible section, which starts open only if one of them has a value."""
    collapsed_title: ClassVar[str] = ""
    ordering = ["game_id", "key"]
    search_fields = ["key", "name"]

    def get_field_schemas(self) -> dict[str, SchemaNode]:
        """Return the schema of each form field, in display order."""
        model_fields = self._get_model_field_names()
        properties = get_resolved_schema(self.entry_schema)["properties"]
        return {name: schema for name, schema in properties.items() if name in model_fields}

    def get_field_values(self, entity: Any) -> EntityValues:
        """Return the current value of each form field of `entity`, as a world file would have it."""
        model_fields = self._get_model_field_names()
        return {name: _get_entry_value(entity, name) for name in self.get_field_schemas() if name in model_fields}

    def get_field_notes(self, entity: Any) -> dict[str, str]:
        """Return the text to show beside the form fields of `entity`, by field name."""
        return {}

    def get_related_links(self, entity: Any) -> dict[str, str]:
        """Return the URLs of the changelists that the page of `entity` links to, by link text."""
        return {}

    def get_related_model(self, field_name: str) -> type[Model] | None:
        """Return the model whose keys the form field `field_name` holds, if any."""
        return next((field.related_model for field in self.opts.fields if field.name == field_name), None)

    def to_file_entry(self, values: EntityValues) -> EntityValues:
        """Convert form `values` to a world file entry."""
        return values

    def to_field_path(self, entry_path: ErrorPath) -> ErrorPath:
        """Convert a path in a world file entry to the path of its form field."""
        return entry_path

    def filter_by_identity(self, game: Game, entry: Any) -> QuerySet[Any]:
        """Select the row of `game`, if any, that has the identity of `entry`, an instance of `entry_schema`."""
        return self.get_game_queryset(game).filter(key=entry.key)

    def get_game_queryset(self, game: Game) -> QuerySet[Any]:
        queryset: QuerySet[Any] = self.model._default_manager.filter(game=game)
        return queryset

    def delete_entity(self, request: HttpRequest, entity: Any) -> None:
        remove_entity(entity.game, self.section, self._get_identity(entity), get_actor_name(request))

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        title = f"New {self.opts.verbose_name}"
        if (game := get_selected_game(request)) is None:
            return render_game_selection(request, title)
        form = SchemaForm(self._iter_field_specs(game, {}, {}), request.POST if request.method == "POST" else None)
        if form.is_valid() and self._try_save(request, game, form, None):
            return self._redirect_to_changelist(request, game)
        return self._render_form(request, game, title, form, can_edit=True)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        entity, can_edit = self._get_entity_or_404(request, object_id), self.has_change_permission(request)
        if request.method == "POST" and not can_edit:
            raise PermissionDenied
        game, values = entity.game, self.get_field_values(entity)
        notes = _get_related_names(entity, values) | self.get_field_notes(entity)
        specs = [spec for spec in self._iter_field_specs(game, values, notes) if spec.name not in self.identity_fields]
        form = SchemaForm(specs, request.POST if request.method == "POST" else None)
        if form.is_valid() and self._try_save(request, game, form, entity):
            # Setting a relation to neutral deletes its row.
            if self.get_game_queryset(game).filter(pk=entity.pk).exists():
                return redirect(request.get_full_path())
            return self._redirect_to_changelist(request, game)
        return self._render_form(
            request,
            game,
            f"{str(self.opts.verbose_name).capitalize()}: {entity}",
            form,
            entity=entity,
            identity={name: values[name] for name in self.identity_fields},
            related_links=self.get_related_links(entity),
            can_edit=can_edit,
            can_delete=self.has_delete_permission(request),
        )

    def delete_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_delete_permission(request):
            raise PermissionDenied
        entity = self._get_entity_or_404(request, object_id)
        if request.method == "POST":
            try:
                with lock_game(entity.game_id):
                    is_permitted = not list_missing_permissions(request, count_dependents(entity))
                    if is_permitted:
                        self.delete_entity(request, entity)
            except RequestError as error:
                add_error_message(request, error)
            else:
                if is_permitted:
                    messages.success(request, f"Deleted {entity}.")
                    return self._redirect_to_changelist(request, entity.game)
        return self._render_delete_page(request, entity)

    def _get_model_field_names(self) -> set[str]:
        return {field.name for field in self.opts.fields}

    def _get_identity(self, entity: Any) -> EntityValues:
        return {name: value for name, value in self.get_field_values(entity).items() if name in self.identity_fields}

    def _get_entity_or_404(self, request: HttpRequest, object_id: str) -> Any:
        if (entity := self.get_object(request, object_id)) is None:
            raise Http404
        return entity

    def _iter_field_specs(self, game: Game, values: EntityValues, notes: Mapping[str, str]) -> Iterator[FieldSpec]:
        ruleset = load_latest_ruleset(game)
        for name, schema in self.get_field_schemas().items():
            if name in self.ruleset_key_fields:
                schema = schema | {"enum": list(attrgetter(self.ruleset_key_fields[name])(ruleset))}
            elif name == "meta":
                schema = schema | {"description": "The game's own data, which realmwar only keeps."}
            suggestions_url = build_suggestions_url(game, model) if (model := self.get_related_model(name)) else ""
            value = values.get(name, schema.get("default"))
            yield FieldSpec((name,), schema, value, note=notes.get(name, ""), suggestions_url=suggestions_url)

    def _try_save(self, request: HttpRequest, game: Game, form: SchemaForm, entity: Any) -> bool:
        """Save the valid `form` to `entity`, or as a new entity if that is None.

        Return False, with the errors added to `form`, if the change is rejected.
        """
        values, is_new = dict(form.cleaned_data), entity is None
        try:
            if is_new:
                entry = self.to_file_entry(values)
                queryset = self.filter_by_identity(game, parse_schema(self.entry_schema, entry, (self.section, 0)))
            else:
                entry = self.to_file_entry(self._get_identity(entity) | values)
                queryset = self.get_game_queryset(game).filter(pk=entity.pk)
            if values or is_new:
                save_entity(game, self.section, entry, queryset, is_new=is_new, actor=get_actor_name(request))
        except RequestError as error:
            # A path into the world file starts with the section and the entry's index.
            form.add_request_error(
                error, lambda path: self.to_field_path(path[2:] if path[:1] == (self.section,) else path)
            )
            return False
        messages.success(request, "Saved." if values else "There was nothing to save.")
        return True

    def _render_form(
        self, request: HttpRequest, game: Game, title: str, form: SchemaForm, **context: Any
    ) -> HttpResponse:
        collapsed_fields = [form[name] for name in self.collapsed_fields]
        return render_admin_page(
            request,
            "realms/admin/entity_form.html",
            title,
            form.status_code,
            game=game,
            form=form,
            opts=self.opts,
            main_fields=[field for field in form if field.name not in self.collapsed_fields],
            collapsed_fields=collapsed_fields,
            collapsed_title=self.collapsed_title,
            is_expanded=any(field.value() for field in collapsed_fields),
            **context,
        )

    def _render_delete_page(self, request: HttpRequest, entity: Any) -> HttpResponse:
        counts_by_model = count_dependents(entity)
        missing_permissions = list_missing_permissions(request, counts_by_model)
        return render_admin_page(
            request,
            "realms/admin/confirm_delete.html",
            f"Delete {entity}?",
            403 if missing_permissions and request.method == "POST" else 200,
            game=entity.game,
            object=entity,
            opts=self.opts,
            dependent_counts={model._meta.verbose_name_plural: count for model, count in counts_by_model.items()},
            missing_permissions=missing_permissions,
        )

    def _redirect_to_changelist(self, request: HttpRequest, game: Game) -> HttpResponse:
        can_view = self.has_view_or_change_permission(request)
        return redirect(build_changelist_url(self.model, game.pk) if can_view else "admin:index")


def _get_entry_value(entity: Any, field_name: str) -> Any:
    """Return a model field's value as a world file has it: JSON decoded, a choice as its label, a row as its key."""
    value = getattr(entity, field_name)
    if field_name == "meta":
        return json.loads(value) if value else None
    if hasattr(entity, f"get_{field_name}_display"):
        return getattr(entity, f"get_{field_name}_display")()
    return value.key if isinstance(value, Model) else value  # type: ignore[attr-defined]


def _get_related_names(entity: Any, field_names: Iterable[str]) -> dict[str, str]:
    """For each of `field_names` that is a foreign key of `entity` to another entity, return that entity's name."""
    return {
        name: related.name for name in field_names if isinstance(related := getattr(entity, name, None), KeyedModel)
    }
