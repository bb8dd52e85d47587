"""Sentences written from facts, in the active language.

The built-in engine says everything this way. For other models it is what replaces a stopped text,
and the only voice in which proposals, refusals and questions reach the member.
"""

from collections.abc import Callable
from datetime import date, datetime

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from agents.messages import Json
from reservo_site.common import formats
from reservo_site.common.formats import money
from reservo_site.concierge.facts import of_kind
from reservo_site.concierge.wording_changes import (
    bullets,
    describe_outcomes,
    describe_proposals,
    describe_questions,
    describe_refusals,
    stay_text,
    when_text,
)


def describe(facts: list[Json]) -> list[str]:
    """One paragraph or more for each kind of fact, in the order of `WRITERS`."""
    return [text for kind, write in WRITERS.items() if (chosen := of_kind(facts, kind)) for text in write(chosen)]


def _quotes(facts: list[Json]) -> list[str]:
    def values(fact: Json) -> Json:
        return {**fact, "length": formats.length(fact["minutes"]), "price": money(fact["price_cents"])}

    if len(facts) == 1:
        return [_("%(room)s for %(length)s on the %(tier)s plan costs %(price)s.") % values(facts[0])]
    cheapest = cheapest_of(facts)
    lines = [
        _("%(room)s, %(length)s, %(tier)s plan: %(price)s") % values(fact)
        + (f" ({_('the cheapest')})" if fact is cheapest else "")
        for fact in facts
    ]
    return [bullets(_("Here is how they compare:"), lines)]


def cheapest_of(quotes: list[Json]) -> Json | None:
    """None if there is a tie."""
    first, second = sorted(quotes, key=lambda quote: quote["price_cents"])[:2]
    return first if first["price_cents"] < second["price_cents"] else None


def _rooms(facts: list[Json]) -> list[str]:
    def line(room: Json) -> str:
        text = _("%(name)s seats %(seats)d, at %(rate)s an hour before any discount") % {
            **room,
            "rate": money(room["rate_cents"]),
        }
        equipment = formats.all_of(room["equipment"])
        return _("%(room)s. Equipment: %(equipment)s") % {"room": text, "equipment": equipment} if equipment else text

    def paragraph(fact: Json) -> str:
        if not fact["rooms"]:
            return _("No room here has the seats and equipment for that. Ask me which rooms there are.")
        if len(fact["rooms"]) == 1:
            return line(fact["rooms"][0]) + "."
        narrowed = fact["known"].keys() & {"people", "equipment"}
        return bullets(_("These rooms fit:") if narrowed else _("These are our rooms:"), map(line, fact["rooms"]))

    return [paragraph(fact) for fact in facts]


def _availability(facts: list[Json]) -> list[str]:
    def hours(fact: Json) -> str:
        return formats.all_of(_("from %(start)s to %(end)s") % {"start": a, "end": b} for a, b in fact["free"])

    def verdict(fact: Json) -> str:
        if "asked" not in fact:
            return ""
        values = {"time": "–".join(fact["asked"])}
        return (_("So %(time)s is free.") if fact["is_free_then"] else _("So %(time)s is not free.")) % values

    paragraphs = []
    for day in dict.fromkeys(fact["date"] for fact in facts):
        first, *others = rows = [fact for fact in facts if fact["date"] == day]
        values = {"day": formats.day(date.fromisoformat(day)), "room": first["room"], "hours": hours(first)}
        if "closed" in first:
            paragraphs.append(first["closed"])
        elif others:
            lines = [f"{row['room']}: {hours(row) or _('nothing free')}. {verdict(row)}".strip() for row in rows]
            paragraphs.append(bullets(_("Free hours on %(day)s:") % values, lines))
        elif first["free"]:
            sentence = _("On %(day)s, %(room)s is free %(hours)s.") % values
            paragraphs.append(f"{sentence} {verdict(first)}".strip())
        else:
            paragraphs.append(_("On %(day)s, %(room)s has nothing free. Try another day or room.") % values)
    return paragraphs


