from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("chat", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="QueuedTurn",
            fields=[],
            options={
                "verbose_name": "turn to review",
                "verbose_name_plural": "review queue",
                "proxy": True,
                "default_permissions": (),
                "indexes": [],
                "constraints": [],
            },
            bases=("chat.turn",),
        ),
        migrations.CreateModel(
            name="DemandTally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("room", models.CharField(max_length=60)),
                ("weekday", models.PositiveSmallIntegerField()),
                ("hour", models.PositiveSmallIntegerField()),
                ("requests", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("day", "room", "weekday", "hour"), name="one_demand_tally")
                ],
            },
        ),
        migrations.CreateModel(
            name="TurnTally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("model", models.CharField(blank=True, max_length=200)),
                ("pattern", models.CharField(max_length=10)),
                ("outcome", models.CharField(max_length=10)),
                ("turns", models.PositiveIntegerField(default=0)),
                ("duration_ms", models.FloatField(default=0)),
                ("cost_micros", models.PositiveBigIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("day", "model", "pattern", "outcome"), name="one_turn_tally")
                ],
            },
        ),
    ]
