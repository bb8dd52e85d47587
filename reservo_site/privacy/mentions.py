"""Striking a person out of the text and JSON of other people's rows."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

from django.db.models import Q, TextField
from django.db.models.functions import Cast
from icalendar import Calendar, vText

from reservo_site.common.lookups import any_spelling
from reservo_site.common.registries import declared
from reservo_site.common.text import fold
from reservo_site.mail.models import Mail

STRUCK = "…"
ADDRESS_LISTS = ("guests",)
# SQLite keeps JSON with its escapes. One stands for a letter, or adds to the last: an accent, or half a surrogate pair.
ADDS_TO_A_LETTER = "(?:03[0-6]|d[c-f].)."
ESCAPED_LETTER = rf"\\u(?!{ADDS_TO_A_LETTER})...."


def strike_out(terms: Sequence[str]) -> None:
    """In any case, and with any accents or none.

    Only where a term stands whole, so that ana@example.com leaves juliana@example.com alone.
    """
    if not terms:
        return
    phrases = [spelling.split() for term in terms for spelling in (normalize("NFC", term), fold(term))]
    spelled = (r"\s+".join("".join(map(any_spelling, word)) for word in words) for words in phrases)
    pattern = re.compile(rf"(?<![\w.+-])({'|'.join(spelled)})(?![\w@-]|\.\w)", re.IGNORECASE)
    # The database only narrows the rows down, by each term's longest word.
    clue = "|".join({_as_stored(max(words, key=len)) for words in phrases})
    for held in filter(lambda held: held.free_text, declared("personal_data", "HELD")):
        rows, fields = held.model._base_manager, held.free_text.split()  # Unlike the ledger's own manager, it updates.
        texts = {f"{field}_text": Cast(field, TextField()) for field in fields}
        likely = Q(*((f"{text}__iregex", clue) for text in texts), _connector=Q.OR)
        for pk in list(rows.alias(**texts).filter(likely).values_list("pk", flat=True)):
            for row in rows.filter(pk=pk).values(*fields):
                if (struck := _struck(row, pattern)) != row:
                    rows.filter(pk=pk).update(**struck)
    _strike_calendars(pattern)


def _as_stored(word: str) -> str:
    return "".join(rf"(?:{any_spelling(letter)}|{ESCAPED_LETTER})(?:\\u{ADDS_TO_A_LETTER})*" for letter in word)


def _strike_calendars(pattern: re.Pattern[str]) -> None:
    """They are parsed, since a stored line may fold in the middle of a name. Only unsent mail has one."""
    for pk, text in list(Mail.objects.exclude(calendar="").values_list("pk", "calendar")):
        calendar = Calendar.from_ical(text)
        if naming := [event for event in calendar.events if pattern.search(event.summary or "")]:
            for event in naming:
                event["summary"] = vText(pattern.sub(STRUCK, str(event["summary"])))
            Mail.objects.filter(pk=pk, calendar=text).update(calendar=calendar.to_ical().decode())


def _struck(value: Any, pattern: re.Pattern[str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _struck(item, pattern, name) for name, item in value.items()}
    if isinstance(value, list):
        items = [_struck(item, pattern) for item in value]
        return [item for item in items if item != STRUCK] if key in ADDRESS_LISTS else items
    return pattern.sub(STRUCK, value) if isinstance(value, str) else value
