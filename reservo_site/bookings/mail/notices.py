"""The mail that members and their guests get about bookings, in the member's language."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reservo_site.bookings.mail.calendars import as_calendar_message
from reservo_site.bookings.models import Booking, Proposal, Space
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.mail.outbox import queue_mail

WAITING = _("Waiting for approval: %(stay)s")
GUEST_SUBJECTS = {
    "invited": _("Invitation: %(stay)s"),
    "changed": _("Changed: %(stay)s"),
    "approved": _("Confirmed: %(stay)s"),
    "cancelled": _("Cancelled: %(stay)s"),
}
PROVISIONAL = _("Provisional invitation: %(stay)s")


def tell_booked(bookings: Sequence[Booking], *, now: datetime) -> None:
    _tell(bookings, WAITING if bookings[0].awaits_approval else _("Booked: %(stay)s"), "booked", now=now)
    _tell_guests(bookings, bookings[0].guests, "invited", now=now)


def tell_moved(booking: Booking, *, now: datetime) -> None:
    _tell([booking], WAITING if booking.awaits_approval else _("Moved: %(stay)s"), "moved", now=now)
    _tell_guests([booking], booking.guests, "changed", now=now)


def tell_edited(booking: Booking, *, old_title: str, old_guests: Sequence[str], now: datetime) -> None:
    _tell([booking], _("Changed: %(stay)s"), "edited", now=now)
    _tell_guests([booking], (guest for guest in booking.guests if guest not in old_guests), "invited", now=now)
    _tell_guests([booking], (guest for guest in old_guests if guest not in booking.guests), "cancelled", now=now)
    if booking.title != old_title:
        _tell_guests([booking], (guest for guest in old_guests if guest in booking.guests), "changed", now=now)


def tell_cancelled(booking: Booking, *, now: datetime, reason: str = "", alternatives: Sequence[Stay] = ()) -> None:
    _tell([booking], _("Cancelled: %(stay)s"), "cancelled", now=now, reason=reason, alternatives=alternatives)
    tell_guests_cancelled(booking, now=now)


def tell_guests_cancelled(booking: Booking, *, now: datetime) -> None:
    _tell_guests([booking], booking.guests, "cancelled", now=now)


def tell_approved(booking: Booking, *, now: datetime) -> None:
    _tell([booking], _("Approved: %(stay)s"), "approved", now=now)
    _tell_guests([booking], booking.guests, "approved", now=now)


def tell_missed(booking: Booking, *, now: datetime, by_staff: bool = True) -> None:
    _tell([booking], _("Missed: %(stay)s"), "missed", now=now, by_staff=by_staff)


def tell_restored(booking: Booking, *, now: datetime) -> None:
    _tell([booking], _("Booked: %(stay)s"), "restored", now=now)


def tell_released(booking: Booking, *, now: datetime) -> None:
    _tell([booking], _("Ended early: %(stay)s"), "released", now=now)


def tell_offered(offer: Proposal) -> None:
    _tell_of_offer(offer, _("Held for you: %(stay)s"), "offer")


def tell_offer_withdrawn(offer: Proposal) -> None:
    _tell_of_offer(offer, _("No longer held: %(stay)s"), "offer_withdrawn")


def _tell_of_offer(offer: Proposal, subject: StrOrPromise, kind: str) -> None:
    with translation.override(offer.member.mail_language):
        left_out = formats.all_of(map(str, offer.wait.extras_missing_from(offer.extras))) if offer.wait else ""
        body = render_to_string(
            f"mail/{kind}.txt", {"offer": offer, "left_out": left_out, "site": settings.RESERVO_URL}
        )
        queue_mail(recipient=offer.member.mailbox, subject=subject % {"stay": offer.stay}, body=body)


def queue_reminders(*, now: datetime) -> int:
    """Remind each member once of each start that is near. Safe to run in several processes at once."""
    horizon = now + timedelta(minutes=Space.load().reminder_minutes)
    due = Booking.objects.filter(
        status=Booking.Status.CONFIRMED,
        reminded=False,
        awaits_approval=False,
        starts_at__gt=now,
        starts_at__lte=horizon,
    )
    queued = 0
    for booking in due.select_related("room", "member"):
        with transaction.atomic():
            # Zero rows means that another process was first, or that the booking has just changed.
            if due.filter(pk=booking.pk, sequence=booking.sequence).update(reminded=True):
                _tell([booking], _("Reminder: %(stay)s"), "reminder", now=now)
                queued += 1
    return queued


def _tell(bookings: Sequence[Booking], subject: StrOrPromise, kind: str, *, now: datetime, **details: object) -> None:
    first = bookings[0]
    context = {"booking": first, "bookings": bookings, "site": settings.RESERVO_URL, **details}
    context["is_free_to_cancel"] = first.is_free_to_cancel(now)
    with translation.override(first.member.mail_language):
        queue_mail(
            recipient=first.member.mailbox,
            subject=subject % {"stay": first.stay},
            body=render_to_string(f"mail/{kind}.txt", context),
            calendar=as_calendar_message(bookings, now=now),
        )


def _tell_guests(bookings: Sequence[Booking], guests: Iterable[str], kind: str, *, now: datetime) -> None:
    """Each gets a mail of their own, which holds no price, no link and no other guest."""
    first = bookings[0]
    subject = PROVISIONAL if first.awaits_approval and kind != "cancelled" else GUEST_SUBJECTS[kind]
    with translation.override(first.member.mail_language):
        for guest in guests:
            context = {"kind": kind, "bookings": bookings, "name": first.member.get_full_name(), "space": Space.load()}
            queue_mail(
                recipient=guest,
                subject=subject % {"stay": first.stay},
                body=render_to_string("mail/guest.txt", context),
                calendar=as_calendar_message(bookings, now=now, guest=guest),
            )
