"""Whom a member may invite."""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.core.exceptions import ValidationError
from django.core.validators import EmailValidator
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Invitation, Room
from reservo_site.bookings.refusals import BadAddress, TooManyGuests
from reservo_site.bookings.rooms import check_seats
from reservo_site.common import formats
from reservo_site.common.text import one_line
from reservo_site.mail.outbox import is_address

MOST_A_DAY = 50
LONGEST_ADDRESS = 254
# Legal in an address, but a mail program reads quotes, IP literals and encoded words as something else.
MISLEADING = ('"', "[", "=?")


def valid_addresses(addresses: Iterable[str]) -> tuple[list[str], list[str]]:
    """The good ones, in lower case and each once, and the bad ones as they were written."""
    written = dict.fromkeys(filter(None, map(one_line, addresses)))
    bad = [address for address in written if not _is_mailbox(address.lower())]
    return list(dict.fromkeys(address.lower() for address in written if address not in bad)), bad


def guest_list(addresses: Iterable[str]) -> list[str]:
    """The addresses as they are stored. Bad ones are refused by name."""
    good, bad = valid_addresses(addresses)
    if bad:
        named = formats.all_of(f"“{address[:LONGEST_ADDRESS]}”" for address in bad)
        raise BadAddress(_("I cannot send mail to %(addresses)s. Check the spelling.") % {"addresses": named})
    return good


def check_guests(
    *, member: User, room: Room, guests: Collection[str], now: datetime, already: Collection[str] = ()
) -> None:
    """The member needs a seat too. Keeping or dropping those who are `already` guests is always allowed."""
    if new := set(guests) - set(already):
        check_seats(room=room, people=len(guests) + 1)
        today = Invitation.objects.filter(member=member, day=formats.local(now).date())
        if len(new.union(today.values_list("address", flat=True))) > MOST_A_DAY:
            message = _("You can invite %(count)d addresses a day. Invite the others tomorrow.")
            raise TooManyGuests(message % {"count": MOST_A_DAY})


def admit_guests(
    *, member: User, room: Room, guests: Collection[str], now: datetime, already: Collection[str] = ()
) -> None:
    """Check the guests and count the new ones against today's limit, in the caller's transaction."""
    if new := set(guests) - set(already):
        User.objects.select_for_update(no_key=True).get(pk=member.pk)  # Bookings in two rooms share the limit.
        check_guests(member=member, room=room, guests=guests, now=now, already=already)
        today = formats.local(now).date()
        Invitation.objects.filter(member=member, day__lt=today).delete()
        rows = [Invitation(member=member, day=today, address=address) for address in new]
        Invitation.objects.bulk_create(rows, ignore_conflicts=True)


def _is_mailbox(address: str) -> bool:
    try:
        EmailValidator(allowlist=[])(address)
    except ValidationError:
        return False
    return len(address) <= LONGEST_ADDRESS and not any(mark in address for mark in MISLEADING) and is_address(address)
