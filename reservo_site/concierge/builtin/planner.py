"""Stage six: decide, for each thing asked, which specialist gets it and with what details."""

from dataclasses import dataclass, field

from agents.messages import Json
from reservo_site.concierge.builtin.asks import FEE_TOPICS, Ask
from reservo_site.concierge.builtin.labelling import ROOM_REQUESTS
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.cancelling import read_cancellation
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.continuing import asks_in_context, meant_action
from reservo_site.concierge.builtin.requests.money import fee_subject, read_statement
from reservo_site.concierge.builtin.requests.moving import read_move
from reservo_site.concierge.builtin.requests.rooms import read_room_request
from reservo_site.concierge.builtin.requests.when import Draft
from reservo_site.concierge.details import Details, Option


@dataclass
class Work:
    agent: str
    task: str
    details: Details


@dataclass
class Plan:
    chains: list[list[Work]] = field(default_factory=list)  # Each runs in order; the chains are independent.
    questions: list[Json] = field(default_factory=list)  # Arguments for `ask_member`.
    outside: list[str] = field(default_factory=list)
    wants_a_person: bool = False
    small_talk: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.chains or self.questions or self.outside or self.wants_a_person)

    def add(self, agent: str, phrase: Phrase, details: Details) -> None:
        self.chains.append([Work(agent, phrase.typed, details)])


def plan_message(message: Phrase, context: Context) -> Plan:
    reading = context.reading
    plan = Plan(small_talk=reading.small_talk or ("kept" if reading.kept else ""))
    # A fee needs its quote planned first.
    for ask in sorted(asks_in_context(context), key=lambda ask: ask.topic in FEE_TOPICS):
        if ask.label in (*ROOM_REQUESTS, "details"):
            _plan_room_request(ask, plan, context)
        elif ask.label == "policy":
            _plan_policy(ask, plan, context)
        elif ask.label == "bookings":
            plan.add("booking_agent", ask.phrase, Details(action="bookings"))
        elif ask.label == "statement":
            plan.add("pricing_agent", ask.phrase, read_statement(ask.phrase, context))
        elif ask.label == "person":
            plan.wants_a_person = True
        else:
            plan.outside.append(ask.phrase.typed)
    if plan.is_empty and (not plan.small_talk or any(remark.is_asked for remark in reading.chatter)):
        plan.outside.append(message.typed)
    return plan


def _plan_room_request(ask: Ask, plan: Plan, context: Context) -> None:
    phrase = ask.phrase
    label, carries_on = meant_action(ask, context)
    action = label
    if label == "offtopic" or (label == "book" and (phrase.says("other_rhythm") or phrase.tagged("other_rhythm"))):
        plan.outside.append(phrase.typed)
    elif label == "statement":
        plan.add("pricing_agent", phrase, read_statement(phrase, context))
    elif label in ROOM_REQUESTS:
        read_one = {"cancel": read_cancellation, "move": read_move}.get(label)
        if read_one:
            drafts = [read_one(phrase, context, carries_on=carries_on)]
        else:
            drafts = read_room_request(action, phrase, context, carries_on=carries_on)
        has_a_verb = phrase.says("book", "cancel", "move", "price", "free")
        if ask.rival and ask.label == label and not (carries_on or has_a_verb):
            readings = [{"action": label}, {"action": ask.rival}]
            plan.questions.append({"known": drafts[0].details.as_json(), "readings": readings})
            return
        plan.questions += [_question(draft) for draft in drafts if _must_ask(draft)][:1]
        if drafts := [draft for draft in drafts if not _must_ask(draft)]:
            (_plan_booking if label == "book" else _plan_lookup)(phrase, drafts, plan, context)
            context.earlier = [draft.details for draft in drafts]


def _must_ask(draft: Draft) -> bool:
    """A quote is the same on any day, and free hours are shown for the whole day."""
    action = draft.details.action
    return (
        "date" in draft.unclear
        if action == "availability"
        else bool(draft.unclear) and action not in ("quote", "rooms")
    )


