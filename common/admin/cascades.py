"""The rows that a deletion cascades to. As in Django's admin, each registered model needs its own delete permission."""

from collections import defaultdict
from collections.abc import Iterable

from django.contrib import admin
from django.db.models import CASCADE, ForeignObjectRel, Model, Q
from django.http import HttpRequest


def count_dependents(instance: Model) -> dict[type[Model], int]:
    """Count, by registered model, the rows that are deleted with `instance`. Models without such rows are omitted."""
    conditions: dict[type[Model], Q] = defaultdict(Q)
    for relation in instance._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.on_delete is CASCADE:
            conditions[relation.field.model] |= Q((relation.field.name, instance))
    row_counts = {
        model: model._default_manager.filter(condition).count()
        for model, condition in conditions.items()
        if admin.site.is_registered(model)
    }
    return {model: row_count for model, row_count in row_counts.items() if row_count}


def list_missing_permissions(request: HttpRequest, models: Iterable[type[Model]]) -> list[str]:
    """Return the names of the delete permissions for `models` that the user of `request` lacks."""
    return [
        f"Can delete {model._meta.verbose_name}"
        for model in models
        if not admin.site.get_model_admin(model).has_delete_permission(request)
    ]
