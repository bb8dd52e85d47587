from django.db import migrations, models

TOPICS = [("help", "Asked for a person"), ("fault", "Reported a fault"), ("request", "Left a message")]


class Migration(migrations.Migration):
    dependencies = [("chat", "0006_feedback_at")]

    operations = [
        migrations.AlterField(model_name="enquiry", name="is_live", field=models.BooleanField(default=False)),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("topic", models.CharField(choices=TOPICS, max_length=8)),
                ("room", models.CharField(blank=True, max_length=200)),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField()),
                ("is_mailed", models.BooleanField(default=False)),
                ("enquiry", models.ForeignKey("chat.enquiry", models.CASCADE, related_name="messages")),
                ("reply", models.ForeignKey("chat.staffreply", models.SET_NULL, null=True, related_name="messages")),
                ("turn", models.ForeignKey("chat.turn", models.CASCADE, related_name="messages")),
            ],
            options={"ordering": ["id"], "default_permissions": ()},
        ),
    ]
