import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("realms", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "undone_by",
                    models.PositiveIntegerField(
                        db_default=0,
                        default=0,
                        editable=False,
                        help_text="The number of the rollback that undid it, or 0.",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(choices=[("sealed", "Sealed"), ("done", "Done")], default="sealed", max_length=16),
                ),
                ("sealed_at", models.DateTimeField(auto_now_add=True)),
                ("done_at", models.DateTimeField(blank=True, null=True)),
                (
                    "lease_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When the sweep queues it again, if sealed."
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0, help_text="How many have begun.")),
                ("failures", models.PositiveIntegerField(default=0, help_text="How many attempts ended in an error.")),
                ("stopped", models.BooleanField(default=False, help_text="The sweep has given up on it.")),
                ("error", models.TextField(blank=True, help_text="Why the last attempt failed.")),
                ("battles", models.PositiveIntegerField(default=0)),
                ("digest", models.CharField(blank=True, max_length=64)),
                (
                    "engine",
                    models.CharField(blank=True, help_text="The version of the code that resolved it.", max_length=64),
                ),
                (
                    "seconds",
                    models.JSONField(
                        blank=True, default=dict, help_text="Spent on load, resolve and store, and in total."
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="realms.game",
                    ),
                ),
                (
                    "ruleset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="turns", to="realms.rulesetversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="schedule",
                        serialize=False,
                        to="realms.game",
                    ),
                ),
                ("every_seconds", models.PositiveIntegerField(blank=True, null=True)),
                ("cron", models.CharField(blank=True, max_length=200)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                (
                    "when_ready",
                    models.BooleanField(default=False, help_text="Run the turn early once every realm is ready."),
                ),
                ("paused", models.BooleanField(default=False)),
                (
                    "deadline",
                    models.DateTimeField(
                        blank=True, db_index=True, help_text="When the open turn is sealed.", null=True
                    ),
                ),
                (
                    "planned_at",
                    models.DateTimeField(default=django.utils.timezone.now, help_text="When the deadline was set."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "turn",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="checkpoint",
                        serialize=False,
                        to="turns.turn",
                    ),
                ),
                ("eve", models.BinaryField()),
                ("batches", models.PositiveIntegerField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("seconds", models.JSONField(help_text="Spent before it was made.")),
            ],
        ),
        migrations.CreateModel(
            name="OrderBook",
            fields=[
                (
                    "turn",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="order_book",
                        serialize=False,
                        to="turns.turn",
                    ),
                ),
                ("rows", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "turn",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="snapshot",
                        serialize=False,
                        to="turns.turn",
                    ),
                ),
                ("inputs", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Readiness",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="readiness", to="realms.game"
                    ),
                ),
                (
                    "realm",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="readiness", to="realms.realm"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RemovedRealm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                (
                    "former_id",
                    models.PositiveBigIntegerField(
                        help_text="Events name their audience by it. No other realm gets it."
                    ),
                ),
                ("turn", models.PositiveIntegerField(help_text="The turn that was open when it was removed.")),
                ("rows", models.BinaryField(help_text="Its treaties, invitations and sight of battles, packed.")),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="removed_realms", to="realms.game"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FormerPlayer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("captain", models.CharField(blank=True, max_length=200)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_places",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="players", to="turns.removedrealm"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rollback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(help_text="Counts up in each game.")),
                ("from_turn", models.PositiveIntegerField(help_text="The turn that was open before.")),
                ("to_turn", models.PositiveIntegerField(help_text="The turn that it opened again.")),
                ("actor", models.CharField(blank=True, max_length=150)),
                ("reason", models.CharField(blank=True, max_length=200)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("world", models.BinaryField(help_text="The world as it stood before, packed.")),
                ("rows", models.BinaryField(help_text="The orders and reports that it removed, packed.")),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rollbacks",
                        to="realms.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(max_length=2000)),
                ("secret", models.CharField(max_length=64)),
                ("kinds", models.JSONField(default=list, help_text="The kinds of event to send. Empty is all.")),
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
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                        to="turns.webhook",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("fighting", models.BinaryField()),
                (
                    "checkpoint",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="turns.checkpoint",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("state", "sealed"), ("undone_by", 0)), fields=["lease_until"], name="sealed_turns"
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(fields=("game", "undone_by", "number"), name="one_turn_per_number"),
        ),
        migrations.AddConstraint(
            model_name="rollback",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="one_rollback_per_number"),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("webhook", "game"), name="one_delivery_per_game"),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(fields=("checkpoint", "number"), name="one_result_per_batch"),
        ),
    ]
