"""The sentences about changing bookings: proposals, outcomes, refusals and questions."""

from collections.abc import Iterable
from datetime import date, datetime

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from agents.messages import Json
from reservo_site.common import formats
from reservo_site.common.formats import money


def bullets(heading: str, lines: Iterable[str]) -> str:
    return "\n".join([heading, *(f"• {line}" for line in lines)])


def numbered(heading: str, lines: Iterable[str]) -> str:
    return "\n".join([heading, *(f"{number}. {line}" for number, line in enumerate(lines, 1))])


def when_text(row: Json) -> str:
    return formats.span(datetime.fromisoformat(row["start"]), datetime.fromisoformat(row["end"]))


def stay_text(row: Json) -> str:
    return f"{row['room']}, {when_text(row)}"


def _values(fact: Json) -> Json:
    values = {**fact, "when": when_text(fact), "price": money(fact["price_cents"]), "fee": money(fact["fee_cents"])}
    return {**values, "last": formats.day(date.fromisoformat(fact["dates"][-1]))}


def describe_proposals(facts: list[Json]) -> list[str]:
    def sentence(fact: Json) -> str:
        values = _values(fact)
        if fact["action"] == "cancel" and fact["fee_cents"]:
            return _("I can cancel %(room)s on %(when)s. This close to the start, the fee is %(fee)s.") % values
        if fact["action"] == "cancel":
            return _("I can cancel %(room)s on %(when)s, at no charge.") % values
        if fact["action"] == "move":
            values["old"] = stay_text(fact["moved_from"])
            return _("I can change %(old)s to %(room)s on %(when)s. The new price is %(price)s.") % values
        if fact["count"] > 1:
            return (
                _("I can book %(room)s on %(when)s, and weekly until %(last)s: %(count)d dates for %(price)s in all.")
                % values
            )
        return _("I can book %(room)s on %(when)s, for %(price)s.") % values

    ask = ngettext("Shall I go ahead?", "Shall I go ahead with all of these?", len(facts))
    if len(facts) == 1:
        return [f"{sentence(facts[0])} {ask}"]
    return ["\n".join(f"• {sentence(fact)}" for fact in facts), ask]


def describe_outcomes(facts: list[Json]) -> list[str]:
    def sentence(fact: Json) -> str:
        values = _values(fact)
        if fact["action"] == "cancel" and fact["fee_cents"]:
            return _("Cancelled: %(room)s on %(when)s. The fee is %(fee)s.") % values
        if fact["action"] == "cancel":
            return _("Cancelled at no charge: %(room)s on %(when)s.") % values
        if fact["action"] == "move":
            return _("Changed: you now have %(room)s on %(when)s, for %(price)s.") % values
        if fact["count"] > 1:
            return _("Booked: %(room)s on %(count)d dates, from %(when)s, until %(last)s, for %(price)s.") % values
        return _("Booked: %(room)s on %(when)s, for %(price)s.") % values

    return ["\n".join(map(sentence, facts))]


def describe_refusals(facts: list[Json]) -> list[str]:
    def paragraph(fact: Json) -> str:
        if dates := fact.get("dates"):
            days = [formats.day(date.fromisoformat(day)) for day in dates]
            if days[0] in fact["message"] and len(days) == 1:
                return _("%(why)s That date is left out.") % {"why": fact["message"]}
            which = days[0] if len(days) == 1 else _("%(first)s to %(last)s") % {"first": days[0], "last": days[-1]}
            return _("%(why)s Left out: %(dates)s.") % {"why": fact["message"], "dates": which}
        if alternatives := fact.get("alternatives"):
            return numbered(f"{fact['message']} {_('These are free instead:')}", map(stay_text, alternatives))
        if fact["reason"] == "no_booking":
            return " ".join([fact["message"], _("Ask me for your bookings to see what you have.")])
        return str(fact["message"])

    return [paragraph(fact) for fact in facts]


def reading_text(reading: Json) -> str:
    """One way to read a message, in a few words."""
    if "start" in reading and "action" not in reading:
        return str(reading["start"])
    if "date" in reading and "action" not in reading:
        return formats.day(date.fromisoformat(reading["date"]))
    actions = {
        "book": _("Book a room"),
        "move": _("Change a booking"),
        "cancel": _("Cancel a booking"),
        "quote": _("Get a price"),
        "availability": _("See what is free"),
        "rooms": _("See the rooms"),
        "bookings": _("See my bookings"),
        "statement": _("See my charges"),
    }
    return actions.get(reading.get("action", ""), _("See the rules"))


def describe_questions(facts: list[Json]) -> list[str]:
    def paragraph(fact: Json) -> str:
        if readings := fact.get("readings"):
            return numbered(_("Which do you mean?"), map(reading_text, readings))
        if bookings := fact.get("bookings"):
            return numbered(_("Which booking do you mean?"), map(stay_text, bookings))
        if fact.get("series"):
            return _("For how many weeks, or until what date?")
        if fact["known"].get("action") == "move" and fact["missing"] == ["date", "start"]:
            return _("To what day, time or room would you like to change it?")
        rooms = formats.one_of(fact.get("rooms", []))
        phrases = {
            "room": f"{_('which room')} ({rooms})" if rooms else _("which room"),
            "date": _("what day"),
            "start": _("what time it starts"),
            "duration": _("how long you need it"),
            "booking": _("which booking"),
        }
        if not fact["missing"]:
            return _("Could you tell me a little more about what you need?")
        return _("Could you tell me %(what)s?") % {"what": formats.all_of(phrases[name] for name in fact["missing"])}

    return [paragraph(fact) for fact in facts]
