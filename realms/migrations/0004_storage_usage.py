import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("realms", "0003_code_point_collation")]
    operations = [
        migrations.CreateModel(
            name="StorageUsage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by_captains", models.BooleanField()),
                ("turn", models.PositiveIntegerField()),
                ("byte_count", models.PositiveBigIntegerField()),
                (
                    "realm",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="realms.realm"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("realm", "by_captains"), name="one_usage_per_realm_and_role")
                ]
            },
        )
    ]
