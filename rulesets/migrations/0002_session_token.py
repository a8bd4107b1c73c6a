import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("knox", "0009_extend_authtoken_field"), ("web", "0001_initial")]

    operations = [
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
            options={"default_permissions": ()},
        ),
    ]
