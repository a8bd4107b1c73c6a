import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from common.migration_operations import transfer_permissions


class Migration(migrations.Migration):
    """Declare models whose tables the dependencies have created and renamed."""

    dependencies = [("realms", "0005_move_accounts_and_jobs")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Job",
                    fields=[
                        ("key", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                        ("kind", models.CharField(max_length=16)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("queued", "Queued"),
                                    ("running", "Running"),
                                    ("done", "Done"),
                                    ("failed", "Failed"),
                                ],
                                default="queued",
                                max_length=16,
                            ),
                        ),
                        ("progress", models.FloatField(default=0)),
                        ("attempts", models.PositiveSmallIntegerField(default=0)),
                        ("created", models.DateTimeField(auto_now_add=True, db_index=True)),
                        ("touched", models.DateTimeField(help_text="When it was last queued, or last showed life.")),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="jobs",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="RateLimitCounter",
                    fields=[
                        ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                        ("began", models.DateTimeField(db_index=True)),
                        ("count", models.PositiveIntegerField()),
                    ],
                ),
                migrations.CreateModel(
                    name="JobData",
                    fields=[
                        (
                            "job",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                related_name="data",
                                serialize=False,
                                to="common.job",
                            ),
                        ),
                        (
                            "content",
                            models.BinaryField(
                                help_text="The packed request; once the job is done, its compressed result."
                            ),
                        ),
                    ],
                ),
            ]
        ),
        transfer_permissions("realms.jobdata", "common.jobdata"),
        transfer_permissions("realms.job", "common.job"),
        transfer_permissions("realms.tally", "common.ratelimitcounter"),
    ]
