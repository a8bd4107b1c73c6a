from django.db import migrations

from common.migration_operations import release_model, transfer_permissions


class Migration(migrations.Migration):
    dependencies = [("realms", "0003_code_point_collation"), ("turns", "0003_schedule_manual_deadline")]

    operations = [
        release_model("Delivery", "operations_delivery"),
        release_model("Webhook", "operations_webhook"),
        migrations.RenameModel("OrderBook", "OrderSnapshot"),
        transfer_permissions("turns.orderbook", "turns.ordersnapshot"),
    ]
