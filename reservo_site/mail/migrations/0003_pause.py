from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mail", "0002_given_up"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pause",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("until", models.DateTimeField()),
            ],
        ),
    ]
