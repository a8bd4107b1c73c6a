from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("turns", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="disabled_reason",
            field=models.CharField(
                blank=True,
                choices=[("gone", "the receiver answered 410"), ("restored", "it was restored from a backup")],
                help_text="Empty if enabled.",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="throttled_until",
            field=models.DateTimeField(help_text="From Retry-After; applies to every game's delivery.", null=True),
        ),
    ]
