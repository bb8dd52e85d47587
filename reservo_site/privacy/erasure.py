"""Erasing a member. Their row stays, nameless, since amounts and issued statements refer to it."""

from copy import copy
from datetime import datetime

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from icalendar import Calendar

from reservo_site.accounts.billing import BILLING_FIELDS
from reservo_site.accounts.models import User, new_secret
from reservo_site.bookings.mail.notices import tell_guests_cancelled
from reservo_site.bookings.models import Booking, Invitation
from reservo_site.bookings.staff.leavers import end_membership
from reservo_site.bookings.stays import DAY
from reservo_site.chat.models import Turn
from reservo_site.common import formats
from reservo_site.common.models import SentForm
from reservo_site.common.registries import declared
from reservo_site.common.text import fold
from reservo_site.mail.models import Mail
from reservo_site.privacy.mentions import strike_out


class CannotErase(Exception):
    pass


def erase_member(*, member: User, by: User | None, now: datetime) -> None:
    """Their name goes last, so a run that is interrupted can be repeated."""
    if member.is_staff_account:
        raise CannotErase(_("%(member)s is staff. Take their staff rights away first.") % {"member": member})
    _remove_what_is_theirs(member, by, now)
    strike_out(_known_by(member))  # It reads every message and trace, so it runs in no transaction that blocks writers.
    _anonymise(member, now)


@transaction.atomic
def _remove_what_is_theirs(member: User, by: User | None, now: datetime) -> None:
    yesterday = formats.local(now).date() - DAY
    end_membership(member=member, last_day=min(member.last_day or yesterday, yesterday), by=by, now=now)
    cancellations = _withdraw_cancellations(member)
    _delete_mail(member)
    _clear_their_rows(member)
    _tell_guests_namelessly(member, cancellations, now)
    _remove_as_guest(member.email.lower())
    SentForm.objects.filter(is_answered=True).delete()  # Any of their pages and messages may name the member.


def _withdraw_cancellations(member: User) -> list[tuple[Booking, str]]:
    """Take back the cancellations that wait for their guests, which name them, and return each booking and address."""
    owed = []
    for mail in Mail.objects.filter(status=Mail.Status.WAITING, calendar__contains="METHOD:CANCEL"):
        uids = [event.uid for event in Calendar.from_ical(mail.calendar).events]
        if mail.recipient != member.email and (bookings := member.bookings.filter(uid__in=uids)):
            owed += [(booking, mail.recipient) for booking in bookings]
            mail.delete()
    return owed


def _tell_guests_namelessly(member: User, cancellations: list[tuple[Booking, str]], now: datetime) -> None:
    """The changes here are only for the mail, and none is saved."""
    host = copy(member)
    with translation.override(member.mail_language):
        host.name = _("a former member")
    for booking, guest in cancellations:
        booking.member, booking.title, booking.guests, booking.status = host, "", [guest], Booking.Status.CANCELLED
        tell_guests_cancelled(booking, now=now)


def _delete_mail(member: User) -> None:
    """What a guest is still owed for somebody else's booking stays."""
    guests = {guest for guests in member.bookings.values_list("guests", flat=True) for guest in guests}
    guests.update(Invitation.objects.filter(member=member).values_list("address", flat=True))
    Mail.objects.filter(recipient__iexact=member.email).delete()
    for turn in Turn.objects.filter(member=member, facts__icontains='"person"').values("conversation").distinct():
        link = reverse("admin:chat_enquiry_change", args=[turn["conversation"]])
        Mail.objects.filter(body__contains=link).delete()  # Reception's mail quotes their words.
    to_guests = Mail.objects.filter(recipient__in=guests)
    to_guests.filter(~Q(status=Mail.Status.WAITING) | Q(body__contains=member.get_full_name())).delete()


def _clear_their_rows(member: User) -> None:
    for held in declared("personal_data", "HELD"):
        if held.is_deleted:
            held.rows_of(member).delete()
        elif held.blanks:
            held.rows_of(member).update(**held.blanks)
    LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=str(member.pk)).delete()


def _remove_as_guest(address: str) -> None:
    if address:
        Invitation.objects.filter(address=address).delete()
        for pk, guests in Booking.objects.filter(guests__icontains=address).values_list("pk", "guests"):
            Booking.objects.filter(pk=pk).update(guests=[guest for guest in guests if guest != address])


def _known_by(member: User) -> list[str]:
    """What can mean nobody else. A name of one word might, and so might one that another member shares."""
    others = User.objects.exclude(pk=member.pk).values_list("name", flat=True)
    is_distinct = " " in fold(member.name) and fold(member.name) not in map(fold, others.iterator())
    return [term for term in (member.name and str(member), member.email, is_distinct and member.name) if term]


@transaction.atomic
def _anonymise(member: User, now: datetime) -> None:
    member.username = f"erased-{new_secret()[:12].lower()}"
    for field in ("name", "email", "language", *BILLING_FIELDS):
        setattr(member, field, "")
    member.set_unusable_password()
    member.feed_key, member.last_login, member.erased_at = new_secret(), None, now
    member.save()
    member.groups.clear()
    member.user_permissions.clear()
