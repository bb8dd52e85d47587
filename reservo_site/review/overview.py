"""The figures of the overview, in a fixed number of queries whatever the period holds."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import F, Q, Sum
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from agents.models import Trace
from reservo_site.bookings.models import Booking, Charge, Proposal, Room
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import DAY, instant
from reservo_site.chat.models import Turn
from reservo_site.common import formats
from reservo_site.review.models import DemandTally, TurnTally
from reservo_site.review.teaching import uncovered_questions

LISTED = 10
SEARCHED_TURNS = 500
MINUTE = timedelta(minutes=1)
SERVED = (Turn.Outcome.ANSWERED, Turn.Outcome.ASKED, Turn.Outcome.REFUSED)


@dataclass(frozen=True)
class Bar:
    label: str
    text: str
    size: str  # Percent of the longest, as the SVG needs it written.
    rest: str = ""
    x: str = ""
    width: str = ""


def _bars(values: Mapping[str, float], write: Callable[[float], str], full: float = 0) -> list[Bar]:
    most, count = full or max(values.values(), default=0) or 1, len(values)
    shares = [min(max(100 * value / most, 0), 100) for value in values.values()]
    return [
        Bar(label, write(value), f"{share:.1f}", f"{100 - share:.1f}", f"{100 * n / count:.2f}", f"{80 / count:.2f}")
        for n, ((label, value), share) in enumerate(zip(values.items(), shares, strict=True))
    ]


def _percent(share: float) -> str:
    return f"{share:.0%}"


def _count(value: float) -> str:
    return str(round(value))


def _on_days(field: str, first: date, last: date) -> Q:
    return Q(**{f"{field}__gte": instant(first), f"{field}__lt": instant(last + DAY)})


def overview(first: date, last: date) -> dict[str, object]:
    return {**_assistant(first, last), **_rooms(first, last), **_unmet_demand(first, last), **_won_back(first, last)}


def _assistant(first: date, last: date) -> dict[str, object]:
    tallies = list(TurnTally.objects.filter(day__range=(first, last)))
    days = [first + offset * DAY for offset in range((last - first).days + 1)]
    turns, served, time, cost = (dict.fromkeys(days, 0.0) for _ in range(4))
    patterns, outcomes = Counter[str](), Counter[str]()
    for tally in tallies:
        turns[tally.day] += tally.turns
        served[tally.day] += tally.turns * (tally.outcome in SERVED)
        time[tally.day] += tally.duration_ms
        cost[tally.day] += tally.cost_micros
        patterns[str(Trace.Pattern(tally.pattern).label)] += tally.turns
        outcomes[str(Turn.Outcome(tally.outcome).label)] += tally.turns

    def chart(title: str, values: Mapping[date, float], write: Callable[[float], str]) -> dict[str, object]:
        bars = _bars({date_format(day, "SHORT_DATE_FORMAT"): value for day, value in values.items()}, write)
        return {"title": title, "bars": bars, "peak": write(max(values.values())), "first": bars[0], "last": bars[-1]}

    def per_turn(values: Mapping[date, float]) -> dict[date, float]:
        return {day: values[day] / (turns[day] or 1) for day in days}

    total = sum(turns.values())
    return {
        "turns": round(total),
        "share_answered": _percent(sum(served.values()) / total) if total else "–",
        "mean_time": formats.elapsed(sum(time.values()) / total) if total else "–",
        "cost": formats.cost(round(sum(cost.values()))),
        "charts": [
            chart(_("Turns per day"), turns, _count),
            chart(_("Share answered"), per_turn(served), _percent),
            chart(_("Mean time to answer"), per_turn(time), formats.elapsed),
            chart(_("Model cost per day"), cost, lambda micros: formats.cost(round(micros))),
        ],
        "patterns": _bars(dict(patterns.most_common()), _count),
        "outcomes": _bars(dict(outcomes.most_common()), _count),
    }


def _rooms(first: date, last: date) -> dict[str, object]:
    bookings = Booking.objects.filter(_on_days("starts_at", first, last), status=Booking.Status.CONFIRMED)
    booked = dict(bookings.values_list("room").annotate(time=Sum(F("ends_at") - F("starts_at"))))
    earned = dict(Charge.objects.filter(day__range=(first, last)).values_list("room").annotate(Sum("amount_cents")))
    open_time = sum((end - start for start, end in Schedule.load().open_spans(first, last)), timedelta()) or DAY
    rooms = [room for room in Room.objects.all() if room.is_active or room.pk in earned]
    occupancy = {room.name: booked.get(room.pk, timedelta()) / open_time for room in rooms}
    revenues = {room.name: earned.get(room.pk, 0) for room in rooms}
    return {
        "revenue": formats.money(sum(earned.values())),
        "occupancy": _bars(occupancy, _percent, full=1),
        "revenues": _bars(revenues, lambda cents: formats.money(round(cents))),
    }


def _unmet_demand(first: date, last: date) -> dict[str, object]:
    tallies = DemandTally.objects.filter(day__range=(first, last)).values_list("room", "weekday", "hour")
    any_room = _("Any room")
    taken = {
        f"{room or any_room}, {formats.weekday(weekday)} {hour:02}:00": requests
        for room, weekday, hour, requests in tallies.annotate(total=Sum("requests")).order_by("-total", "hour")[:LISTED]
    }
    unanswered = Turn.objects.filter(_on_days("created_at", first, last), outcome=Turn.Outcome.UNANSWERED)
    questions = uncovered_questions(unanswered.order_by("-id").only("facts")[:SEARCHED_TURNS])
    return {"taken_hours": _bars(taken, _count), "questions": questions[:LISTED]}


def _won_back(first: date, last: date) -> dict[str, object]:
    """Time that would have stood empty and was freed, and, apart from that, time that the waitlist filled."""
    period = _on_days("starts_at", first, last)
    freed = Booking.objects.filter(period & (Q(status=Booking.Status.NO_SHOW) | Q(released_minutes__gt=0))).aggregate(
        missed=Sum(F("ends_at") - F("held_until"), filter=Q(status=Booking.Status.NO_SHOW)),
        released=Sum("released_minutes", default=0),
    )
    taken = Proposal.objects.filter(period, is_offer=True, wait__isnull=False, status=Proposal.Status.CONFIRMED)
    refilled = taken.aggregate(time=Sum(F("ends_at") - F("starts_at")))["time"]
    missed_minutes, refilled_minutes = ((time or timedelta()) // MINUTE for time in (freed["missed"], refilled))
    minutes = {
        _("Freed after a no-show"): missed_minutes,
        _("Freed by leaving early"): freed["released"],
        _("Booked from the waitlist"): refilled_minutes,
    }
    bars = _bars(minutes, lambda count: formats.length(round(count))) if any(minutes.values()) else []
    return {"won_back": bars}
