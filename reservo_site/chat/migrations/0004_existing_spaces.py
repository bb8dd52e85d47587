from django.apps.registry import Apps
from django.db import migrations

BLOCK_RIGHTS = ["view_block", "add_block", "change_block", "delete_block"]


def leave_old_replies_unmailed(apps: Apps, schema_editor: object) -> None:
    apps.get_model("chat", "StaffReply").objects.update(is_delivered=True)


def widen_the_front_desk(apps: Apps, schema_editor: object) -> None:
    """A new space has no such group yet, and gets it whole after migrating."""
    permissions = apps.get_model("auth", "Permission").objects
    for group in apps.get_model("auth", "Group").objects.filter(name="Front desk"):
        enquiry, _ = apps.get_model("contenttypes", "ContentType").objects.get_or_create(
            app_label="chat", model="enquiry"
        )
        answer, _ = permissions.get_or_create(
            content_type=enquiry, codename="answer_members", defaults={"name": "Can answer members"}
        )
        group.permissions.add(
            answer, *permissions.filter(content_type__app_label="bookings", codename__in=BLOCK_RIGHTS)
        )


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("chat", "0003_enquiries"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [
        migrations.RunPython(leave_old_replies_unmailed, migrations.RunPython.noop),
        migrations.RunPython(widen_the_front_desk, migrations.RunPython.noop),
    ]
