from datetime import timedelta
from typing import Any

from django.db import migrations, models
from django.utils import timezone

LEASE_DURATION = timedelta(minutes=5)


def shift_lease_times(apps: Any, schema_editor: Any, offset: timedelta) -> None:
    jobs = apps.get_model("common", "Job").objects.using(schema_editor.connection.alias)
    jobs.update(lease_until=models.F("lease_until") + offset)


class Migration(migrations.Migration):
    """Convert the time of a job's last heartbeat to the expiry of its lease."""

    dependencies = [("common", "0001_initial")]

    operations = [
        migrations.RenameField("job", "touched", "lease_until"),
        migrations.AlterField(
            "job",
            "lease_until",
            models.DateTimeField(default=timezone.now, help_text="When it counts as lost, if still unfinished."),
        ),
        migrations.AlterField(
            "job",
            "attempts",
            models.PositiveIntegerField(default=0, help_text="The number of attempts that have started."),
        ),
        migrations.RunPython(
            lambda apps, schema_editor: shift_lease_times(apps, schema_editor, LEASE_DURATION),
            lambda apps, schema_editor: shift_lease_times(apps, schema_editor, -LEASE_DURATION),
        ),
    ]
