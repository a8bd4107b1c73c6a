from django.db import migrations

from common.migration_operations import transfer_permissions


class Migration(migrations.Migration):
    dependencies = [("campaign", "0001_initial"), ("realms", "0003_code_point_collation")]

    operations = [
        migrations.RenameModel("Clock", "CampaignProgress"),
        transfer_permissions("campaign.clock", "campaign.campaignprogress"),
    ]
