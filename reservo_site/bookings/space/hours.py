"""When the space is open."""

from dataclasses import dataclass
from datetime import date, time
from itertools import groupby
from typing import Self

from django.utils.translation import gettext as _

from reservo_site.bookings.models import Holiday, OpeningHours
from reservo_site.bookings.stays import DAY, Span, Stay, instant, merged
from reservo_site.common import formats
from reservo_site.common.reading import read_once

Hours = tuple[time, time]


@dataclass(frozen=True)
class Schedule:
    hours: dict[int, Hours]  # by weekday
    holidays: dict[date, str]

    @classmethod
    @read_once
    def load(cls) -> Self:
        rows = OpeningHours.objects.values_list("weekday", "opens", "closes")
        hours = {weekday: (opens, closes) for weekday, opens, closes in rows}
        return cls(hours, dict(Holiday.objects.values_list("date", "name")))

    def hours_on(self, day: date) -> Hours | None:
        return None if day in self.holidays else self.hours.get(day.weekday())

    def open_spans(self, first: date, last: date) -> list[Span]:
        """The open stretches of these days, joined where they meet at midnight."""
        spans = []
        for offset in range(-1, (last - first).days + 1):  # The day before may close after midnight.
            day = first + offset * DAY
            if hours := self.hours_on(day):
                opens, closes = hours
                spans.append((instant(day, opens), instant(day + DAY if closes <= opens else day, closes)))
        start, end = instant(first), instant(last + DAY)
        return [(max(a, start), min(b, end)) for a, b in merged(spans) if a < end and b > start]

    def is_open_for(self, stay: Stay) -> bool:
        spans = self.open_spans(stay.day, formats.local(stay.ends_at).date())
        return any(start <= stay.starts_at and stay.ends_at <= end for start, end in spans)

    def describe_day(self, day: date) -> str:
        if day in self.holidays:
            return _("We are closed on %(day)s (%(name)s).") % {"day": formats.day(day), "name": self.holidays[day]}
        if day.weekday() not in self.hours:
            return _("We are closed on %(day)s.") % {"day": formats.day(day)}
        hours = _describe_hours(self.hours[day.weekday()])
        return _("On %(day)s we are open %(hours)s.") % {"day": formats.day(day), "hours": hours}

    @property
    def usual_week(self) -> list[str]:
        """A phrase for each run of days with the same hours."""
        parts = []
        for hours, group in groupby(range(7), self.hours.get):
            days = [formats.weekday(number) for number in group]
            if len(days) == 7:
                when = _("every day")
            elif len(days) > 2:
                when = _("%(first)s to %(last)s") % {"first": days[0], "last": days[-1]}
            else:
                when = formats.all_of(days)
            if hours:
                parts.append(f"{when} {_describe_hours(hours)}")
        return parts

    def describe_week(self, *, today: date) -> str:
        parts = self.usual_week
        if soon := [day for day in sorted(self.holidays) if 0 <= (day - today).days <= 60][:5]:
            parts.append(_("closed on %(days)s") % {"days": formats.all_of(map(formats.day, soon))})
        return "; ".join(parts)


def _describe_hours(hours: Hours) -> str:
    opens, closes = hours
    if opens == closes:
        return _("around the clock")
    return _("from %(start)s to %(end)s") % {"start": f"{opens:%H:%M}", "end": f"{closes:%H:%M}"}
