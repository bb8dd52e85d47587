"""Applies a message's commands to the state. It tells capabilities apart only by what they declare."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from reservo_site.bookings.models import Booking, Plan
from reservo_site.bookings.selection import Chosen, Selection
from reservo_site.common import formats
from reservo_site.concierge.capability import registry
from reservo_site.concierge.details import Details, Search
from reservo_site.concierge.dialogue.commands import AskFee, CannotHandle, Choose, Clarify, Command, Request, Set, Start
from reservo_site.concierge.dialogue.filling import DAY_MINUTES, Draft, Filler
from reservo_site.concierge.dialogue.routing import Agenda
from reservo_site.concierge.dialogue.slots import Clock, Day, Slots
from reservo_site.concierge.dialogue.state import State, common_to
from reservo_site.concierge.situation import Situation

NO_BOOKING = 0  # An id that the tools answer with "no such booking".
TIMING = ("date", "start", "end", "minutes")
A_STAY = (*Search.model_fields, "whenever", "extras")
ONE_MEETING = {"book", "wait"}  # Going from one of these to the other keeps the title and the guests too.


def apply_commands(commands: Sequence[Command], state: State, situation: Situation) -> Agenda:
    machine = Machine(state, situation)
    for command in sorted(commands, key=lambda command: isinstance(command, AskFee)):  # A fee needs its price first.
        machine.apply(command)
    return machine.agenda


class Machine:
    def __init__(self, state: State, situation: Situation) -> None:
        self.agenda = Agenda()
        self._state, self._situation, self._filler = state, situation, Filler(situation.now)
        self._earlier: list[Details] = []  # The last request of this same message.

    @property
    def _focus(self) -> list[Details]:
        return self._earlier or self._state.focus

    def apply(self, command: Command) -> None:
        match command:
            case Start():
                self._request(self._with_the_plans(command), self._left_unsaid(command))
            case Set():
                self._request(command, self._amended(command))
            case Choose():
                chosen = [self._state.options[option] for option in command.options]
                alike = [one.but(replaces_all=command.only) for one in chosen if one.action == command.action]
                self._request(command, alike or [_carried(one, command) for one in chosen])
            case AskFee():
                self._fee(command)
            case Clarify():
                self.agenda.ask(Draft(Details(), unclear=["meaning"], readings=[*map(self._as_if, command.readings)]))
            case CannotHandle():
                self.agenda.unanswered.append(command)

    def _as_if(self, request: Any) -> Details:
        agenda = apply_commands([request], self._state, self._situation)
        return agenda.chains[0][-1].details if agenda.chains else Details(action=request.action)

    def _with_the_plans(self, command: Start) -> Start:
        """The member's own against the one that is named, or else all of them."""
        said, *others = command.variants
        if others or not command.compares_plans:
            return command
        names = [self._situation.plan.name, said.tier] if said.tier else Plan.objects.values_list("name", flat=True)
        return replace(command, variants=tuple(replace(said, tier=name) for name in names) or command.variants)

    def _is_far(self, day: date | None) -> bool:
        """Within a week, a weekday is the coming one whatever is under discussion."""
        return day is not None and day - self._filler.today > timedelta(days=7)

    def _against(self, said: Slots, bookings: list[Booking]) -> Slots:
        """For bookings that move, "next week" is their own weekday of it, and a series' new weekday is each week's."""
        days = sorted({booking.stay.day for booking in bookings})
        if said.keeps_the_end and (said.start or said.shift_minutes) and not said.end and len(bookings) == 1:
            end = formats.local(bookings[0].ends_at)
            kept = Clock(end.hour, end.minute, padded=end.hour < 12, half="pm" if end.hour == 12 else "")
            said = replace(said, end=kept) if said.start else replace(said, extra_minutes=-said.shift_minutes)
        if said.period and len(days) == 1 and said.period[1] - said.period[0] == timedelta(days=6):
            return replace(said, period=None, day=Day(said.period[0] + timedelta(days=days[0].weekday())))
        if said.day and said.day.by_weekday and len(days) > 1 and len({day.weekday() for day in days}) == 1:
            return replace(said, day=None, shift_minutes=(said.day.date.weekday() - days[0].weekday()) * DAY_MINUTES)
        is_beside = len(days) == 1 and (self._is_far(days[0]) or (said.day and said.day.lacks == "next"))
        return self._filler.beside(said, days[0]) if is_beside else said

    def _among_the_choices(self, said: Slots) -> Slots:
        """ "Tuesday's" is the Tuesday on offer, where the rest of the request is left to the offer too."""
        if not (said.day and said.day.lacks == "week") or said.is_complete:
            return said
        days = {one.date for one in self._state.choices if one.date and one.date.weekday() == said.day.date.weekday()}
        return replace(said, day=Day(days.pop())) if len(days) == 1 else said

    def _request(self, request: Request, bases: list[Details]) -> None:
        capability = registry()[request.action]
        if capability.proposes and request.selection and request.selection.spares_a_stranger(self._situation.bookings):
            self.apply(CannotHandle(request.words, request.action))
            return
        bases = [base.but(action=request.action) for base in bases]
        variants = [self._among_the_choices(said) for said in request.variants]
        if isinstance(request, Set) and (capability.proposes or self._is_far(bases[0].date)):
            variants = [self._filler.beside(said, bases[0].date) for said in variants]
        if chosen := self._bookings_for(request, bases[0]) if "booking_ids" in capability.slots else None:
            ids = [booking.pk for booking in chosen.bookings]
            bases = [bases[0].but(booking_ids=ids + [NO_BOOKING] * chosen.lacks_one)]
            variants = [self._against(said, chosen.bookings) for said in variants]
            chosen = replace(chosen, is_ambiguous=True) if _would_collide(chosen.bookings, variants[0]) else chosen
        drafts = []
        for base in bases:
            for said in variants:  # Each takes what it leaves out from the one before.
                drafts.append(self._filler.fill(base, said))
                base = drafts[-1].details
        for draft in drafts:
            if chosen and chosen.is_ambiguous and (capability.proposes or "shift_minutes" in capability.slots):
                draft.unclear = ["booking"]
            elif not chosen:
                draft.details = self._filler.with_default_day(draft.details)
            draft.unclear = [
                slot for slot in draft.unclear if capability.proposes or slot in (*capability.needs, "booking")
            ]
        drafts = list({draft.details.model_dump_json(): draft for draft in drafts}.values())
        for draft in [draft for draft in drafts if draft.unclear][:1]:
            self.agenda.ask(draft)
        if clear := [draft for draft in drafts if not draft.unclear]:
            self.agenda.add(request, clear)
            if capability.slots & {*A_STAY, "booking_ids"}:
                self._earlier = [draft.details for draft in clear]

    def _amended(self, command: Set) -> list[Details]:
        """The requests in focus that the command carries on, whole."""
        focus, said, capability = self._focus, command.variants[0], registry()[command.action]
        if "booking_ids" in capability.slots:
            replaces_all = self._state.stage == "proposed" and self._state.action == command.action
            alike = [details for details in self._state.focus if details.action == command.action] or self._state.focus
            ids = [pk for details in alike for pk in details.booking_ids]
            base = common_to(focus).but(booking_ids=ids, replaces_all=replaces_all)
            return [base.but(extras={}) if self._state.stage == "refused" and said.extras else base]
        if capability.proposes:
            alike = [details for details in focus if details.action == command.action] or focus
            named = [one for one in alike if one.room == said.room or (said.day and one.date == said.day.date)]
            return [details.but(replaces_all=command.only) for details in named[:1] or alike]
        return [common_to(focus)] if said.room or said.has_a_need or "date" not in capability.slots else focus

    def _left_unsaid(self, command: Start) -> list[Details]:
        """What a new request takes from the last: "book it", "and how much is that for two hours?"."""
        focus, shared, said = self._focus, common_to(self._focus), command.variants[0]
        capability = registry()[command.action]
        is_about_bookings = any(details.booking_ids for details in focus)
        if (shared.action, command.action) == ("what_if", "move") and command.selection == Selection():  # "Do that."
            return [shared]
        if capability.follows_up and command.selection is None and not said.room:  # "Why?", "anything cheaper?"
            return [shared]
        if said.is_complete and (shared.action, command.action) != ("book", "wait"):
            return [Details()]
        if self._earlier and shared.action == "search" and capability.proposes:  # "Find two hours, and book them."
            return [shared.only(*A_STAY).but(whenever=not said.start)]
        goes_nowhere = capability.proposes and command.selection and replace(said, joint="") == Slots()
        if self._earlier and shared.action == "availability" and "start" in capability.slots and goes_nowhere:
            return [shared.only("room", *TIMING)]  # "Is Studio free at one? Then move mine there."
        picks_its_own = "booking_ids" in capability.slots or (capability.proposes and not capability.needs)
        if not focus or picks_its_own or (is_about_bookings and not command.follows_on):
            return [Details()]
        if "date" not in capability.slots:
            return [shared.only("room") if command.follows_on and not command.any_of_the_rooms else Details()]
        if said.room:
            matching = [details for details in focus if details.room == said.room]
            if matching or command.follows_on:
                return [_carried(matching[0] if len(matching) == 1 else shared, command)]
            if shared.action == "search" and capability.proposes:
                return [shared.only("date", "minutes")]
            is_that_day = self._earlier or shared.action == "availability" or self._state.is_open
            return [shared.only("date") if is_that_day else Details()]
        if command.wants_the_cheapest and capability.proposes and len(focus) > 1 and not self._earlier:
            return [self._state.cheapest().only(*A_STAY)]
        has_its_own_need = said.has_a_need and shared.action != "rooms" and not capability.proposes
        if has_its_own_need or (command.any_of_the_rooms and not command.wants_the_cheapest):
            return [shared.only("date") if shared.action == command.action == "book" else shared.only(*TIMING)]
        return [_carried(shared, command)] if capability.proposes else [one.only(*A_STAY, "tier") for one in focus]

    def _bookings_for(self, request: Request, base: Details) -> Chosen:
        """Among those just spoken of, if the request names none by itself."""
        everything, selection = self._situation.bookings, request.selection
        spoken_of = base.booking_ids or self._state.booking_ids
        if selection == Selection():  # "Move Monday's... no, cancel it."
            spoken_of = [pk for details in self._earlier for pk in details.booking_ids] or spoken_of
        in_focus = [booking for booking in everything if booking.pk in spoken_of]
        if selection is None:
            is_asked = "booking" in self._state.missing and not isinstance(request, Choose)
            return Chosen(in_focus if base.booking_ids else [], is_ambiguous=is_asked, lacks_one=False)
        is_dated = request.action == "booking" and any(description.days for description in selection.wanted)
        if (is_dated or "source" in registry()[request.action].slots) and not selection.among(everything).bookings:
            had = selection.among(self._situation.past_bookings)  # One that is over can be copied or asked about.
            return Chosen(had.bookings[:1], lacks_one=not had.bookings)
        if any(description.names_any(everything) for description in selection.wanted):
            if isinstance(request, Set) and (chosen := selection.among(in_focus)).bookings:
                return chosen
            return selection.among(everything)
        is_a_set = selection.several or selection.series or selection.unwanted or selection.wanted[0].places
        if is_a_set and len(in_focus) == 1:
            in_focus = []
        just_made = in_focus and self._state.stage == "done"  # "Cancel it", said of a series.
        return replace(selection, several=selection.several or bool(just_made)).among(in_focus or everything)

    def _fee(self, command: AskFee) -> None:
        """It goes to whoever can price the thing, who then hands off. With nothing to price, it is a plain question."""
        if self.agenda.attach_question(command.words):
            return
        subject = None if self.agenda.has_a_price else self._fee_subject(command)
        self.agenda.add_policy_question(command.words, subject)

    def _fee_subject(self, command: AskFee) -> Details | None:
        selection, focus, said = command.selection or Selection(), common_to(self._focus), command.variants[0]
        names_one = selection.wanted[0].names_any(self._situation.bookings)
        if said.room and (draft := self._filler.fill(Details(action="quote"), said)).details.minutes:
            return draft.details
        if not names_one and focus.room and focus.action in ("quote", "book") and not self._state.booking_ids:
            return focus.only("room", "tier", *TIMING).but(action="quote")
        bookings = self._bookings_for(replace(command, selection=selection), Details()).bookings
        return Details(action="booking", booking_ids=[bookings[0].pk]) if len(bookings) == 1 else None


def _would_collide(bookings: list[Booking], said: Slots) -> bool:
    """Two bookings cannot both be meant to start at one moment in one room."""
    places = {(said.room or booking.room.name, said.day or booking.stay.day) for booking in bookings}
    return said.start is not None and len(places) < len(bookings)


def _carried(earlier: Details, request: Request) -> Details:
    meeting = ("title", "guests") if {earlier.action, request.action} == ONE_MEETING else ()
    return earlier.only(*A_STAY, *meeting)
