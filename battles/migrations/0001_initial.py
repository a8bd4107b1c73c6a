import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("realms", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Battle",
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
                ("turn", models.PositiveIntegerField()),
                ("region", models.CharField(help_text="By key: a report outlives its region.", max_length=64)),
                (
                    "number",
                    models.PositiveIntegerField(help_text="Its place among the region's battles in the turn, from 1."),
                ),
                ("winner", models.SmallIntegerField(choices=[(0, "attacker"), (1, "defender"), (2, "neutral")])),
                (
                    "relation",
                    models.SmallIntegerField(
                        choices=[
                            (0, "hatred"),
                            (1, "war"),
                            (2, "neutral"),
                            (3, "peace"),
                            (4, "alliance"),
                            (5, "federation"),
                        ],
                        db_default=2,
                        default=2,
                        help_text="Between the two leaders, when they fought.",
                    ),
                ),
                ("report", models.BinaryField()),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="battles",
                        to="realms.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlanOrder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("text", models.TextField(blank=True, help_text="The plan, as JSON.")),
                ("turn", models.PositiveIntegerField()),
                (
                    "game",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.game"),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StandingPlan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("text", models.TextField(blank=True, help_text="The plan, as JSON.")),
                (
                    "game",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.game"),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Witness",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("side", models.SmallIntegerField(choices=[(0, "attacker"), (1, "defender"), (2, "neutral")])),
                (
                    "battle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="witnesses", to="battles.battle"
                    ),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "witnesses",
            },
        ),
        migrations.AddIndex(
            model_name="battle",
            index=models.Index(fields=["game", "undone_by", "relation", "turn"], name="battles_bat_game_id_79d3c7_idx"),
        ),
        migrations.AddConstraint(
            model_name="battle",
            constraint=models.UniqueConstraint(
                fields=("game", "undone_by", "turn", "region", "number"), name="one_battle_per_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="planorder",
            constraint=models.UniqueConstraint(fields=("realm", "key", "turn"), name="one_plan_per_key_and_turn"),
        ),
        migrations.AddConstraint(
            model_name="standingplan",
            constraint=models.UniqueConstraint(fields=("realm", "key"), name="one_plan_per_key"),
        ),
        migrations.AddConstraint(
            model_name="witness",
            constraint=models.UniqueConstraint(fields=("realm", "battle"), name="one_witness_per_realm"),
        ),
    ]
