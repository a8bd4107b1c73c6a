from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("common", "0002_job_lease")]

    operations = [migrations.RenameField("ratelimitcounter", "began", "window_start")]
