"""Stage six: decide, for each thing asked, which specialist gets it and with what details."""

from dataclasses import dataclass, field
from typing import cast

from agents.messages import Json
from reservo_site.bookings.ledger import previous_month
from reservo_site.concierge.builtin.asks import FEE_TOPICS, Ask
from reservo_site.concierge.builtin.clauses import ROOM_REQUESTS
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.changes import read_cancellation, read_move
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.continuing import meant_action
from reservo_site.concierge.builtin.requests.own_bookings import chosen, selected
from reservo_site.concierge.builtin.requests.rooms import read_room_request
from reservo_site.concierge.builtin.requests.when import Draft
from reservo_site.concierge.details import Action, Details, Option

OPTION_FIELDS = tuple(Option.model_fields)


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

    def add(self, agent: str, task: str, details: Details) -> None:
        self.chains.append([Work(agent, task, details)])


def plan_message(message: Phrase, context: Context) -> Plan:
    reading = context.reading
    plan = Plan(small_talk=reading.small_talk or ("kept" if reading.kept else ""))
    asks = list(reading.asks)
    if context.state.is_open and not any(ask.label in (*ROOM_REQUESTS, "details") for ask in asks):
        # While a request is open, a remark that holds a detail is about that request.
        remarks = [
            *reading.chatter,
            *(ask.phrase for ask in asks if ask.label == "offtopic" and not ask.phrase.is_asked),
        ]
        if telling := [
            phrase
            for phrase in remarks
            if phrase.tagged("room", "day", "start", "end", "range", "length", "head_count")
        ]:
            asks = [Ask("details", sum(telling[1:], telling[0])), *(ask for ask in asks if ask.phrase not in telling)]

    for ask in sorted(asks, key=lambda ask: ask.topic in FEE_TOPICS):  # A fee needs its quote planned first.
        if ask.label in (*ROOM_REQUESTS, "details"):
            _plan_room_request(ask, plan, context)
        elif ask.label == "policy":
            _plan_policy(ask, plan, context)
        elif ask.label == "bookings":
            plan.add("booking_agent", ask.phrase.typed, Details(action="bookings"))
        elif ask.label == "statement":
            plan.add("pricing_agent", ask.phrase.typed, _statement(ask.phrase, context))
        elif ask.label == "person":
            plan.wants_a_person = True
        else:
            plan.outside.append(ask.phrase.typed)
    if plan.is_empty and (
        not plan.small_talk
        or (any(len(said.words_beyond("filler", "glue")) > 2 for said in reading.chatter)
        and plan.small_talk == "greeting"
        and message.is_asked)
    ):
        plan.outside.append(message.typed)
    return plan


def _plan_room_request(ask: Ask, plan: Plan, context: Context) -> None:
    phrase = ask.phrase
    label, carries_on = meant_action(ask, context)
    if label in ("", "offtopic"):
        if label or not plan.small_talk:
            plan.outside.append(phrase.typed)
        return
    action = cast(Action, label)
    if action == "statement":
        plan.add("pricing_agent", phrase.typed, _statement(phrase, context))
        return
    if action == "book" and phrase.says("other_rhythm"):
        plan.outside.append(phrase.typed)
        return
    if action == "cancel":
        drafts = read_cancellation(phrase, context, carries_on=carries_on)
    elif action == "move":
        drafts = read_move(phrase, context, carries_on=carries_on)
    else:
        drafts = read_room_request(action, phrase, context, carries_on=carries_on)

    if (
        ask.rival
        and not carries_on
        and ask.label == action
        and not phrase.says("book", "cancel", "move", "price", "free")
    ):
        known = drafts[0].details.as_json()
        plan.questions.append({"known": known, "readings": [{"action": action}, {"action": ask.rival}]})
        return
    if action in ("book", "move", "cancel", "availability"):
        plan.questions += [_question(draft) for draft in drafts if _must_ask(draft)][:1]
        drafts = [draft for draft in drafts if not _must_ask(draft)]
    if drafts and action == "book":
        _plan_booking(phrase, drafts, plan, context)
    elif drafts:
        _plan_lookup(action, phrase, drafts, plan, context)
    context.earlier = [draft.details for draft in drafts] or context.earlier


def _must_ask(draft: Draft) -> bool:
    return bool(draft.unclear) and (draft.details.action != "availability" or "date" in draft.unclear)


def _question(draft: Draft) -> Json:
    details, missing = draft.details, list(draft.unclear)
    if details.action == "book":
        lacking = {
            "room": not (details.room or details.people or details.equipment),
            "date": not details.date,
            "start": not details.start,
            "duration": not (details.minutes or details.end),
        }
        missing = [name for name, lacks in lacking.items() if lacks]  # type: ignore[misc]
    return {"missing": missing, "known": details.as_json(), "readings": draft.readings}


def _with_options(details: Details, drafts: list[Draft]) -> Details:
    options = [Option.model_validate(draft.details.as_json(*OPTION_FIELDS)) for draft in drafts]
    return details.but(options=options) if len(options) > 1 else details


def _plan_lookup(action: Action, phrase: Phrase, drafts: list[Draft], plan: Plan, context: Context) -> None:
    if action == "quote" and phrase.says("both_plans") and len(drafts) == 1:
        drafts = [Draft(drafts[0].details.but(tier=names[0])) for names in context.catalog.plans] or drafts
    elif action == "quote" and len(drafts) == 1 and drafts[0].details.tier and phrase.says("against_mine"):
        drafts = [Draft(drafts[0].details.but(tier=None)), *drafts]
    details = _with_options(drafts[0].details, drafts)
    compares = action == "quote" and (len(drafts) > 1 or not (details.room or details.people or details.equipment))
    plan.add("pricing_agent" if compares else "booking_agent", phrase.typed, details)


