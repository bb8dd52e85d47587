"""Saying that one has arrived. It costs nothing, so it needs no yes; the turn that stores the answer carries it out."""

from functools import partial

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.attendance.checking_in import booking_to_check_in, check_in
from reservo_site.bookings.models import Space
from reservo_site.concierge.capabilities.booking import get_booking
from reservo_site.concierge.changes import Change, Deed, OutcomeFact
from reservo_site.concierge.facts import StayRow
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


@tool
@refusals_as_facts("check_in")
def check_member_in(situation: Situation, given: Arguments) -> Outcome:
    """Check the member in for their booking, when they say that they have arrived."""
    if not Space.load().check_in_minutes:
        return get_booking.call(situation, {})
    booking = booking_to_check_in(member=situation.member, now=situation.now)
    terms = {name: getattr(booking, name) for name in ("price_cents", "fee_cents", "free_until", "fee_percent")}
    terms |= dict(StayRow.of(booking.stay))
    fact = OutcomeFact(action="check_in", count=1, dates=[booking.stay.day], booking_ids=[booking.pk], **terms)
    deed = Deed(partial(check_in, booking=booking, by=situation.member, now=situation.now))
    return Outcome({"facts": [fact.as_json()]}, (deed,))


CAPABILITY = Change(
    name="check_in",
    tool=check_member_in,
    did=gettext_lazy("Checked the member in"),
    offer=gettext_lazy("check you in"),
    done=lambda fact: _("You are checked in: %(room)s is yours on %(when)s.") % fact.words,
    proposes=False,
    chat_only=True,  # Another assistant cannot know that the member is here.
)
