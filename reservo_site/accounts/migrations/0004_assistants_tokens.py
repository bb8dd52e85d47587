import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_leavers_and_billing"),
    ]

    operations = [
        migrations.AddField(
            model_name="apitoken",
            name="holder",
            field=models.CharField(
                choices=[("program", "Program"), ("assistant", "Assistant")], default="program", max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="apitoken",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="api_tokens", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="apitoken",
            constraint=models.UniqueConstraint(fields=("user", "holder"), name="one_token_for_each_holder"),
        ),
    ]
