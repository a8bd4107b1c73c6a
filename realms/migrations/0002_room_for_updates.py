from typing import Any

from django.db import migrations


def leave_room(apps: Any, editor: Any) -> None:
    """A turn may rewrite every unit. With room for the new row on its page, PostgreSQL need not touch the indexes."""
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE realms_unit SET (fillfactor = 45)")


class Migration(migrations.Migration):
    dependencies = [("realms", "0001_initial")]
    operations = [migrations.RunPython(leave_room, migrations.RunPython.noop)]
