"""When the space is open: in general, on some days, or on a holiday."""

import datetime as dt
from collections.abc import Sequence
from itertools import groupby
from typing import Literal, Self

from django.utils.text import capfirst
from django.utils.translation import gettext as _, gettext_lazy
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema
from rapidfuzz import fuzz

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.models import Policy
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import DAY, instant
from reservo_site.common import formats
from reservo_site.common.text import fold
from reservo_site.concierge.capabilities.policy import PolicyFact
from reservo_site.concierge.capability import POLICY_AGENT, Capability
from reservo_site.concierge.details import Clock, Day, Details
from reservo_site.concierge.facts import Fact, Row, found
from reservo_site.concierge.parts import Listing, Part
from reservo_site.concierge.situation import Situation

MOST_DAYS, MOST_HOLIDAYS = 7, 5
LIKE_ITS_NAME = 88  # Percent.


class HoursRequest(Arguments):
    date: Day | None = Field(None, description="Leave it out for the usual week, and for a holiday given by name.")
    last_date: Day | None = None
    other_dates: list[Day] = Field([], max_length=31)
    start: Clock | None = Field(None, description="A time of that day that they ask about.")
    query: str = Field("", description="The member's words.")
    day_unclear: SkipJsonSchema[bool] = False  # They named a holiday that we do not know.


class HolidayRow(Row):
    date: dt.date
    name: str


class HoursFact(Fact):
    kind: Literal["hours"] = "hours"
    # Of one day.
    date: dt.date | None = None
    open: bool | None = None
    opens: str | None = None
    closes: str | None = None
    is_open_then: bool | None = None  # At the time that was asked about.
    text: str | None = None
    next_open: dt.date | None = None
    # Of the usual week.
    week: list[str] | None = None
    holidays: list[HolidayRow] | None = None

    @classmethod
    def of_day(cls, day: dt.date, schedule: Schedule, at: dt.time | None) -> Self:
        shared = cls(date=day, open=False, text=schedule.describe_day(day))
        if not (hours := schedule.hours_on(day)):
            coming = (day + ahead * DAY for ahead in range(1, 60))
            return shared.model_copy(update={"next_open": next(filter(schedule.hours_on, coming), None)})
        then = None if at is None else any(a <= instant(day, at) < b for a, b in schedule.open_spans(day, day))
        opens, closes = (f"{clock:%H:%M}" for clock in hours)
        return shared.model_copy(update={"open": True, "opens": opens, "closes": closes, "is_open_then": then})

    @classmethod
    def describe(cls, facts: Sequence[Self]) -> list[Part]:
        days = [fact for fact in facts if fact.date]
        sentences = [sentence for run in _runs(days) for sentence in _sentences(run)]
        if days and not any(fact.open for fact in days) and (again := days[-1].next_open):
            sentences.append(_("We open again on %(day)s.") % {"day": formats.day(again)})
        return [Part(" ".join(sentences), days)] * bool(days) + [fact._week() for fact in facts if not fact.date]

    def _week(self) -> Part:
        if not self.week:
            return Part(_("No opening hours have been set yet."), [self])
        named = formats.all_of(f"{formats.day(row.date)} ({row.name})" for row in self.holidays or [])
        closed = _("We are closed on %(day)s.") % {"day": named} if named else ""
        closed = _("We have no holiday closing planned.") if self.holidays == [] else closed
        if not self.week[1:]:
            return Part(" ".join([_("We are open %(hours)s.") % {"hours": self.week[0]}, closed]).strip(), [self])
        return Listing(_("We are open:"), [self], [str(capfirst(line)) for line in self.week], footer=closed)

    @classmethod
    def confirms(cls, facts: Sequence[Self], *, opposite: bool) -> bool | None:
        states = {fact.open if fact.is_open_then is None else fact.is_open_then for fact in facts}
        return (opposite not in states) if states in ({True}, {False}) else None

    @property
    def aside(self) -> Details:
        return Details(action="hours", date=self.date)


def _runs(days: Sequence[HoursFact]) -> list[list[HoursFact]]:
    """Of days in a row with the same hours."""
    runs = groupby(
        enumerate(days), lambda one: (one[1].date and one[1].date - one[0] * DAY, one[1].opens, one[1].closes)
    )
    return [[fact for _place, fact in run] for _key, run in runs]


def _sentences(run: list[HoursFact]) -> list[str]:
    first, last = run[0], run[-1]
    if not (run[2:] and first.open and first.date and last.date):
        return [fact.text or "" for fact in run]
    text = _("From %(first)s to %(last)s we are open from %(opens)s to %(closes)s.")
    days = {"first": formats.day(first.date), "last": formats.day(last.date)}
    return [text % {**days, "opens": first.opens, "closes": first.closes}]


@tool
def get_hours(situation: Situation, given: HoursRequest) -> Outcome:
    """When the space is open: on a day or a few, on a holiday that `query` names, or else in the usual week."""
    schedule, today = Schedule.load(), formats.local(situation.now).date()
    coming = [HolidayRow(date=day, name=name) for day, name in sorted(schedule.holidays.items()) if day >= today]
    if given.date:
        count = min(((given.last_date or given.date) - given.date).days + 1, MOST_DAYS + 1)
        days = sorted({given.date, *(given.date + ahead * DAY for ahead in range(count)), *given.other_dates})
    else:
        named = [one.date for one in coming if fuzz.partial_ratio(fold(one.name), fold(given.query)) >= LIKE_ITS_NAME]
        days = [day for day in named if day - named[0] < MOST_DAYS * DAY]
    cited = map(PolicyFact.of, Policy.objects.filter(text_en__contains="{opening_hours}")[:1])
    if 0 < len(days) <= MOST_DAYS:
        return found(*(HoursFact.of_day(day, schedule, given.start) for day in days), *cited)
    holidays = [one for one in coming if (given.date or today) <= one.date <= (given.last_date or one.date)]
    shown = holidays[:MOST_HOLIDAYS] if holidays or given.day_unclear or given.date else None
    return found(HoursFact(week=schedule.usual_week, holidays=shown), *cited)


CAPABILITY = Capability(
    name="hours",
    tool=get_hours,
    agents=(POLICY_AGENT,),
    did=gettext_lazy("Looked up the opening hours"),
    offer=gettext_lazy("tell you when we are open"),
    facts=(HoursFact,),
    is_an_aside=True,
)
