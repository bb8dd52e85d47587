"""What check-in keeps: each room's door page, and the record that no-shows were being watched for."""

import secrets

from django.db import models
from django.urls import reverse

from reservo_site.bookings.models.room import Room


def new_door_key() -> str:
    return secrets.token_urlsafe(24)


class Door(models.Model):
    """The secret in the address of a room's tablet page."""

    room = models.OneToOneField(Room, models.CASCADE, primary_key=True, related_name="door")
    key = models.CharField(max_length=40, unique=True, default=new_door_key)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.room)

    def get_absolute_url(self) -> str:
        return reverse("portal:door", args=[self.key])


class Watch(models.Model):
    """The latest stretch through which the no-show job has run without a break. There is at most one row."""

    since = models.DateTimeField()
    until = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.since} – {self.until}"
