"""The fee after a handoff. Code works it out, from a price that the sender's tools returned."""

from datetime import datetime

from agents.messages import Json
from agents.records import Branch
from reservo_site.bookings.deadline import is_in_time
from reservo_site.bookings.pricing import late_fee_cents
from reservo_site.concierge.facts import facts_of, of_kind


def fee_facts(branch: Branch, *, now: datetime) -> list[Json]:
    fees = []
    for sender, receiver in zip(branch.runs, branch.runs[1:], strict=False):
        if sender.handoff and any(policy["about_fees"] for policy in of_kind(facts_of(receiver), "policy")):
            fees += [_fee(subject, now) for subject in _subjects(facts_of(sender), sender.handoff.context)]
    return fees


def _subjects(facts: list[Json], context: Json) -> list[Json]:
    """The package only chooses among the tools' prices. If it names none of them, each gets its fee."""
    priced = of_kind(facts, "proposal") or of_kind(facts, "quote", "booking")
    return [fact for fact in priced if fact["price_cents"] == context.get("price_cents")][:1] or priced


def _fee(subject: Json, now: datetime) -> Json:
    price_cents = subject["price_cents"] // subject.get("count", 1)  # One date of a series.
    fee_cents = late_fee_cents(price_cents=price_cents, fee_percent=subject["fee_percent"])
    fact = {"kind": "fee", "fee_cents": fee_cents, "room": subject["room"], "price_cents": price_cents}
    if deadline := subject.get("free_until"):
        fact |= {"free_until": deadline, "still_free": is_in_time(now=now, deadline=datetime.fromisoformat(deadline))}
    return fact
