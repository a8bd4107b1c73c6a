from datetime import timedelta
from typing import Any

from django.db import migrations

SESSION_LIFETIME = timedelta(days=30)
TOLERANCE = timedelta(hours=1)


def mark_session_tokens(apps: Any, schema_editor: Any) -> None:
    """Existing tokens do not record their origin, so the lifetime identifies those issued by a sign-in."""
    alias, session_model = schema_editor.connection.alias, apps.get_model("web", "SessionToken")
    tokens = apps.get_model("knox", "AuthToken").objects.using(alias).exclude(expiry=None)
    session_model.objects.using(alias).bulk_create(
        session_model(token_id=digest)
        for digest, created, expiry in tokens.values_list("digest", "created", "expiry")
        if abs(expiry - created - SESSION_LIFETIME) < TOLERANCE
    )


class Migration(migrations.Migration):
    dependencies = [("web", "0002_session_token")]

    operations = [migrations.RunPython(mark_session_tokens, migrations.RunPython.noop)]
