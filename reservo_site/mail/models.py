import re
from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Mail(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        REJECTED = "rejected", _("Rejected by the mail server")
        GIVEN_UP = "given_up", _("Given up")
        OUTDATED = "outdated", _("Outdated by a later mail")

    UNDELIVERED = (Status.WAITING, Status.REJECTED, Status.GIVEN_UP)

    recipient = models.EmailField(_("recipient"))
    subject = models.CharField(_("subject"), max_length=250)
    body = models.TextField(_("text"))
    calendar = models.TextField(blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveIntegerField(_("attempts"), default=0)
    error = models.TextField(_("last error"), blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    due_at = models.DateTimeField(_("next attempt"), default=timezone.now)

    class Meta:
        verbose_name = _("outgoing mail")
        verbose_name_plural = _("outgoing mail")
        indexes = [models.Index(fields=["status", "due_at"])]

    def __str__(self) -> str:
        return self.subject

    @property
    def events(self) -> set[str]:
        """The ids of the calendar events that it tells of, until it has left."""
        return set(re.findall(r"^UID:(\S+)", self.calendar, re.MULTILINE))


class Pause(models.Model):
    """Spaces out one kind of mail, across processes."""

    name = models.CharField(max_length=40, primary_key=True)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def begin(cls, name: str, *, now: datetime, length: timedelta) -> bool:
        """False while the last one lasts."""
        is_first = cls.objects.get_or_create(name=name, defaults={"until": now + length})[1]
        return is_first or bool(cls.objects.filter(name=name, until__lte=now).update(until=now + length))
