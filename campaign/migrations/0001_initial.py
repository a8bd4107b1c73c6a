import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("realms", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Clock",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turns_played", models.PositiveIntegerField()),
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="clock", to="realms.game"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Commander",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("risk", models.PositiveSmallIntegerField()),
                ("fallback", models.SmallIntegerField(choices=[(0, "retreat"), (1, "defend"), (2, "manoeuvre")])),
                ("key", models.CharField(max_length=64)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("skill", models.PositiveSmallIntegerField()),
                ("reputation", models.FloatField(blank=True, null=True)),
                ("activity", models.PositiveSmallIntegerField()),
                ("loyalty", models.PositiveSmallIntegerField()),
                ("popularity", models.PositiveSmallIntegerField()),
                ("health", models.PositiveSmallIntegerField()),
                ("seniority", models.PositiveIntegerField()),
                ("laid_up_turns", models.PositiveIntegerField()),
                ("term_turns", models.PositiveIntegerField()),
                ("stores", models.PositiveBigIntegerField()),
                ("destination", models.CharField(blank=True, max_length=64)),
                ("path", models.TextField(blank=True)),
                ("underway", models.PositiveBigIntegerField()),
                ("takes_over", models.CharField(blank=True, max_length=64)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="commanders",
                        to="realms.game",
                    ),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="commanders", to="realms.realm"
                    ),
                ),
                (
                    "region",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="commanders", to="realms.region"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Follower",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "commander",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="followers", to="campaign.commander"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="followers", to="realms.game"
                    ),
                ),
                (
                    "unit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="follower", to="realms.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Garrison",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("risk", models.PositiveSmallIntegerField()),
                ("fallback", models.SmallIntegerField(choices=[(0, "retreat"), (1, "defend"), (2, "manoeuvre")])),
                (
                    "game",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.game"),
                ),
                (
                    "realm",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"),
                ),
                (
                    "region",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.region"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Levy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("type", models.CharField(max_length=64)),
                ("men", models.PositiveIntegerField()),
                (
                    "game",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.game"),
                ),
                (
                    "realm",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"),
                ),
                (
                    "region",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.region"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "levies",
            },
        ),
        migrations.CreateModel(
            name="SpyNetwork",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("task", models.SmallIntegerField(choices=[(0, "watch"), (1, "bribe"), (2, "assassinate")])),
                (
                    "game",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.game"),
                ),
                (
                    "realm",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"),
                ),
                (
                    "region",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.region"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TurnReport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn", models.PositiveIntegerField()),
                ("chronicle", models.BinaryField()),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turn_reports",
                        to="realms.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CampaignOrder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=16)),
                ("subject", models.CharField(blank=True, max_length=129)),
                ("details", models.JSONField()),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="campaign_orders",
                        to="realms.game",
                    ),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="campaign_orders",
                        to="realms.realm",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["game", "turn"], name="campaign_ca_game_id_692dc0_idx")],
                "constraints": [
                    models.UniqueConstraint(fields=("realm", "turn", "kind", "subject"), name="one_order_per_subject")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="commander",
            constraint=models.UniqueConstraint(fields=("game", "key"), name="one_commander_per_key"),
        ),
        migrations.AddConstraint(
            model_name="turnreport",
            constraint=models.UniqueConstraint(fields=("game", "turn"), name="one_report_per_turn"),
        ),
    ]
