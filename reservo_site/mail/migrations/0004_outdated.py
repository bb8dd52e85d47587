from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mail", "0003_pause"),
    ]

    operations = [
        migrations.AlterField(
            model_name="mail",
            name="status",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("sent", "Sent"),
                    ("rejected", "Rejected by the mail server"),
                    ("given_up", "Given up"),
                    ("outdated", "Outdated by a later mail"),
                ],
                default="waiting",
                max_length=10,
                verbose_name="status",
            ),
        ),
    ]
