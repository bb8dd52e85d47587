"""Bookings that hold their room until staff approve or decline them."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _, gettext_lazy

from reservo_site.accounts.models import User
from reservo_site.bookings.ending import cancel_free
from reservo_site.bookings.history import record
from reservo_site.bookings.locks import lock_booking
from reservo_site.bookings.mail import notices
from reservo_site.bookings.mail.to_reception import RECEPTION_PAUSE, tell_reception
from reservo_site.bookings.models import Booking, BookingEvent
from reservo_site.bookings.refusals import NothingToChange, Refusal, TermsChanged
from reservo_site.bookings.stays import DAY

SUBJECT = gettext_lazy("A booking waits for approval")
REMINDER_SUBJECT = gettext_lazy("Still waiting for approval")
LAST_CALL = timedelta(hours=3)


def bookings_to_approve() -> QuerySet[Booking]:
    return Booking.objects.filter(awaits_approval=True).select_related("room", "member").order_by("starts_at", "id")


@transaction.atomic
def approve_booking(*, booking: Booking, by: User, now: datetime) -> Booking:
    booking = _lock_as_seen(booking)
    booking.awaits_approval = False
    booking.sequence += 1
    booking.save()
    record(booking, BookingEvent.Kind.APPROVED, by=by, now=now)
    notices.tell_approved(booking, now=now)
    return booking


@transaction.atomic
def decline_booking(*, booking: Booking, reason: str, by: User | None, now: datetime) -> Booking:
    booking = _lock_as_seen(booking)
    cancel_free(booking, reason=reason, by=by, now=now)
    notices.tell_cancelled(booking, now=now, reason=reason)
    return booking


def chase_approvals(*, now: datetime) -> None:
    """The job. What is undecided at its start lapses, and reception hears of the rest until it decides."""
    for booking in bookings_to_approve().filter(starts_at__lte=now):
        with suppress(Refusal), translation.override(booking.member.mail_language):  # Somebody else was first.
            decline_booking(booking=booking, reason=_("It was not approved in time"), by=None, now=now)
    untold = bookings_to_approve().filter(desk_knows=False)
    if untold.exists():  # Reading does not queue behind SQLite's writers.
        with transaction.atomic():
            rows = list(untold.select_for_update(of=["self"], no_key=True, skip_locked=True))
            if rows and tell_reception("approval", subject=SUBJECT, template="mail/to_approve.txt", now=now, rows=rows):
                untold.filter(pk__in=[row.pk for row in rows]).update(desk_knows=True)
    told = bookings_to_approve().filter(desk_knows=True)
    _remind("approval:daily", told.exclude(events__at__gt=now - DAY), pause=DAY, now=now)
    about_to_lapse = told.filter(starts_at__lte=now + LAST_CALL).exclude(events__at__gt=now - timedelta(hours=1))
    _remind("approval:last", about_to_lapse, pause=LAST_CALL - RECEPTION_PAUSE, now=now)


def _remind(topic: str, bookings: QuerySet[Booking], *, pause: timedelta, now: datetime) -> None:
    if rows := list(bookings):
        tell_reception(topic, subject=REMINDER_SUBJECT, template="mail/to_approve.txt", now=now, pause=pause, rows=rows)


def _lock_as_seen(seen: Booking) -> Booking:
    booking = lock_booking(seen)
    if not booking.awaits_approval:
        raise NothingToChange(_("That booking is not waiting for approval."))
    if booking.sequence != seen.sequence:
        raise TermsChanged(_("That booking has changed in the meantime, so I have done nothing."))
    return booking
