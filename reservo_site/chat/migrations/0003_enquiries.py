import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0002_answer_parts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Enquiry",
            fields=[
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="enquiry",
                        serialize=False,
                        to="chat.conversation",
                    ),
                ),
                ("subjects", models.JSONField(default=list)),
                ("is_live", models.BooleanField(default=True)),
                ("waiting_since", models.DateTimeField(null=True)),
                ("topic_to_mail", models.CharField(blank=True, max_length=8)),
            ],
            options={
                "verbose_name": "member's message",
                "verbose_name_plural": "members' messages",
                "ordering": [models.OrderBy(models.F("waiting_since"), nulls_last=True), "pk"],
                "permissions": [("answer_members", "Can answer members")],
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="staffreply",
            name="is_delivered",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="turn",
            name="to_staff",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="staffreply",
            index=models.Index(condition=models.Q(("is_delivered", False)), fields=["id"], name="replies_to_deliver"),
        ),
    ]
