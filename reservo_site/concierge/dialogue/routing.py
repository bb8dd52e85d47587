"""Gives a message's requests to agents: side by side, with a handoff, or one after another."""

from dataclasses import dataclass, field

from reservo_site.concierge.capability import registry
from reservo_site.concierge.details import Details, Option
from reservo_site.concierge.dialogue.commands import CannotHandle, Request
from reservo_site.concierge.dialogue.filling import Draft

OPTIONS_IN_A_PART = 12  # Each is a tool call, and one reply holds only so many.


@dataclass
class Work:
    agent: str
    task: str
    details: Details


@dataclass
class Agenda:
    chains: list[list[Work]] = field(default_factory=list)  # Each runs in order; the chains are independent.
    questions: list[Draft] = field(default_factory=list)
    unanswered: list[CannotHandle] = field(default_factory=list)

    @property
    def has_a_price(self) -> bool:
        """Whether the answer will state a price or a fee already."""
        actions = (chain[-1].details.action for chain in self.chains)
        return any(action in ("quote", "booking") or registry()[action].proposes for action in actions if action)

    @property
    def changes(self) -> list[Details]:
        """What would be proposed."""
        steps = (work.details for chain in self.chains for work in chain)
        return [details for details in steps if registry()[details.action or ""].proposes and not _only_asks(details)]

    def ask(self, draft: Draft) -> None:
        if draft.details.action == "book":  # All that is missing is asked for at once.
            draft.unclear = draft.details.lacking_to_book or draft.unclear
        self.questions.append(draft)

    def add(self, request: Request, drafts: list[Draft]) -> None:
        capability = registry()[request.action]
        if request.action == "availability" and request.is_bare and self.changes:
            return  # "Book Loft at ten. Is it free?" is answered by the proposal or the refusal.
        if not capability.proposes:
            compares = len(drafts) > 1 or "room" in drafts[0].details.lacking_to_book
            for first in range(0, len(drafts), OPTIONS_IN_A_PART):
                options = _as_options(drafts[first : first + OPTIONS_IN_A_PART])
                self.chains.append([Work(capability.agents[-1 if compares else 0], request.words, options)])
        elif not (request.wants_the_cheapest and self._add_after_comparing(request, drafts)):
            for fallbacks in _separate_changes(drafts):
                self._add_change(request, Work(capability.agents[0], request.words, _as_options(fallbacks)))

    def _add_change(self, request: Request, work: Work) -> None:
        ids = work.details.booking_ids
        self.chains = [chain for chain in self.chains if not _is_corrected(chain[-1].details, by=work.details)]
        said, before = request.variants[0], self.chains[-1][-1].details if self.chains else Details()
        if before.action == "quote" and not (said.room or ids):
            self._price_for(work.details.minutes)
        if before.action in ("availability", "search") and not (said.room or said.day or ids):
            self.chains[-1].append(work)
        else:
            self.chains.append([work])

    def _add_after_comparing(self, request: Request, drafts: list[Draft]) -> bool:
        """ "Book the cheaper" needs the prices first, whether the rooms are named here or were just compared."""
        first, rooms = drafts[0].details, {draft.details.room for draft in drafts}
        if len(rooms) > 1:
            prices = _as_options(drafts).but(action="quote")
            self.chains.append([Work(registry()["quote"].agents[-1], request.words, prices)])
        elif rooms != {None} or not self.chains or self.chains[-1][-1].details.action != "quote":
            return False
        self._price_for(first.minutes)
        cheapest = first.but(room=None, people=None, cheapest=True)
        self.chains[-1].append(Work(registry()[request.action].agents[0], request.words, cheapest))
        return True

    def _price_for(self, minutes: int | None) -> None:
        """With no length of its own, the quote before a booking is for the time to be booked."""
        work = self.chains[-1][-1]
        options = [option.but(minutes=option.minutes or minutes) for option in work.details.options]
        work.details = work.details.but(minutes=work.details.minutes or minutes, options=options)

    def attach_question(self, question: str) -> bool:
        """To a booking or a quote of this message, to be handed off once that has its price."""
        last_steps = {chain[-1].details.action: chain[-1] for chain in self.chains}
        work = last_steps.get("book") or last_steps.get("again") or last_steps.get("quote")
        if work is None or work.details.then_ask:
            return False
        work.details, work.task = work.details.but(then_ask=question), f"{work.task} {question}"
        return True

    def add_fee_question(self, question: str, subject: Details | None) -> None:
        details = subject.but(then_ask=question) if subject else Details(action="terms")
        self.chains.append([Work(registry()[details.action or ""].agents[0], question, details)])


def _only_asks(change: Details) -> bool:
    if any("@" not in guest for guest in change.guests):
        return True
    if change.action == "edit":
        return change.only("title", "guests", "uninvite", "extras") == Details()
    return change.action == "book" and bool(change.lacking_to_book) and not (change.whenever or change.cheapest)


def _is_corrected(earlier: Details, *, by: Details) -> bool:
    """Of two orders to move or cancel one booking, the later wins."""
    return (
        bool(by.booking_ids)
        and earlier.booking_ids == by.booking_ids
        and {earlier.action, by.action} <= {"move", "cancel"}
    )


def _as_options(drafts: list[Draft]) -> Details:
    options = [Option.model_validate(draft.details.as_json(*Option.model_fields)) for draft in drafts]
    return drafts[0].details.but(options=options if len(options) > 1 else [])


def _separate_changes(drafts: list[Draft]) -> list[list[Draft]]:
    """Each change with its fallbacks, which are tried only if the one before cannot be had."""
    changes: list[list[Draft]] = []
    for draft in drafts:
        if changes and draft.joint == "or":
            changes[-1].append(draft)
        else:
            changes.append([draft])
    return changes
