"""How often a series repeats. Each rule gives a part of a `Repeat`, and `reading.series` puts them together."""

from reservo_site.concierge.builtin.grammar.patterns import Layer, Match
from reservo_site.concierge.builtin.vocabulary import Tags
from reservo_site.concierge.dialogue.slots import Repeat

RHYTHMS = Layer()

NAMED = {
    "daily": Repeat("day"),
    "working_days": Repeat("week", weekdays=(0, 1, 2, 3, 4)),
    "weekly": Repeat("week"),
    "fortnightly": Repeat("week", every=2),
    "monthly": Repeat("month"),
}


def _every(number: int, days: int) -> Tags | None:
    if number * days in (14, 15):  # "Cada quince días" is a fortnight.
        return {"rhythm": NAMED["fortnightly"]}
    repeat = Repeat("day" if days == 1 else "month" if days == 30 else "week", every=number * (2 if days == 14 else 1))
    return {"rhythm": repeat} if 0 < number <= 52 else None


@RHYTHMS.rule("|".join(NAMED))
def named(match: Match) -> Tags | None:
    """But "our weekly sync" and "mi reunión mensual" only say what the room is for."""
    (token,) = match.named.values()
    if " " not in token.text and ("own" in match.before() or ("own" in match.before(2) and match.calendar.day_first)):
        return None
    return {"rhythm": next(repeat for tag, repeat in NAMED.items() if tag in token)}


@RHYTHMS.rule("each|the|every? which:ordinal|last kept:weekday")
def nth_weekday_of_each_month(match: Match) -> Tags | None:
    nth = match["which"].tags.get("ordinal", -1)
    is_monthly = any(token.any("monthly", "of_the_month") for token in match.tokens)
    goes_without_saying = nth in (1, -1) and (match["each"].any("each", "every") or "weekly_weekday" in match["kept"])
    return {"rhythm": Repeat("month", nth=nth)} if -1 <= nth <= 5 and (is_monthly or goes_without_saying) else None


@RHYTHMS.rule("each n:number day_unit", "each n:ordinal day_unit")
def every_so_many(match: Match) -> Tags | None:
    return _every(match["n"].tags.get("number") or match["n"]["ordinal"], match.value("day_unit"))


@RHYTHMS.rule(
    "alternate day_unit",
    "article? day_unit and_not",
    "alternate kept:weekday",
    "article? kept:weekday and_not",
    "and_not",
)
def every_other(match: Match) -> Tags | None:
    return _every(2, match["day_unit"].tags.get("day_unit", 7))