def _question(draft: Draft) -> Json:
    missing = draft.details.lacking_to_book if draft.details.action == "book" else draft.unclear
    return {"missing": missing, "known": draft.details.as_json(), "readings": draft.readings}


def _with_options(drafts: list[Draft]) -> Details:
    options = [Option.model_validate(draft.details.as_json(*Option.model_fields)) for draft in drafts]
    return drafts[0].details.but(options=options if len(options) > 1 else [])


def _plan_lookup(phrase: Phrase, drafts: list[Draft], plan: Plan, context: Context) -> None:
    first = drafts[0].details
    if first.action == "quote" and len(drafts) == 1 and phrase.says("both_plans"):
        drafts = [Draft(first.but(tier=names[0])) for names in context.catalog.plans] or drafts
    elif first.action == "quote" and len(drafts) == 1 and first.tier and phrase.says("against_mine"):
        drafts = [Draft(first.but(tier=None)), *drafts]
    compares = first.action == "quote" and (len(drafts) > 1 or "room" in first.lacking_to_book)
    plan.add("pricing_agent" if compares else "booking_agent", phrase, _with_options(drafts))


def _plan_booking(phrase: Phrase, drafts: list[Draft], plan: Plan, context: Context) -> None:
    first, rooms = drafts[0].details, {draft.details.room for draft in drafts}
    before = plan.chains[-1] if context.earlier else []
    if phrase.says("cheapest") and len(rooms) > 1 and not phrase.says("otherwise"):  # "Book the cheaper of A and B."
        plan.add("pricing_agent", phrase, _with_options(drafts).but(action="quote"))
        before, rooms = plan.chains[-1], {None}
    if before and before[-1].details.action == "quote" and (rooms == {None} or not phrase.tagged("room")):
        quoted = before[-1].details  # With no length of its own, the quote is for the time to be booked.
        options = [option.but(minutes=option.minutes or first.minutes) for option in quoted.options]
        before[-1].details = quoted.but(minutes=quoted.minutes or first.minutes, options=options)
    if before and before[-1].agent == "pricing_agent" and rooms == {None} and _wants_the_cheapest(context):
        before.append(Work("booking_agent", phrase.typed, first.but(room=None, people=None, cheapest=True)))
        return

    groups: list[list[Draft]] = []
    for draft in drafts:
        if groups and draft.joint != "and":
            groups[-1].append(draft)  # To be tried if the one before is taken.
        else:
            groups.append([Draft(draft.details.but(replaces=None))] if groups else [draft])
    for group in groups:
        if before and before[-1].details.action == "availability" and not phrase.tagged("room", "day"):
            before.append(Work("booking_agent", phrase.typed, _with_options(group)))
        else:
            plan.add("booking_agent", phrase, _with_options(group))


def _wants_the_cheapest(context: Context) -> bool:
    """Said in the order, or before it: "see which is cheaper and book that one"."""
    return any(ask.phrase.says("cheapest") for ask in context.reading.asks)


def _plan_policy(ask: Ask, plan: Plan, context: Context) -> None:
    """What missing or cancelling *it* would cost goes to whoever can price it, who then hands off."""
    phrase, question = ask.phrase, ask.phrase.typed
    is_general = phrase.says("in_general") and not (phrase.says("if") and plan.chains)
    if ask.topic in FEE_TOPICS and not is_general:
        actions = {chain[-1].details.action: chain[-1] for chain in plan.chains}
        priced = actions.get("book") or actions.get("quote")
        if priced and phrase.says("about_it") and not priced.details.then_ask:
            priced.details, priced.task = priced.details.but(then_ask=question), f"{priced.task} {question}"
            return
        if not actions.keys() & {"book", "quote", "cancel", "move", "booking"} and (
            subject := fee_subject(phrase, context)
        ):
            plan.add("booking_agent", phrase, subject.but(then_ask=question))
            return
    plan.add("policy_agent", phrase, Details())
