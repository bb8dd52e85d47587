"""Finds the names, head counts, lengths, days and times in a message. What each is for is the network's to say."""

from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.grammar.amounts import COUNTS, LENGTHS, NUMBERS, ORDERS
from reservo_site.concierge.builtin.grammar.compound_days import COMPOUND_DAYS, LISTED_DAYS
from reservo_site.concierge.builtin.grammar.days import DAYS
from reservo_site.concierge.builtin.grammar.patterns import Calendar
from reservo_site.concierge.builtin.grammar.rhythms import RHYTHMS
from reservo_site.concierge.builtin.grammar.times import CLOCKS, HALVES, TIMES
from reservo_site.concierge.builtin.tokens import Token, split_words, tag_words

LAYERS = (NUMBERS, LENGTHS, COUNTS, ORDERS, RHYTHMS, DAYS, COMPOUND_DAYS, LISTED_DAYS, CLOCKS, HALVES, TIMES)


def read_tokens(text: str, *, language: str, catalog: Catalog, calendar: Calendar) -> list[Token]:
    tokens = tag_words(catalog.tag_names(split_words(text), language), language)
    for layer in LAYERS:
        tokens = layer.rewrite(tokens, calendar)
    return tokens
