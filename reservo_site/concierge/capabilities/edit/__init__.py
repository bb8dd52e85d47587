"""Changing a booking's title, guests or extras, which leaves its time and terms alone."""

import re

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.tools import Outcome, tool
from reservo_site.bookings import proposals
from reservo_site.bookings.guests import valid_addresses
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.refusals import NothingToChange
from reservo_site.common.text import fold
from reservo_site.concierge.capabilities.extras import counted
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capability import BOOKING_AGENT
from reservo_site.concierge.changes import Change, ChangeFact, Replacing, for_each_booking
from reservo_site.concierge.details import Addresses, BookingIds, Count, Details, Meeting
from reservo_site.concierge.facts import found
from reservo_site.concierge.situation import Situation


class EditRequest(Replacing, Meeting):
    booking_ids: BookingIds = []
    people: Count | None = None
    uninvite: Addresses = Field([], description="Guests to take off, by address or by name.")


@tool
def edit_booking(situation: Situation, given: EditRequest) -> Outcome:
    """Propose a new title for bookings of the member's, or more or fewer guests or extras. What is not named stays."""
    known = Details.of("edit", given)
    if strangers := valid_addresses(given.guests)[1]:
        return found(QuestionFact.for_addresses(strangers, known))
    if given.title is None and not (given.guests or given.uninvite or given.extras):
        return found(QuestionFact(missing=["guests"], known=known))
    if (extras := counted(given.extras, given.people)) is None:
        return found(QuestionFact(missing=["people"], known=known))

    def propose(booking: Booking) -> Proposal:
        leaving = {_guest_called(name, booking) for name in given.uninvite}
        guests = [address for address in [*booking.guests, *given.guests] if address not in leaving]
        return proposals.propose_edit(
            booking=booking,
            now=situation.now,
            title=given.title,
            guests=guests,
            extras=booking.extras | extras if extras else None,
        )

    return for_each_booking(known, given, propose, situation.member)


def _guest_called(name: str, booking: Booking) -> str:
    """ "Ana Ruiz" is ana.ruiz@example.com, if no other guest could be."""
    words = set(fold(name).split())
    fitting = [one for one in booking.guests if words == {one} or words <= set(re.findall("[a-z]+", one.split("@")[0]))]
    if len(fitting) != 1:
        message = _("I can't tell which guest of that booking is %(name)s. Its guests are: %(guests)s.")
        raise NothingToChange(message % {"name": name, "guests": ", ".join(booking.guests) or _("none")})
    return str(fitting[0])


def _sentence(opening: str, fact: ChangeFact) -> str:
    return " ".join([opening % fact.words, *fact.meeting, *([] if fact.guests else [_("No guests.")])])


CAPABILITY = Change(
    name="edit",
    tool=edit_booking,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Prepared a change of details"),
    offer=gettext_lazy("set a booking's title, guests and extras"),
    proposed=lambda fact: _sentence(_("I can update %(room)s on %(when)s, for %(price)s in all."), fact),
    done=lambda fact: _sentence(_("Updated: %(room)s on %(when)s, for %(price)s in all."), fact),
)
