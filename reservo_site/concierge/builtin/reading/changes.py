"""What is said against something else: "an hour later", "half an hour more", "the day after"."""

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.dialogue.filling import DAY_MINUTES

DIRECTIONS = {"earlier": (-1, 0), "later": (1, 0), "longer": (0, 1), "shorter": (0, -1)}


def relative_change(phrase: Phrase, *, has_a_new_start: bool) -> tuple[int, int]:
    """The minutes by which the words move a stay, and by which they lengthen it. Both 0 for a plain length."""
    if (words := phrase.where(lambda token: not token.kind)).says("day_after", "day_before"):
        return DAY_MINUTES * (1 if words.says("day_after") else -1), 0
    lengths = [index for index, token in enumerate(phrase) if token.any("length", "days_count", "day_unit")]
    if lengths[1:] and phrase[lengths[-2] : lengths[-1]].says("correction"):  # "By an hour, oops, by 30 minutes."
        wrong, right = lengths[-2:]
        phrase = phrase[:wrong] + phrase[right:].where(lambda token: not token.is_a_mark) + phrase[wrong + 1 : right]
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
