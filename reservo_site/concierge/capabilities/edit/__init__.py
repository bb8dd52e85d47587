"""Changing a booking's title, guests or extras, which leaves its time and terms alone."""

import re
from dataclasses import replace
from typing import Literal, Self

from django.utils.translation import gettext as _, gettext_lazy
from pydantic import Field

from agents.messages import Json
from agents.tools import Outcome, tool
from reservo_site.bookings import proposals
from reservo_site.bookings.availability.free import is_free
from reservo_site.bookings.guests import valid_addresses
from reservo_site.bookings.models import Booking, Equipment, Price, Proposal
from reservo_site.bookings.refusals import NothingToChange
from reservo_site.bookings.rooms import rooms_that_fit
from reservo_site.common import formats
from reservo_site.common.text import fold
from reservo_site.concierge.capabilities.extras import counted
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.changes import Change, ChangeFact, ProposalFact, Replacing, for_each_booking
from reservo_site.concierge.details import Addresses, BookingIds, Count, Details, Meeting, Name
from reservo_site.concierge.facts import BookingRow, Fact, Place, found
from reservo_site.concierge.situation import Situation


class EditRequest(Replacing, Meeting):
    booking_ids: BookingIds = []
    people: Count | None = None
    equipment: list[Name] = Field([], description="What they need the room to have.")
    uninvite: Addresses = Field([], description="Guests to take off, by address or by name.")


class EquipmentFact(BookingRow, Fact):
    """Equipment belongs to a room, so it cannot be ordered."""

    place = Place.LEAD

    kind: Literal["equipment"] = "equipment"
    equipment: list[str]
    has_it: bool
    lacking: list[str] = []
    free: list[str]  # The other rooms that have it, and are free then.
    taken: list[str]

    @classmethod
    def of_need(cls, booking: Booking, needed: list[str]) -> Self:
        rooms = rooms_that_fit(equipment=needed)
        free = [room.name for room in rooms if is_free(replace(booking.stay, room=room))]
        taken = [room.name for room in rooms if room.name not in free]
        equipment = [*map(str, booking.room.equipment.all())]
        names = {fold(name): str(item) for item in Equipment.objects.all() for name in item.name_list}
        lacking = [name for one in needed if (name := names.get(fold(one), one)) not in equipment]
        return cls.of_booking(booking, equipment=equipment, has_it=not lacking, lacking=lacking, free=free, taken=taken)

    def sentence(self) -> str:
        values = {"room": self.room, "equipment": formats.all_of(self.equipment)}
        values |= {"rooms": formats.one_of(self.free or self.taken)}
        if self.has_it:
            return _("%(room)s comes with that. Its equipment: %(equipment)s.") % values
        values["lacking"] = formats.one_of(self.lacking)
        lack = _("%(room)s has no %(lacking)s, only: %(equipment)s.")
        lack = lack if self.equipment else _("%(room)s has no equipment.")
        if self.free:
            return " ".join([lack, _("I can move you to %(rooms)s, which has what you need.")]) % values
        taken = _("What you need is in %(rooms)s, which is taken then.")
        return " ".join([lack, taken if self.taken else _("No other room would do either.")]) % values

    @property
    def focus(self) -> list[Details]:
        return [self.details]


@tool
def edit_booking(situation: Situation, given: EditRequest) -> Outcome:
    """Propose a new title for bookings of the member's, or more or fewer guests or extras. What is not named stays."""
    known = Details.of("edit", given)
    if strangers := valid_addresses(given.guests)[1]:
        return found(QuestionFact.for_addresses(strangers, known))
    meant = [one for one in situation.bookings if one.pk in given.booking_ids and given.equipment]
    equipped = [EquipmentFact.of_need(one, given.equipment) for one in {one.room: one for one in meant[::-1]}.values()]
    if given.title is None and not (given.guests or given.uninvite or given.extras):
        return found(*equipped) if equipped else found(QuestionFact(missing=["guests"], known=known))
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

    outcome = for_each_booking(known, given, propose, situation)
    lacking = found(*(fact for fact in equipped if not fact.has_it))
    return Outcome({"facts": lacking.content["facts"] + outcome.content["facts"]}, outcome.values)


def _guest_called(name: str, booking: Booking) -> str:
    """ "Ana Ruiz" is ana.ruiz@example.com, if no other guest could be."""
    words = set(fold(name).split())
    fitting = [one for one in booking.guests if words == {one} or words <= set(re.findall("[a-z]+", one.split("@")[0]))]
    if len(fitting) != 1:
        message = _("I can't tell which guest of that booking is %(name)s. Its guests are: %(guests)s.")
        raise NothingToChange(message % {"name": name, "guests": ", ".join(booking.guests) or _("none")})
    return str(fitting[0])


def _sentence(opening: str, fact: ChangeFact) -> str:
    """Its included time is left out, since an edit never changes that."""
    extras = Price(Price.stored(fact.breakdown).extra_lines)
    return " ".join([opening % fact.words, *fact.model_copy(update={"breakdown": extras.breakdown}).meeting])


def _against_the_booking(proposal: Proposal) -> Json:
    assert proposal.booking
    uninvited = [guest for guest in proposal.booking.guests if guest not in proposal.guests]
    return {"needs_approval": proposal.booking.awaits_approval, "uninvited": uninvited or None}


def _proposed(fact: ProposalFact) -> str:
    text = _sentence(_("I can update %(room)s on %(when)s, for %(price)s in all."), fact)
    gone = _("I would take %(guests)s off the guests.") % {"guests": formats.all_of(fact.uninvited or [])}
    return f"{text} {gone}" if fact.uninvited else text


CAPABILITY = Change(
    name="edit",
    tool=edit_booking,
    did=gettext_lazy("Prepared a change of details"),
    offer=gettext_lazy("set a booking's title, guests and extras"),
    adds=_against_the_booking,
    proposed=_proposed,
    card_says_all=False,
    facts=(*Change.facts, EquipmentFact),
    done=lambda fact: _sentence(_("Updated: %(room)s on %(when)s, for %(price)s in all."), fact),
)
