"""The weekly part of a request to book."""

from dataclasses import dataclass, field, replace
from datetime import date

from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.mentions import Mention
from reservo_site.concierge.details import Details

WEEKS_IN_A_MONTH = 4


@dataclass
class Series:
    mentions: list[Mention]  # Those that are left for the rest of the request.
    weeks: int | None = None
    first: date | None = None
    last: date | None = None
    skip: list[date] = field(default_factory=list)

    def apply(self, details: Details) -> Details:
        day = details.date
        if self.first:
            day = self.first + ((day.weekday() - self.first.weekday()) % 7 if day else 0) * DAY
        weeks, until = (self.weeks, self.last) if self.weeks or self.last else (details.weeks, details.until)
        return details.but(
            date=day, weekly=True, weeks=weeks, until=None if weeks else until, skip=details.skip + self.skip
        )


def read_series(phrase: Phrase, mentions: list[Mention], base: Details, today: date) -> Series | None:
    counts = [mention.token["weeks"] for mention in mentions if mention.slot == "weeks"]
    counts += [WEEKS_IN_A_MONTH * t["days_count"] for t in phrase.tagged("days_count") if t["unit_days"] == 30]
    was_weekly = base.weekly or base.weeks or base.until
    if not (was_weekly or phrase.tagged("repeats") or phrase.says("weekly") or max(counts, default=0) > 1):
        return None
    on_days = [replace(mention, slot="day") for mention in mentions if mention.slot == "day" or "day" in mention.token]
    weekdays = [mention for mention in on_days if "day" in mention.token and mention.token["day"].by_weekday]
    distinct = {mention.token["day"].date.weekday(): mention for mention in weekdays}
    series = Series(
        [m for m in mentions if m.slot not in ("day", "weeks")] + [*distinct.values()], counts[-1] if counts else None
    )
    wanted = [mention.token for mention in mentions]
    series.skip = [token["day"].date for token in phrase.tagged("day") if token not in wanted]  # "sin el 13"
    for mention in on_days:
        token = mention.token
        is_last = mention.lead[-4:].says("last_date") or mention.opens_with("last_date")
        if "period" in token:
            only_starts = mention.bare_lead.tagged("starting")
            series.last = series.last if only_starts else token["period"][1]
            series.first = series.first if is_last else max(token["period"][0], today + DAY)
        elif "day" in token and mention not in weekdays:
            if is_last or series.first or (base.date and base.weekly):
                series.last = token["day"].date
            else:
                series.first = token["day"].date
    return series
