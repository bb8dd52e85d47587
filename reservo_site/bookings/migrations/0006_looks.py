import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bookings", "0005_managing"),
    ]

    operations = [
        migrations.CreateModel(
            name="Picture",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("content", models.BinaryField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="room",
            name="description_en",
            field=models.CharField(blank=True, max_length=200, verbose_name="description in English"),
        ),
        migrations.AddField(
            model_name="room",
            name="description_es",
            field=models.CharField(blank=True, max_length=200, verbose_name="description in Spanish"),
        ),
        migrations.AddField(
            model_name="space",
            name="accent",
            field=models.CharField(
                blank=True,
                default="#0d6b5d",
                help_text="Of buttons and links. It is darkened or lightened as far as legible text needs.",
                max_length=7,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A#[0-9a-fA-F]{6}\\Z", "Write the colour as # and six hexadecimal digits."
                    )
                ],
                verbose_name="accent colour",
            ),
        ),
        migrations.AddField(
            model_name="room",
            name="photo",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="rooms",
                to="bookings.picture",
            ),
        ),
        migrations.AddField(
            model_name="space",
            name="logo",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="spaces",
                to="bookings.picture",
            ),
        ),
    ]
