from django.db import migrations

from common.migration_operations import transfer_permissions


class Migration(migrations.Migration):
    dependencies = [("battles", "0001_initial"), ("realms", "0003_code_point_collation")]

    operations = [
        migrations.RenameModel("Witness", "BattleReportAccess"),
        transfer_permissions("battles.witness", "battles.battlereportaccess"),
    ]
