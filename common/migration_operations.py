"""Operations for migrations that move or rename a model. Their effect must not change once released."""

from typing import Any

from django.db import migrations


def release_model(model_name: str, new_table: str) -> migrations.SeparateDatabaseAndState:
    """Remove `model_name` from its app and rename its table to `new_table`, for another app to declare."""
    return migrations.SeparateDatabaseAndState(
        database_operations=[migrations.AlterModelTable(model_name, new_table)],
        state_operations=[migrations.DeleteModel(model_name)],
    )


def transfer_permissions(old_label: str, new_label: str) -> migrations.RunPython:
    """Rename the content type and permissions of a model, so that users and groups keep what they were granted.

    Both labels have the form `app_label.model_name`, in lower case.
    """
    return migrations.RunPython(
        lambda apps, editor: _rename_permissions(apps, editor.connection.alias, old_label, new_label),
        lambda apps, editor: _rename_permissions(apps, editor.connection.alias, new_label, old_label),
    )


def _rename_permissions(apps: Any, alias: str, old_label: str, new_label: str) -> None:
    (old_app, old_model), (new_app, new_model) = old_label.split("."), new_label.split(".")
    content_types = apps.get_model("contenttypes", "ContentType").objects.using(alias)
    # This matches no row after RenameModel, which renames the content type but not the permissions.
    content_types.filter(app_label=old_app, model=old_model).update(app_label=new_app, model=new_model)
    permissions = apps.get_model("auth", "Permission").objects.using(alias)
    permissions = permissions.filter(content_type__app_label=new_app, content_type__model=new_model)
    for action in ("add", "change", "delete", "view"):
        permissions.filter(codename=f"{action}_{old_model}").update(codename=f"{action}_{new_model}")
