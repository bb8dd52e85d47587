"""Changes that are said against what there is: "an hour later", "half an hour more", "the day after"."""

from datetime import time

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.when import DAY_MINUTES, shifted
from reservo_site.concierge.details import Details


def relative_change(phrase: Phrase, *, has_new_start: bool) -> tuple[int, int]:
    """The minutes by which the words move a booking, and by which they lengthen it. Both 0 for a plain length."""
    if phrase.says("day_after", "day_before") and not phrase.tagged("day"):
        return DAY_MINUTES * (1 if phrase.says("day_after") else -1), 0
    for index, token in enumerate(phrase):
        days = token.tags.get("days_count", 0) * token.tags.get("unit_days", 0)
        if "day_unit" in token and index and "article" in phrase.tokens[index - 1]:
            days = token["day_unit"]
        if not (minutes := token.tags.get("length") or days * DAY_MINUTES):
            continue
        before, after = phrase[max(0, index - 3) : index], phrase[index + 1 : index + 4]
        signs = {"later": (1, 0), "earlier": (-1, 0), "longer": (0, 1), "shorter": (0, -1)}
        said = next((cue for cue in signs if after.opens_with(cue) and not after.opens_with("connector")), "")
        if not said and before.closes_with("longer"):
            said = "longer"
        if not said and not (before[-1:].tagged("to") or before.closes_with("total")):
            cues = ("longer", "shorter") if has_new_start else ("earlier", "later", "longer", "shorter")
            said = next((cue for cue in cues if phrase.says(f"{cue}_verb")), "")
        shift, extra = signs.get(said, (0, 0))
        if shift and phrase.says("ending"):
            shift, extra = 0, shift
        if said and not (days and extra):
            return shift * min(minutes, 10**6), extra * minutes
    return 0, 0


def with_change(details: Details, shift: int, extra: int) -> Details:
    if extra and details.minutes:
        details = details.but(minutes=max(details.minutes + extra, 1))
    if shift and details.date:
        moved = shifted(details.date, details.start or time(12), shift)
        details = details.but(date=moved.date(), start=details.start and moved.time())
    return details
