from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("turns", "0004_move_webhooks")]

    operations = [
        migrations.RenameField("checkpoint", "eve", "pre_battle_state"),
        migrations.RenameField("checkpoint", "batches", "batch_count"),
        migrations.RenameField("batch", "fighting", "result"),
    ]
