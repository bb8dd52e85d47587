from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models.extra import Extra
from reservo_site.bookings.models.room import Room
from reservo_site.bookings.models.stay import Stay


class WaitQuerySet(models.QuerySet["Wait"]):
    def open(self, now: datetime) -> "WaitQuerySet":
        return self.filter(status__in=[Wait.Status.WAITING, Wait.Status.OFFERED], starts_at__gt=now)


class Wait(models.Model):
    """A place on the waitlist. The lowest id has waited longest."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        OFFERED = "offered", _("Offered")
        BOOKED = "booked", _("Booked")
        PASSED = "passed", _("Offer not taken")
        LEFT = "left", _("Left the waitlist")
        ENDED = "ended", _("Never became free")

    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, verbose_name=_("member"), related_name="waits")
    room = models.ForeignKey(Room, models.CASCADE, verbose_name=_("room"), related_name="waits")
    starts_at = models.DateTimeField(_("start"))
    ends_at = models.DateTimeField(_("end"))
    title = models.CharField(_("title"), max_length=200, blank=True)
    guests = models.JSONField(default=list, blank=True)
    extras = models.JSONField(default=dict, blank=True)  # Quantities by slug.
    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.WAITING, db_index=True)
    created_at = models.DateTimeField(_("waiting since"))

    objects = WaitQuerySet.as_manager()

    class Meta:
        verbose_name = _("place on the waitlist")
        verbose_name_plural = _("waitlist")
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.stay)

    @property
    def stay(self) -> Stay:
        return Stay(self.room, self.starts_at, self.ends_at)

    @property
    def meeting(self) -> dict[str, Any]:
        return {"title": self.title, "guests": self.guests, "extras": self.extras}

    def extras_missing_from(self, order: dict[str, int]) -> list[Extra]:
        """What an offer had to leave out, as withdrawn or at too short notice."""
        return list(Extra.objects.filter(slug__in=self.extras.keys() - order.keys()))
