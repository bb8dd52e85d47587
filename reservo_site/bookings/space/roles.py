"""The "Front desk" group. It is made once; after that its rights are the space's to change."""

from django.apps import AppConfig, apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connection

FRONT_DESK = "Front desk"
RIGHTS = {
    "bookings": [
        *("view_booking", "add_booking", "change_booking", "waive_fee"),
        *("view_block", "add_block", "change_block", "delete_block"),
    ],
    "chat": ["answer_members"],
}


def create_front_desk_group(sender: AppConfig, **kwargs: object) -> None:
    if Permission._meta.db_table not in connection.introspection.table_names():
        return  # Only some other app has been migrated so far.
    group, created = Group.objects.get_or_create(name=FRONT_DESK)
    if created:
        for label, names in RIGHTS.items():
            create_permissions(apps.get_app_config(label), verbosity=0)
            group.permissions.add(*Permission.objects.filter(content_type__app_label=label, codename__in=names))
