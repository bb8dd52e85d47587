import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bookings", "0010_price_lines")]

    operations = [
        migrations.RenameField("proposal", "before", "payload"),
        migrations.AlterField("proposal", "action", models.CharField(max_length=40)),
        migrations.AlterField(
            "proposal",
            "room",
            models.ForeignKey("bookings.room", django.db.models.deletion.CASCADE, null=True, related_name="+"),
        ),
        migrations.AlterField("proposal", "starts_at", models.DateTimeField(null=True)),
        migrations.AlterField("proposal", "ends_at", models.DateTimeField(null=True)),
        migrations.AlterField("proposal", "free_cancellation_minutes", models.PositiveIntegerField(default=0)),
        migrations.AlterField("proposal", "fee_percent", models.PositiveSmallIntegerField(default=0)),
    ]
