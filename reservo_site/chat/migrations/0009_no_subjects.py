from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("chat", "0008_subjects_and_parts")]

    operations = [
        migrations.RemoveField(model_name="enquiry", name="subjects"),
        migrations.RemoveField(model_name="enquiry", name="topic_to_mail"),
    ]
