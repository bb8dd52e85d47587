"""Posting charges, and reading a month of them."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import QuerySet

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking, Charge


def post_charge(booking: Booking, kind: Charge.Kind, amount_cents: int, *, now: datetime, note: str = "") -> None:
    draft_charge(booking, kind, amount_cents, now=now, note=note).save()


def draft_charge(booking: Booking, kind: Charge.Kind, amount_cents: int, *, now: datetime, note: str = "") -> Charge:
    day = booking.stay.day
    if kind == Charge.Kind.REVERSAL:  # The space's time zone, and so the booking's day, may have changed since.
        day = Charge.objects.filter(booking=booking, kind=Charge.Kind.BOOKING).latest("id").day
    return Charge(
        member_id=booking.member_id,
        booking=booking,
        kind=kind,
        amount_cents=amount_cents,
        day=day,
        room=booking.room,
        starts_at=booking.starts_at,
        ends_at=booking.ends_at,
        note=note,
        posted_at=now,
    )


def next_month(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1)


def previous_month(day: date) -> date:
    return (day.replace(day=1) - timedelta(days=1)).replace(day=1)


def charges_in(month: date) -> QuerySet[Charge]:
    charges = Charge.objects.filter(day__gte=month.replace(day=1), day__lt=next_month(month))
    return charges.select_related("booking", "room", "member").order_by("day", "booking_id", "id")


@dataclass(frozen=True)
class Statement:
    month: date
    lines: list[Charge]

    @property
    def total_cents(self) -> int:
        return sum(line.amount_cents for line in self.lines)


def statement_for(*, member: User, month: date) -> Statement:
    """The month's charges, less the pairs of a booking and its reversal, which only cancel out."""
    lines: list[Charge] = []
    for charge in charges_in(month).filter(member=member):
        if charge.kind == Charge.Kind.REVERSAL:
            lines.pop()  # A reversal has the day of the line that it undoes, so it comes right after it.
        else:
            lines.append(charge)
    return Statement(month.replace(day=1), lines)
