"""Staff's exceptions: what really happened, or was agreed, where the rules would refuse it.

They pass over the hours, the past, the horizon, notice, a plan's limits and approval. Never a clash or a closed month.
"""

from collections.abc import Mapping
from datetime import date, datetime, timedelta

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User, new_secret
from reservo_site.bookings import refusals
from reservo_site.bookings.actions.storing import draft_booking, relocate, store_bookings
from reservo_site.bookings.availability import rules
from reservo_site.bookings.billing.ledger import lock_books
from reservo_site.bookings.history import record
from reservo_site.bookings.locks import lock_booking, lock_room
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Booking, BookingEvent, ClosedMonth, Price, Space
from reservo_site.bookings.pricing import Payer, Pricer, included_time, lock_payers, with_extras
from reservo_site.bookings.queries import bookings_during
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import Stay, instant
from reservo_site.bookings.waitlist import holds
from reservo_site.common import formats

YEAR = timedelta(days=366)
YEARS_BACK, YEARS_AHEAD = 10, 3


def add_client(name: str) -> User:
    """Someone to charge who is not a member. Being inactive, they cannot sign in and get no mail."""
    client = User.objects.create_user(new_secret(), name=name, is_active=False)
    client.username = f"{slugify(name)[:40] or 'client'}.{client.pk}"
    client.save(update_fields=["username"])
    return client


def check_possible(stay: Stay, *, now: datetime) -> None:
    """Refuses what can only be a typing mistake."""
    if stay.ends_at <= stay.starts_at:
        raise refusals.TooShort(_("The end must be after the start."))
    if not now - YEARS_BACK * YEAR < stay.starts_at < now + YEARS_AHEAD * YEAR:
        message = _("Check the year: %(year)d is more than %(back)d years ago or %(ahead)d years ahead.")
        raise refusals.TooFarAhead(message % {"year": stay.day.year, "back": YEARS_BACK, "ahead": YEARS_AHEAD})
    rules.check_length(stay.minutes, Space(shortest_minutes=0))
    rules.check_grid(stay.starts_at - instant(stay.day), stay.ends_at - stay.starts_at)


def check_month_open(day: date) -> None:
    if ClosedMonth.objects.filter(month=day.replace(day=1)).exists():
        message = _("The month of %(month)s is closed. Post a charge or a credit in the ledger instead.")
        raise refusals.MonthClosed(message % {"month": formats.month(day)})


@transaction.atomic
def book_by_exception(
    *,
    member: User,
    stay: Stay,
    reason: str,
    by: User,
    now: datetime,
    price_cents: int | None = None,
    title: str = "",
    extras: Mapping[str, int] = {},
) -> Booking:
    stay, payer = Stay(lock_room(stay.room), stay.starts_at, stay.ends_at), Payer.of(member)
    lock_payers(payer, members=[member.pk])
    _check(stay, member, now=now)
    holds.make_way(member=member, stay=stay, now=now)
    price = _agreed(Pricer.of(payer).draw(stay, extras), price_cents)
    booking = draft_booking(member, stay, price, payer=payer, space=Space.load(), title=title)
    store_bookings([booking], by=by, now=now)
    record(booking, BookingEvent.Kind.EXCEPTION, by=by, now=now, note=reason)
    if now < stay.ends_at:
        notices.tell_booked([booking], now=now)
    return booking


@transaction.atomic
def change_by_exception(
    *,
    booking: Booking,
    stay: Stay,
    reason: str,
    by: User,
    now: datetime,
    price_cents: int | None = None,
    extras: Mapping[str, int] | None = None,
) -> Booking:
    """With no `price_cents` it costs the usual price, which for the same times is the one that it was made with."""
    stay = Stay(lock_room(stay.room), stay.starts_at, stay.ends_at)
    booking = lock_booking(booking)
    lock_payers(payer := Payer.of_booking(booking), members=[booking.member_id])
    rules.check_still_booked(booking)
    _check(stay, booking.member, now=now, booking=booking)
    extras = booking.extras if extras is None else extras
    agreed_cents = booking.price_cents if booking.price.agreed_line else None
    if (stay, extras, price_cents) == (booking.stay, booking.extras, agreed_cents):
        raise refusals.NothingToChange(_("The booking already has that room and time."))
    included_time.give_back(booking, booking.included_minutes, now=now)
    if stay == booking.stay and agreed_cents is None:
        usual = with_extras(booking.price, extras)
    else:
        usual = Pricer.of(payer).draw(stay, extras, already=booking.extras)
    approves, booking.extras, booking.awaits_approval = booking.awaits_approval, usual.extras, False
    relocate(booking, stay, _agreed(usual, price_cents), now=now)
    record(booking, BookingEvent.Kind.EXCEPTION, by=by, now=now, note=reason)
    if approves:
        record(booking, BookingEvent.Kind.APPROVED, by=by, now=now)
    if now < stay.ends_at:
        (notices.tell_approved if approves else notices.tell_moved)(booking, now=now)
    return booking


def _check(stay: Stay, member: User, *, now: datetime, booking: Booking | None = None) -> None:
    check_possible(stay, now=now)
    if not Schedule.load().is_open_for(stay):
        rules.check_no_slip(stay)
    lock_books()
    check_month_open(stay.day)
    if booking:
        check_month_open(booking.stay.day)
    _take_from_no_shows(stay)
    rules.check_free(stay, now=now, ignoring=booking, member=member)


def _take_from_no_shows(stay: Stay) -> None:
    """A no-show holds its room until it is marked, though somebody else may have used the room by then."""
    during = bookings_during(stay.starts_at, stay.held_until)
    for missed in map(lock_booking, during.filter(room=stay.room, status=Booking.Status.NO_SHOW)):
        missed.held_until = min(missed.held_until, max(missed.starts_at, stay.starts_at))
        missed.save()


def _agreed(usual: Price, price_cents: int | None) -> Price:
    return usual if price_cents is None else usual.as_agreed(price_cents)
