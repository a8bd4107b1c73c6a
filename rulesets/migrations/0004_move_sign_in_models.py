from django.db import migrations

from common.migration_operations import release_model, transfer_permissions


class Migration(migrations.Migration):
    dependencies = [("realms", "0003_code_point_collation"), ("web", "0003_mark_session_tokens")]

    operations = [
        release_model("AdminLink", "accounts_adminlink"),
        release_model("SessionToken", "accounts_sessiontoken"),
        migrations.RenameModel("Finding", "TrialDifference"),
        transfer_permissions("web.finding", "web.trialdifference"),
        migrations.RenameIndex(
            "trialdifference", "web_trialdi_trial_i_0e2f84_idx", old_name="web_finding_trial_i_64cfa1_idx"
        ),
    ]