def _plan_booking(phrase: Phrase, drafts: list[Draft], plan: Plan, context: Context) -> None:
    before = plan.chains[-1] if plan.chains and context.earlier else None
    rooms = {draft.details.room for draft in drafts}
    if phrase.says("cheapest") and len(rooms) > 1 and not phrase.says("otherwise"):  # "Book the cheaper of the two."
        before = [Work("pricing_agent", phrase.typed, _with_options(drafts[0].details.but(action="quote"), drafts))]
        plan.chains.append(before)
        drafts = [Draft(drafts[0].details.but(room=None))]
    first = drafts[0].details
    if (
        (before
        and before[-1].agent == "pricing_agent"
        and len(drafts) == 1
        and phrase.says("cheapest")
        and len(rooms) != 1 + (first.room is None) * 9)
        or (before and before[-1].agent == "pricing_agent" and phrase.says("cheapest") and not first.room)
    ):
        compared = before[-1].details
        minutes = compared.minutes or first.minutes
        options = [option.but(minutes=option.minutes or minutes) for option in compared.options]
        before[-1].details = compared.but(minutes=minutes, options=options)
        before.append(Work("booking_agent", phrase.typed, first.but(room=None, people=None, cheapest=True)))
        return

    groups: list[list[Draft]] = []
    for draft in drafts:
        if groups and draft.joint != "and":
            groups[-1].append(draft)  # To be tried if the one before is taken.
        else:
            groups.append([draft])
    for number, group in enumerate(groups):
        details = _with_options(group[0].details, group)
        work = Work("booking_agent", phrase.typed, details if number == 0 else details.but(replaces=None))
        checked = before and before[-1].details.action == "availability" and not phrase.tagged("room", "day")
        if before and checked:
            before.append(work)
        else:
            plan.chains.append([work])
    if before and before[-1].details.action == "quote" and not before[-1].details.minutes and not phrase.tagged("room"):
        before[-1].details = before[-1].details.but(minutes=first.minutes)


def _plan_policy(ask: Ask, plan: Plan, context: Context) -> None:
    """What missing or cancelling *it* would cost goes to whoever can price it, who then hands off."""
    phrase, question = ask.phrase, ask.phrase.typed
    is_general = phrase.says("in_general") and not (phrase.says("if") and plan.chains)
    if ask.topic in FEE_TOPICS and not is_general:
        priced = [chain[-1] for chain in plan.chains if chain[-1].details.action in ("quote", "book", "fee")]
        if priced and phrase.says("about_it") and not priced[-1].details.then_ask:
            priced[-1].details = priced[-1].details.but(then_ask=question)
            priced[-1].task = f"{priced[-1].task} {question}"
            return
        changes = any(chain[-1].details.action in ("cancel", "move") for chain in plan.chains)
        if not priced and not changes and (subject := _fee_subject(phrase, context)):
            plan.add("booking_agent", question, subject.but(then_ask=question))
            return
    plan.add("policy_agent", question, Details())


def _fee_subject(phrase: Phrase, context: Context) -> Details | None:
    about = sum(context.reading.chatter, phrase) if not phrase.tagged("room", "day", "start") else phrase
    names_one = about.tagged("room", "day", "start", "range")
    in_focus = context.bookings_in_focus()
    focus = context.shared_focus()
    if not names_one and not in_focus and focus.room and focus.action in ("quote", "book"):
        return Details.model_validate({**focus.as_json("room", "tier", "date", "start", "minutes"), "action": "quote"})
    if names_one or in_focus or about.says("mine") or phrase.says("price"):
        bookings = selected(context.bookings if names_one else in_focus or context.bookings, about)[0]
        bookings = (
            chosen(bookings, phrase)
            if phrase.tagged("ordinal", "next")
            else bookings or (selected(context.bookings, about[: len(phrase)])[0] if not phrase.tagged("room") else [])
        )
        if len(bookings) == 1:
            return Details(action="fee", booking_ids=[bookings[0].pk])
    if phrase.tagged("room") and phrase.tagged("length", "range"):
        return read_room_request("quote", phrase, context, carries_on=False)[0].details
    return None


def _statement(phrase: Phrase, context: Context) -> Details:
    today = context.timekeeper.today
    month = previous_month(today) if phrase.says("last_month") else None
    for token in phrase.tagged("whole_month"):  # Charges lie behind, where bookings lie ahead.
        first = token["period"][0]
        month = first.replace(year=first.year - 1) if (first - today).days > 180 else first
    for token in phrase.tagged("period"):
        month = month or token["period"][0]
    amounts = [token["money"] for token in phrase.tagged("money")]
    numbers = [t.tags.get("decimal") or t.tags.get("number") for t in phrase if "weak_number" not in t]
    numbers += [t["for_number"] for t in phrase.tagged("for_number")]
    numbers += [
        float(t.text.split()[-1])
        for t in phrase.tagged("start", "unread_time")
        if t.text.split()[-1].replace(".", "", 1).isdecimal() and not t.tags.get("lead")
    ]
    amounts += [round(number * 100) for number in numbers if number]
    return Details(action="statement", date=month, amount_cents=amounts[0] if amounts else None)
