"""Finds the rooms, plans, equipment, head counts, lengths, days and times in a message."""

from datetime import date

from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.grammar.amounts import COUNTS, LENGTHS, NUMBERS, ORDERS
from reservo_site.concierge.builtin.grammar.compound_days import COMPOUND_DAYS, LISTED_DAYS
from reservo_site.concierge.builtin.grammar.days import DAYS
from reservo_site.concierge.builtin.grammar.patterns import Calendar
from reservo_site.concierge.builtin.grammar.rhythms import RHYTHMS
from reservo_site.concierge.builtin.grammar.times import CLOCKS, HALVES, TIMES
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.titles import with_title
from reservo_site.concierge.builtin.tokens import split_words, tag_cues, tag_words
from reservo_site.concierge.builtin.vocabulary import vocabulary

LAYERS = (NUMBERS, LENGTHS, COUNTS, ORDERS, RHYTHMS, DAYS, COMPOUND_DAYS, LISTED_DAYS, CLOCKS, HALVES, TIMES)


def read_phrase(text: str, *, language: str, catalog: Catalog, today: date, days_ahead: int = 180) -> Phrase:
    calendar = Calendar(today, vocabulary(language).data["day_first"], days_ahead)
    tokens = tag_words(catalog.tag_names(split_words(text), language), language)
    for layer in LAYERS:
        tokens = layer.rewrite(tokens, calendar)
    return with_title(Phrase(tuple(tag_cues(tokens, language)), language, text))
