import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from common.migration_operations import transfer_permissions


class Migration(migrations.Migration):
    """Declare models whose tables the dependencies have created and renamed."""

    dependencies = [("turns", "0004_move_webhooks")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Webhook",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("url", models.CharField(max_length=2000)),
                        ("secret", models.CharField(max_length=64)),
                        (
                            "kinds",
                            models.JSONField(default=list, help_text="The kinds of event to send. Empty is all."),
                        ),
                        (
                            "disabled_reason",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("gone", "the receiver answered 410"),
                                    ("restored", "it was restored from a backup"),
                                ],
                                help_text="Empty if enabled.",
                                max_length=16,
                            ),
                        ),
                        (
                            "throttled_until",
                            models.DateTimeField(
                                help_text="From Retry-After; applies to every game's delivery.", null=True
                            ),
                        ),
                        (
                            "game",
                            models.ForeignKey(
                                help_text="None is all games.",
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="webhooks",
                                to="realms.game",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Delivery",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "last_event",
                            models.PositiveBigIntegerField(default=0, help_text="All up to this one have been taken."),
                        ),
                        (
                            "due_at",
                            models.DateTimeField(
                                default=django.utils.timezone.now, help_text="No sender starts on it before this."
                            ),
                        ),
                        ("failures", models.PositiveIntegerField(default=0, help_text="In a row.")),
                        ("error", models.TextField(blank=True)),
                        (
                            "game",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="deliveries", to="realms.game"
                            ),
                        ),
                        (
                            "webhook",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="deliveries",
                                to="operations.webhook",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("webhook", "game"), name="one_delivery_per_game")
                        ],
                    },
                ),
            ]
        ),
        transfer_permissions("turns.delivery", "operations.delivery"),
        transfer_permissions("turns.webhook", "operations.webhook"),
    ]