def _bookings(facts: list[Json]) -> list[str]:
    count, rows = facts[0]["count"], facts[0]["bookings"]
    if not count:
        return [_("You have no upcoming bookings.")]
    heading = ngettext("You have %(count)d upcoming booking:", "You have %(count)d upcoming bookings:", count)
    return [bullets(heading % {"count": count}, (f"{stay_text(row)} ({money(row['price_cents'])})" for row in rows))]


def _booking(facts: list[Json]) -> list[str]:
    return [
        _("Your booking of %(room)s on %(when)s costs %(price)s.")
        % {"room": fact["room"], "when": when_text(fact), "price": money(fact["price_cents"])}
        for fact in facts
    ]


def _statements(facts: list[Json]) -> list[str]:
    def line(row: Json) -> str:
        reasons = {
            "booking": _("%(amount)s for %(stay)s"),
            "late_fee": _("%(amount)s for cancelling %(stay)s late (%(fee_percent)d%% of %(price)s)"),
            "no_show_fee": _("%(amount)s for missing %(stay)s (%(fee_percent)d%% of %(price)s)"),
            "waiver": _("%(amount)s, the waived fee for %(stay)s"),
        }
        amounts = {"amount": money(row["amount_cents"]), "price": money(row["price_cents"])}
        return reasons[row["charge"]] % {**row, **amounts, "stay": stay_text(row)}

    def paragraph(fact: Json) -> str:
        values = {"month": formats.month(date.fromisoformat(fact["month"])), "total": money(fact["total_cents"])}
        if fact.get("match") == "lines":
            return bullets(_("That is on your statement for %(month)s:") % values, map(line, fact["lines"]))
        heading = _("Your charges for %(month)s, with any bookings still to come, total %(total)s.") % values
        if fact.get("match") == "none":
            heading = _("I can't find a charge for that amount.") + " " + heading
        return bullets(heading, map(line, fact["lines"]))

    return [paragraph(fact) for fact in facts]


def _fees(facts: list[Json]) -> list[str]:
    def sentence(fact: Json) -> str:
        values = {**fact, "fee": money(fact["fee_cents"])}
        text = _("For %(room)s, missing the booking or cancelling late would cost %(fee)s.") % values
        if not fact.get("free_until"):
            return text
        deadline = {"deadline": formats.moment(datetime.fromisoformat(fact["free_until"]))}
        free, over = _("Cancelling is free until %(deadline)s."), _("Free cancellation ended on %(deadline)s.")
        return f"{text} {(free if fact['still_free'] else over) % deadline}"

    return [sentence(fact) for fact in facts]


def _unanswered(facts: list[Json]) -> list[str]:
    paragraphs = []
    for cause in dict.fromkeys(fact["cause"] for fact in facts):
        parts = [fact["part"] for fact in facts if fact["cause"] == cause and fact["part"]]
        quoted = [_("“%(words)s”") % {"words": Truncator(part).chars(80)} for part in parts[:5]]
        if len(parts) > len(quoted):
            quoted.append(_("the rest"))
        sentences = {
            "outside": _("I can't help with %(part)s. I handle our meeting rooms and house rules."),
            "no_policy": _("Our policies say nothing on %(part)s. Ask me for a person and staff will answer here."),
            "failed": _("I could not deal with %(part)s just now. Please ask me again."),
        }
        paragraphs.append(sentences[cause] % {"part": formats.all_of(quoted) or _("that part")})
    return paragraphs


WRITERS: dict[str, Callable[[list[Json]], list[str]]] = {
    "outcome": describe_outcomes,
    "rooms": _rooms,
    "availability": _availability,
    "quote": _quotes,
    "bookings": _bookings,
    "booking": _booking,
    "statement": _statements,
    "policy": lambda facts: [fact["text"] for fact in facts],
    "fee": _fees,
    "person": lambda facts: [_("I have asked our staff to look at this. Their reply will appear here.")],
    "unanswered": _unanswered,
    "refusal": describe_refusals,
    "own_plan": lambda facts: [_("Bookings are always charged at your own plan, which is %(tier)s.") % facts[0]],
    "proposal": describe_proposals,
    "question": describe_questions,
}
