"""How often a series repeats. Each rule gives a part of a `Repeat`, and `meaning.series` puts them together."""

from reservo_site.concierge.builtin.grammar.patterns import Layer, Match
from reservo_site.concierge.builtin.vocabulary import Tags
from reservo_site.concierge.dialogue.slots import Repeat

RHYTHMS = Layer()

NAMED = {
    "daily": Repeat("day"),
    "working_days": Repeat("week", weekdays=(0, 1, 2, 3, 4)),
    "weekends": Repeat("week", weekdays=(5, 6)),
    "mon_wed_fri": Repeat("week", weekdays=(0, 2, 4)),
    "weekly": Repeat("week"),
    "fortnightly": Repeat("week", every=2),
    "monthly": Repeat("month"),
}
for tag, named in NAMED.items():
    RHYTHMS.fixed(tag, rhythm=named)
RHYTHMS.fixed("every kept:morning|afternoon|evening", rhythm=NAMED["daily"])


def _every(number: int, days: int) -> Tags | None:
    if number * days in (14, 15):  # "Cada quince días" is a fortnight.
        return {"rhythm": NAMED["fortnightly"]}
    repeat = Repeat("day" if days == 1 else "month" if days == 30 else "week", every=number * (2 if days == 14 else 1))
    return {"rhythm": repeat} if 0 < number <= 52 else None


@RHYTHMS.rule("whole")
def a_whole_week(match: Match) -> Tags | None:
    """Of "all next week". Which week is for the days to read."""
    is_a_week = match.after().any("the_hour", "this", "next") and match.after(2).tags.get("day_unit") == 7
    return {"rhythm": NAMED["daily"]} if "next_week" in match.after() or is_a_week else None


@RHYTHMS.rule("each|the|every? one:ordinal and the? which:ordinal|last kept:weekday")
@RHYTHMS.rule("each|the|every? which:ordinal|last kept:weekday")
def nth_weekday_of_each_month(match: Match) -> Tags | None:
    nths = tuple(match[name].tags.get("ordinal", -1) for name in ("one", "which") if name in match)
    is_monthly = any(token.any("monthly", "of_the_month") for token in match.tokens)
    is_each = match["each"].any("each", "every") or "weekly_weekday" in match["kept"]
    goes_without_saying = is_each and (nths[0] in (1, -1) or len(nths) > 1)
    is_read = set(nths) <= {-1, 1, 2, 3, 4, 5} and (is_monthly or goes_without_saying)
    return {"rhythm": Repeat("month", nths=nths)} if is_read else None


@RHYTHMS.rule("each|the? last day_word monthly", "each last day_word of_the_month", "each end_of the? day_unit")
def last_day_of_each_month(match: Match) -> Tags | None:
    return {"rhythm": Repeat("month", day_number=-1)} if match["day_unit"].tags.get("day_unit", 30) == 30 else None


@RHYTHMS.rule("each n:number day_unit", "each n:ordinal day_unit", "each n:number kept:weekday")
def every_so_many(match: Match) -> Tags | None:
    number = match["n"].tags.get("number") or match["n"].tags.get("ordinal", 0)
    return _every(number, match["day_unit"].tags.get("day_unit", 7))


@RHYTHMS.rule("alternate kept:weekday", "article? kept:weekday and_not")
@RHYTHMS.rule("alternate day_unit", "article? day_unit and_not", "and_not")
def every_other(match: Match) -> Tags | None:
    if "day_unit" not in match and "kept" not in match and "of" in match.after():
        return None  # "Por medio de" means "through".
    return _every(2, match["day_unit"].tags.get("day_unit", 7))
