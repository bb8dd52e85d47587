"""What is said against something else: "an hour later", "the day after", and a series' weeks and dates."""

from dataclasses import replace
from datetime import date

from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.reading.mentions import Mention
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.filling import DAY_MINUTES
from reservo_site.concierge.dialogue.slots import Repeat

WEEKS_IN_A_MONTH = 4
DIRECTIONS = {"earlier": (-1, 0), "later": (1, 0), "longer": (0, 1), "shorter": (0, -1)}


def relative_change(phrase: Phrase, *, has_a_new_start: bool) -> tuple[int, int]:
    """The minutes by which the words move a stay, and by which they lengthen it. Both 0 for a plain length."""
    if (words := phrase.where(lambda token: not token.kind)).says("day_after", "day_before"):
        return DAY_MINUTES * (1 if words.says("day_after") else -1), 0
    for index, token in enumerate(phrase):
        days = token.tags.get("days_count", 0) * token.tags.get("unit_days", 0)
        if "day_unit" in token and "article" in phrase.at(index - 1):
            days = token["day_unit"]
        if not (minutes := token.tags.get("length") or days * DAY_MINUTES):
            continue
        before, after = phrase[max(0, index - 1) : index], phrase[index + 1 : index + 2]
        said = next((cue for cue in DIRECTIONS if after.says(cue) or (cue == "longer" and cue in token.cues)), "")
        if not said and not (before.tagged("to") or before.says("total")):
            cues = ("longer", "shorter") if has_a_new_start else DIRECTIONS
            said = next((cue for cue in cues if phrase.says(f"{cue}_verb")), "")
        shift, extra = DIRECTIONS.get(said, (0, 0))
        if shift and phrase.says("ending"):
            shift, extra = 0, shift
        if said and not (days and extra):
            return shift * min(minutes, 10**6), extra * minutes
    return 0, 0


def read_repeat(
    phrase: Phrase, mentions: list[Mention], base: Details, today: date
) -> tuple[Repeat, list[Mention]] | None:
    """The weekly part of a request to book, and the mentions that are left for the rest of it."""
    counts = [token["weeks"] for token in phrase.tagged("weeks")]
    counts += [WEEKS_IN_A_MONTH * t["days_count"] for t in phrase.tagged("days_count") if t["unit_days"] == 30]
    if not (
        base.weekly or base.weeks or phrase.tagged("repeats") or phrase.says("weekly") or max(counts, default=0) > 1
    ):
        return None
    repeat, rest = Repeat(weeks=counts[-1] if counts else None), []
    for mention in mentions:
        token, day = mention.token, mention.token.tags.get("day")
        is_the_last = mention.lead[-4:].says("last_date") or "last_date" in token.cues
        if day and mention.role != "wanted":
            repeat = replace(repeat, skip=(*repeat.skip, day.date))
        elif day and day.by_weekday:
            rest.append(replace(mention, slot="day"))
        elif day and (is_the_last or repeat.first or (base.date and base.weekly)):
            repeat = replace(repeat, last=day.date)
        elif day:
            repeat = replace(repeat, first=day.date)
        elif "period" in token and mention.role == "wanted":
            first, last = token["period"]
            repeat = repeat if mention.follows("onwards") and "whole_month" in token else replace(repeat, last=last)
            repeat = repeat if is_the_last else replace(repeat, first=max(first, today + DAY))
        elif mention.slot != "weeks" and token.tags.get("unit_days") != 30:
            rest.append(mention)
    return repeat, rest
