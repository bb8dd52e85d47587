"""What cancelling late, or not turning up, costs."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.utils.translation import gettext as _

from reservo_site.bookings.models import Booking
from reservo_site.common import formats


def late_fee_cents(*, price_cents: int, fee_percent: int) -> int:
    return price_cents * fee_percent // 100


def minutes_lost(*, included_minutes: int, fee_percent: int) -> int:
    """To a late cancellation or a no-show, in whole quarter hours."""
    return included_minutes * fee_percent // 100 // 15 * 15


@dataclass(frozen=True)
class LateCost:
    """Of cancelling late or not turning up. It reads as the end of "That costs"."""

    fee_cents: int = 0
    lost_minutes: int = 0

    @classmethod
    def of(cls, booking: Booking) -> Self:
        return cls(
            late_fee_cents(price_cents=booking.price_cents, fee_percent=booking.fee_percent),
            minutes_lost(included_minutes=booking.included_minutes, fee_percent=booking.fee_percent),
        )

    def __bool__(self) -> bool:
        return bool(self.fee_cents or self.lost_minutes)

    def __str__(self) -> str:
        fee = formats.money(self.fee_cents)
        lost = _("%(fee)s and %(length)s of included time") % {"fee": fee, "length": formats.length(self.lost_minutes)}
        only_time = _("%(length)s of included time") % {"length": formats.length(self.lost_minutes)}
        return fee if not self.lost_minutes else lost if self.fee_cents else only_time


def cancellation_fee_cents(*, booking: Booking, now: datetime) -> int:
    if booking.is_free_to_cancel(now):
        return 0
    return late_fee_cents(price_cents=booking.price_cents, fee_percent=booking.fee_percent)
