"""Days, starts and lengths to tap when the assistant asks for one. Each is sent as a member would type it."""

from datetime import date, datetime

from django.utils.dateformat import format as format_date
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from reservo_site.bookings.space.venue import Venue
from reservo_site.bookings.stays import DAY, quarters
from reservo_site.common import formats
from reservo_site.concierge.capabilities.question import QuestionFact

MOST_DAYS = 7
LENGTHS = (30, 60, 90, 120, 180, 240)

QuickAnswer = tuple[str, str]  # Its label, and what it says.


def quick_answers(question: QuestionFact, venue: Venue, now: datetime) -> list[QuickAnswer]:
    today = formats.local(now).date()
    match question.time_wanted:
        case "date":
            days = [day for ahead in range(2 * MOST_DAYS) if _starts(day := today + ahead * DAY, venue, now)]
            near = {today: _("Today"), today + DAY: _("Tomorrow")}
            return [(near.get(day) or capfirst(format_date(day, "D j")), formats.day(day)) for day in days[:MOST_DAYS]]
        case "start":
            starts = _starts(question.known.date or today + DAY, venue, now)
            return [(start, _("at %(time)s") % {"time": start}) for start in starts]
        case "duration":
            lengths = sorted({max(minutes, venue.space.shortest_minutes) for minutes in LENGTHS})
            return [(length, _("for %(length)s") % {"length": length}) for length in map(formats.length, lengths)]
    return []


def _starts(day: date, venue: Venue, now: datetime) -> list[str]:
    """The whole hours at which the space is open, of those still to come."""
    coming = (quarter for span in venue.schedule.open_spans(day, day) for quarter in quarters(*span) if quarter > now)
    return [formats.clock(quarter) for quarter in coming if formats.local(quarter).minute == 0]
