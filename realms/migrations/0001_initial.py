import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("secret", models.BinaryField(max_length=32)),
                (
                    "open_turn",
                    models.PositiveIntegerField(default=1, help_text="The turn that orders given now count for."),
                ),
                (
                    "resolved_turn",
                    models.PositiveIntegerField(default=0, help_text="The last turn whose results are stored."),
                ),
                ("last_event", models.PositiveBigIntegerField(default=0)),
                ("last_public_event", models.PositiveBigIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("key", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=16)),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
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
                        to="realms.job",
                    ),
                ),
                (
                    "content",
                    models.BinaryField(help_text="The packed request; once the job is done, its compressed result."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Realm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("meta", models.TextField(blank=True, help_text="The game's own data, as JSON.")),
                (
                    "stance_cap",
                    models.SmallIntegerField(
                        choices=[(0, "evasive"), (1, "defensive"), (2, "normal"), (3, "aggressive"), (4, "murderous")],
                        default=4,
                    ),
                ),
                (
                    "treasury",
                    models.BigIntegerField(
                        blank=True, help_text="Empty until the economy gives starting funds.", null=True
                    ),
                ),
                (
                    "computer",
                    models.BooleanField(db_default=False, default=False, help_text="Whether the computer runs it."),
                ),
                ("profile", models.CharField(blank=True, db_default="", default="", max_length=64)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="realms.game"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "captain",
                    models.CharField(
                        blank=True,
                        help_text="Commands only the units with this captain. Blank for a ruler.",
                        max_length=200,
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="players",
                        to="realms.game",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="players", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="players", to="realms.realm"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                ("captain", models.CharField(blank=True, help_text="Blank invites a ruler.", max_length=200)),
                ("author", models.CharField(blank=True, max_length=150)),
                (
                    "realm",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="realms.realm"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RealmCapOrder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn", models.PositiveIntegerField()),
                (
                    "stance",
                    models.SmallIntegerField(
                        choices=[(0, "evasive"), (1, "defensive"), (2, "normal"), (3, "aggressive"), (4, "murderous")]
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.game"
                    ),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cap_orders",
                        to="realms.realm",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Region",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("meta", models.TextField(blank=True, help_text="The game's own data, as JSON.")),
                ("terrain", models.CharField(max_length=64)),
                ("walls", models.PositiveSmallIntegerField(default=0)),
                ("x", models.FloatField(blank=True, null=True)),
                ("y", models.FloatField(blank=True, null=True)),
                (
                    "features",
                    models.TextField(blank=True, db_default="", default="", help_text="Its battlefield, as JSON."),
                ),
                (
                    "revenue",
                    models.PositiveIntegerField(blank=True, help_text="Empty for that of its terrain.", null=True),
                ),
                ("loyalty", models.PositiveSmallIntegerField(db_default=100, default=100)),
                ("devastation", models.PositiveSmallIntegerField(db_default=0, default=0)),
                ("tribal", models.BooleanField(db_default=False, default=False)),
                ("sacked_turns", models.PositiveIntegerField(db_default=0, default=0)),
                ("siege_turns", models.PositiveIntegerField(db_default=0, default=0)),
                ("relief_failed", models.BooleanField(db_default=False, default=False)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="realms.game"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="regions",
                        to="realms.realm",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Route",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by_sea", models.BooleanField(default=False)),
                ("points", models.PositiveIntegerField()),
                ("attrition", models.PositiveSmallIntegerField(db_default=1, default=1)),
                (
                    "end",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.region"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="routes", to="realms.game"
                    ),
                ),
                (
                    "start",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.region"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RulesetVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField(help_text="Every value, as JSON.")),
                ("first_turn", models.PositiveIntegerField(help_text="The turn that was open when it was published.")),
                ("author", models.CharField(blank=True, max_length=150)),
                ("note", models.CharField(blank=True, max_length=200)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulesets",
                        to="realms.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("meta", models.TextField(blank=True, help_text="The game's own data, as JSON.")),
                (
                    "stance_cap",
                    models.SmallIntegerField(
                        choices=[(0, "evasive"), (1, "defensive"), (2, "normal"), (3, "aggressive"), (4, "murderous")],
                        default=4,
                    ),
                ),
                ("type", models.CharField(max_length=64)),
                ("men", models.PositiveIntegerField()),
                (
                    "stance",
                    models.SmallIntegerField(
                        choices=[(0, "evasive"), (1, "defensive"), (2, "normal"), (3, "aggressive"), (4, "murderous")],
                        default=2,
                    ),
                ),
                ("morale", models.PositiveSmallIntegerField()),
                ("full_morale", models.PositiveSmallIntegerField()),
                ("must_retreat", models.BooleanField(default=False)),
                ("leader_skill", models.FloatField(default=5)),
                ("overrides", models.JSONField(blank=True, null=True)),
                ("captain", models.CharField(blank=True, max_length=200)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="realms.game"
                    ),
                ),
                (
                    "realm",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="realms.realm",
                    ),
                ),
                (
                    "region",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="units", to="realms.region"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StanceOrder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn", models.PositiveIntegerField()),
                (
                    "stance",
                    models.SmallIntegerField(
                        choices=[(0, "evasive"), (1, "defensive"), (2, "normal"), (3, "aggressive"), (4, "murderous")]
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.game"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stance_orders",
                        to="realms.unit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="MasterCap",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stance",
                    models.SmallIntegerField(
                        choices=[(0, "evasive"), (1, "defensive"), (2, "normal"), (3, "aggressive"), (4, "murderous")]
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="master_caps", to="realms.game"
                    ),
                ),
                (
                    "realm",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="master_cap",
                        to="realms.realm",
                    ),
                ),
                (
                    "unit",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="master_cap",
                        to="realms.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UnitCapOrder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn", models.PositiveIntegerField()),
                (
                    "stance",
                    models.SmallIntegerField(
                        choices=[(0, "evasive"), (1, "defensive"), (2, "normal"), (3, "aggressive"), (4, "murderous")]
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.game"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cap_orders",
                        to="realms.unit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "number",
                    models.PositiveBigIntegerField(help_text="Counts up from 1 in each game, in the order of commits."),
                ),
                (
                    "public_number",
                    models.PositiveBigIntegerField(help_text="The same, among the events that all may see.", null=True),
                ),
                ("turn", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=40)),
                (
                    "audience",
                    models.TextField(help_text="'*', or the ids of the realms that may see it, between commas."),
                ),
                ("actor", models.CharField(blank=True, max_length=150)),
                ("data", models.JSONField()),
                ("created", models.DateTimeField()),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="realms.game",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("public_number__isnull", False)),
                        fields=["game", "public_number"],
                        name="public_events",
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("game", "number"), name="one_event_per_number")],
            },
        ),
        migrations.CreateModel(
            name="Master",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "game",
                    models.ForeignKey(
                        blank=True,
                        help_text="None: may create games.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="masters",
                        to="realms.game",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="masterships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "game master",
                "constraints": [
                    models.UniqueConstraint(fields=("user", "game"), name="one_mastership_per_game"),
                    models.UniqueConstraint(
                        condition=models.Q(("game", None)), fields=("user",), name="one_right_to_create"
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="realm",
            constraint=models.UniqueConstraint(fields=("game", "key"), name="one_realm_per_key"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("game", "user"), name="one_realm_per_user_and_game"),
        ),
        migrations.AddIndex(
            model_name="realmcaporder",
            index=models.Index(fields=["game", "turn"], name="realms_real_game_id_4ba32c_idx"),
        ),
        migrations.AddConstraint(
            model_name="realmcaporder",
            constraint=models.UniqueConstraint(fields=("realm", "turn"), name="one_cap_per_realm_and_turn"),
        ),
        migrations.AddConstraint(
            model_name="region",
            constraint=models.UniqueConstraint(fields=("game", "key"), name="one_region_per_key"),
        ),
        migrations.AddConstraint(
            model_name="rulesetversion",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="one_ruleset_per_number"),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["realm", "key"], name="realms_unit_realm_i_ae2eed_idx"),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(fields=("game", "key"), name="one_unit_per_key"),
        ),
        migrations.AddIndex(
            model_name="stanceorder",
            index=models.Index(fields=["game", "turn"], name="realms_stan_game_id_093c75_idx"),
        ),
        migrations.AddConstraint(
            model_name="stanceorder",
            constraint=models.UniqueConstraint(fields=("unit", "turn"), name="one_stance_per_unit_and_turn"),
        ),
        migrations.AddIndex(
            model_name="unitcaporder",
            index=models.Index(fields=["game", "turn"], name="realms_unit_game_id_d64541_idx"),
        ),
        migrations.AddConstraint(
            model_name="unitcaporder",
            constraint=models.UniqueConstraint(fields=("unit", "turn"), name="one_cap_per_unit_and_turn"),
        ),
    ]
