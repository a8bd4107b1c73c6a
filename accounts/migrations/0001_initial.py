import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from common.migration_operations import transfer_permissions


class Migration(migrations.Migration):
    """Declare models whose tables the dependencies have created and renamed."""

    dependencies = [("realms", "0005_move_accounts_and_jobs"), ("web", "0004_move_sign_in_models")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="SessionToken",
                    fields=[
                        (
                            "token",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                related_name="session",
                                serialize=False,
                                to="knox.authtoken",
                            ),
                        ),
                    ],
                    options={
                        "default_permissions": (),
                    },
                ),
                migrations.CreateModel(
                    name="AdminLink",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                        ("expires", models.DateTimeField()),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Invitation",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                        ("expires", models.DateTimeField()),
                        ("captain", models.CharField(blank=True, help_text="Blank invites a ruler.", max_length=200)),
                        ("author", models.CharField(blank=True, max_length=150)),
                        (
                            "realm",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="invitations",
                                to="realms.realm",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="SignInLink",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                        ("expires", models.DateTimeField()),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="GameMaster",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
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
                migrations.CreateModel(
                    name="Player",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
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
                            "realm",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="players", to="realms.realm"
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="players",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("game", "user"), name="one_realm_per_user_and_game")
                        ],
                    },
                ),
            ]
        ),
        transfer_permissions("realms.player", "accounts.player"),
        transfer_permissions("realms.master", "accounts.gamemaster"),
        transfer_permissions("realms.invitation", "accounts.invitation"),
        transfer_permissions("realms.signinlink", "accounts.signinlink"),
        transfer_permissions("web.adminlink", "accounts.adminlink"),
        transfer_permissions("web.sessiontoken", "accounts.sessiontoken"),
    ]
