from typing import Any

from django.db import migrations, models

APP_LABELS = ("auth", "realms", "diplomacy", "battles", "campaign", "turns", "web")


def set_code_point_collation(apps: Any, editor: Any) -> None:
    """Makes PostgreSQL sort keys, names and usernames by code point, as SQLite and Python do, in any locale.

    `db_collation` cannot express this, because the two databases have no collation name in common.
    """
    if editor.connection.vendor != "postgresql":
        return
    for model in apps.get_models():
        clauses = [
            f'ALTER COLUMN {editor.quote_name(field.column)} TYPE {field.db_type(editor.connection)} COLLATE "C"'
            for field in model._meta.local_fields
            if isinstance(field, models.CharField)
        ]
        if clauses and model._meta.app_label in APP_LABELS:
            editor.execute(f"ALTER TABLE {editor.quote_name(model._meta.db_table)} {', '.join(clauses)}")


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("realms", "0002_room_for_updates"),
        ("diplomacy", "0001_initial"),
        ("battles", "0001_initial"),
        ("campaign", "0001_initial"),
        ("turns", "0001_initial"),
        ("web", "0001_initial"),
    ]
    operations = [migrations.RunPython(set_code_point_collation, migrations.RunPython.noop)]
