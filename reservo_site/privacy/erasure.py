"""Erasing a member. Their row stays, nameless, since amounts and issued statements refer to it."""

from datetime import datetime

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from agents.models import Trace
from reservo_site.accounts.billing import BILLING_FIELDS
from reservo_site.accounts.models import ApiToken, SignInLink, User, new_secret
from reservo_site.bookings.leavers import end_membership
from reservo_site.bookings.models import Booking, BookingEvent, Charge, Invitation, Membership
from reservo_site.bookings.stays import DAY
from reservo_site.common import formats
from reservo_site.mail.models import Mail
from reservo_site.privacy.mentions import strike_out


class CannotErase(Exception):
    pass


@transaction.atomic
def erase_member(*, member: User, by: User | None, now: datetime) -> None:
    if member.is_staff or member.is_superuser:
        raise CannotErase(_("%(member)s is staff. Take their staff rights away first.") % {"member": member})
    guests = {guest for guests in member.bookings.values_list("guests", flat=True) for guest in guests}
    guests.update(Invitation.objects.filter(member=member).values_list("address", flat=True))
    _delete_mail(member, guests)
    _empty_bookings(member)  # First, so that cancelling writes no new mail to their guests.
    yesterday = formats.local(now).date() - DAY
    end_membership(member=member, last_day=min(member.last_day or yesterday, yesterday), by=by, now=now)
    _delete_own_rows(member)
    _remove_as_guest(member.email.lower())
    strike_out(_known_by(member))
    _anonymise(member, now)


def _delete_mail(member: User, guests: set[str]) -> None:
    """What a guest is still owed for somebody else's booking stays."""
    Mail.objects.filter(recipient__iexact=member.email).delete()
    to_guests = Mail.objects.filter(recipient__in=guests)
    to_guests.filter(~Q(status=Mail.Status.WAITING) | Q(body__contains=member.get_full_name())).delete()


def _empty_bookings(member: User) -> None:
    member.bookings.update(title="", guests=[], sequence=F("sequence") + 1)
    BookingEvent.objects.filter(booking__member=member).update(note="")
    Charge._base_manager.filter(member=member).update(note="")  # The one change that a ledger line ever takes.


def _delete_own_rows(member: User) -> None:
    Trace.objects.filter(turn__member=member).delete()
    member.conversations.all().delete()
    member.proposals.all().delete()
    member.waits.all().delete()
    for model in (Invitation, Membership):
        model.objects.filter(member=member).delete()
    for credential in (ApiToken, SignInLink):
        credential.objects.filter(user=member).delete()
    for log in (AccessAttempt, AccessFailureLog, AccessLog):
        log.objects.filter(Q(username__iexact=member.username) | Q(username__iexact=member.email)).delete()
    LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=str(member.pk)).delete()


def _remove_as_guest(address: str) -> None:
    if address:
        Invitation.objects.filter(address=address).delete()
        for pk, guests in Booking.objects.filter(guests__icontains=address).values_list("pk", "guests"):
            Booking.objects.filter(pk=pk).update(guests=[guest for guest in guests if guest != address])


def _known_by(member: User) -> list[str]:
    """What can mean nobody else. A name of one word might, and so might one that another member shares."""
    is_distinct = " " in member.name and not User.objects.filter(name=member.name).exclude(pk=member.pk).exists()
    return [term for term in (member.name and str(member), member.email, is_distinct and member.name) if term]


def _anonymise(member: User, now: datetime) -> None:
    member.username = f"erased-{new_secret()[:12].lower()}"
    for field in ("name", "email", "language", *BILLING_FIELDS):
        setattr(member, field, "")
    member.set_unusable_password()
    member.feed_key, member.last_login, member.erased_at = new_secret(), None, now
    member.save()
    member.groups.clear()
    member.user_permissions.clear()
