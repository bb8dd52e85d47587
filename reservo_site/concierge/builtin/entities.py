"""Stage two: find the rooms, plans, equipment, head counts, lengths, days and times in a message."""

from datetime import date

from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.grammar.amounts import COUNTS, LENGTHS, NUMBERS
from reservo_site.concierge.builtin.grammar.compound_days import COMPOUND_DAYS
from reservo_site.concierge.builtin.grammar.days import DAYS
from reservo_site.concierge.builtin.grammar.patterns import Calendar
from reservo_site.concierge.builtin.grammar.times import CLOCKS, HALVES, TIMES
from reservo_site.concierge.builtin.tokens import Token, split_words, tag_words
from reservo_site.concierge.builtin.vocabulary import vocabulary

LAYERS = (NUMBERS, LENGTHS, COUNTS, DAYS, COMPOUND_DAYS, CLOCKS, HALVES, TIMES)
ENTITIES = (
    *("room", "plan", "equipment", "head_count", "for_number", "length", "money"),
    *("weeks", "day", "period", "unread_day", "range", "start", "end", "unread_time", "all_day"),
)


def entity_kind(token: Token) -> str:
    return next((kind for kind in ENTITIES if kind in token), "")


def find_entities(text: str, *, language: str, catalog: Catalog, today: date, days_ahead: int = 180) -> list[Token]:
    calendar = Calendar(today, vocabulary(language).data["day_first"], days_ahead)
    tokens = tag_words(catalog.tag_names(split_words(text), language), language)
    for layer in LAYERS:
        tokens = layer.rewrite(tokens, calendar)
    return tokens
