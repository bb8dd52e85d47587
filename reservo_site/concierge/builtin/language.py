"""Which language a message is in."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache

from reservo_site.bookings.models import Plan, Room
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary, words_in

# Typed alike in every language.
NEUTRAL = frozenset(
    words_in("ok okay no ya wifi wi fi h hr hrs min mins m am pm a me plan vs x k pls plz internet parking")
)
LEAST_LEAD = 1.0


@cache
def _endings(language: str) -> Counter[str]:
    return Counter(word[-3:] for word in vocabulary(language).word_counts)


def _score(word: str, language: str, known: bool) -> float:
    if not known:
        return 0.3 * math.log(1 + _endings(language)[word[-3:]])
    words = vocabulary(language)
    return math.log(1 + words.word_counts[word] + 5 * (word in words.spellings))


def language_of(message: str) -> str | None:
    """The language of a member's message, if it shows one."""
    rooms, plans = (model.objects.order_by().values_list("name", flat=True) for model in (Room, Plan))
    return detect_language(message, names=rooms.union(plans))


def detect_language(text: str, *, names: Iterable[str] = ()) -> str | None:
    """None when the message shows no language. `names`, of rooms and plans, belong to none."""
    ignored = NEUTRAL | {word for word in words_in(" ".join(names)) if len(word) > 2}  # The "de" of a name is Spanish.
    scores = dict.fromkeys(LANGUAGES, 0.0)
    for word in words_in(text):
        if word not in ignored and (len(word) > 1 or (word in "yqiu" and len(text.strip()) > 1)):
            known = any(word in vocabulary(code).word_counts or word in vocabulary(code).spellings for code in scores)
            for language in scores:
                scores[language] += _score(word, language, known)
    if "es" in scores and any(mark in text for mark in "¿¡"):
        scores["es"] += 3
    (best, lead), (_, second) = Counter(scores).most_common(2)
    return best if lead - second >= LEAST_LEAD else None
