from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models.booking import Booking


class LedgerIsAppendOnly(Exception):
    """A charge is corrected by another charge, never by changing it."""


class ChargeQuerySet(models.QuerySet["Charge"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise LedgerIsAppendOnly

    def delete(self) -> NoReturn:
        raise LedgerIsAppendOnly


class Charge(models.Model):
    """A line of the ledger. A booking's lines always add up to what its member owes for it."""

    class Kind(models.TextChoices):
        BOOKING = "booking", _("Booking")
        REVERSAL = "reversal", _("Booking reversed")
        LATE_FEE = "late_fee", _("Late cancellation fee")
        NO_SHOW_FEE = "no_show_fee", _("No-show fee")
        WAIVER = "waiver", _("Fee waived")

    member = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, verbose_name=_("member"), related_name="charges"
    )
    booking = models.ForeignKey(Booking, models.PROTECT, verbose_name=_("booking"), related_name="charges")
    kind = models.CharField(_("kind"), max_length=12, choices=Kind)
    amount_cents = models.BigIntegerField(_("amount"))
    # The booking as it stood at the time. Its day decides which month's statement has this line.
    day = models.DateField(_("day"), db_index=True)
    room = models.ForeignKey("bookings.Room", models.PROTECT, verbose_name=_("room"), related_name="+")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    note = models.CharField(_("reason"), max_length=200, blank=True)
    posted_at = models.DateTimeField(_("posted"))

    objects = ChargeQuerySet.as_manager()

    class Meta:
        verbose_name = _("charge")
        verbose_name_plural = _("ledger")
        indexes = [models.Index(fields=["member", "day"])]

    def __str__(self) -> str:
        return self.get_kind_display()

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise LedgerIsAppendOnly
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise LedgerIsAppendOnly
