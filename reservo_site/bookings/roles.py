"""The "Front desk" group. It is made once; after that its rights are the space's to change."""

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connection

FRONT_DESK = "Front desk"
RIGHTS = ["view_booking", "add_booking", "change_booking", "waive_fee"]


def create_front_desk_group(sender: AppConfig, **kwargs: object) -> None:
    if Permission._meta.db_table not in connection.introspection.table_names():
        return  # Only some other app has been migrated so far.
    create_permissions(sender, verbosity=0)
    group, created = Group.objects.get_or_create(name=FRONT_DESK)
    if created:
        group.permissions.set(Permission.objects.filter(content_type__app_label="bookings", codename__in=RIGHTS))
