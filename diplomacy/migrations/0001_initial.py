import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("realms", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Bond",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                        ]
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="bonds", to="realms.game"
                    ),
                ),
                (
                    "one",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"),
                ),
            ],
            options={
                "verbose_name": "relation",
                "constraints": [
                    models.UniqueConstraint(fields=("one", "other"), name="one_relation_per_pair"),
                    models.CheckConstraint(condition=models.Q(("one__lt", models.F("other"))), name="pair_in_order"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Treaty",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "number",
                    models.PositiveIntegerField(default=1, help_text="Counts what this realm has sent to the other."),
                ),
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
                        ]
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("declared", "Declared"),
                            ("offered", "Offered"),
                            ("accepted", "Accepted"),
                            ("withdrawn", "Withdrawn"),
                            ("overtaken", "Overtaken by a later change"),
                        ],
                        max_length=16,
                    ),
                ),
                ("turn", models.PositiveIntegerField(help_text="The turn that was open when it was made.")),
                (
                    "effective_turn",
                    models.PositiveIntegerField(blank=True, help_text="Only if declared or accepted.", null=True),
                ),
                (
                    "last_turn",
                    models.PositiveIntegerField(
                        blank=True, help_text="The last in which an offer can be taken.", null=True
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="treaties",
                        to="realms.game",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"),
                ),
                (
                    "realm",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"),
                ),
            ],
            options={
                "verbose_name_plural": "treaties",
                "indexes": [models.Index(fields=["game", "effective_turn"], name="diplomacy_t_game_id_920ebd_idx")],
            },
        ),
    ]
