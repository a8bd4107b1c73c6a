from django.db import migrations

from common.migration_operations import release_model


class Migration(migrations.Migration):
    dependencies = [("realms", "0004_storage_usage")]

    operations = [
        release_model("Player", "accounts_player"),
        release_model("Master", "accounts_gamemaster"),
        release_model("Invitation", "accounts_invitation"),
        release_model("SignInLink", "accounts_signinlink"),
        release_model("JobData", "common_jobdata"),
        release_model("Job", "common_job"),
        release_model("Tally", "common_ratelimitcounter"),
    ]
