"""Checks on the figures in a model's own words, in Spanish and English.

They err towards stopping: a stopped text is replaced by one written from the facts, which costs
some charm and no truth.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from agents.records import Stop

DIGIT = re.compile(r"\d")
NUMBER = r"\d{1,12}(?:[.,]\d{1,3}| \d{3}\b){0,5}"
SYMBOL = r"[$€£¥₡₲₹]|\b(?:usd|eur|gbp|mxn|cop|clp|ars|pen|uyu|brl|cad|aud|chf)\b|\bs/"
CURRENCY = r"dollars?|d[oó]lar(?:es)?|euros?|pesos?|pounds?|libras?|soles|bucks|quid|lucas|pavos"
CENTS = r"cents?|centavos?|c[eé]ntimos?"
AMOUNT = re.compile(
    rf"(?:{SYMBOL}) ?(?P<after>{NUMBER})|(?P<before>{NUMBER}) ?(?:(?:us)?(?:{SYMBOL})|usd|(?:{CURRENCY})\b)"
    rf"|(?P<cents>{NUMBER}) ?(?:{CENTS})\b"
)
PERCENTAGE = re.compile(rf"({NUMBER}) ?(?:%|per ?cent\b|por ?ciento\b)|\bhalf(?= (?:the|of|price))|\bla mitad\b")
CLOCK = re.compile(
    r"\b(?P<hour>\d{1,2})(?:[:.h](?P<minute>\d\d))? ?(?P<half>[ap])\.? ?m\b\.?"
    r"|\b(?P<hour24>\d{1,2})[:h](?P<minute24>\d\d)\b"
    r"|\b(?:at|a las?|hasta las?|desde las?|until) (?P<bare>\d{1,2})\b(?![:.,]\d| ?(?:[ap]\.? ?m\b|h|min))"
)
SMALL = "one|two|three|four|five|six|seven|eight|nine|ten|una|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once"
SPELLED_OUT = re.compile(
    rf"\b(?:{CURRENCY}|{CENTS}|per ?cent|por ?ciento|(?:at|a las?) (?:{SMALL}|noon|mediod[ií]a)|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|doce|trece|catorce|quince|dieci\w+|veint\w+"
    r"|(?:trei|cuare|cincue|sese|sete|oche|nove)nta|cien|\w*cient[oa]s?|quinientos|mil)\b"
)
# "The fee is 180": a figure with no unit, after a word for money.
BARE_PRICE = re.compile(
    r"\b(?:costs?|fee|price|total|charge|pay|comes to|cuesta|costar[ií]a|sale|precio|cargo|importe|pagas|son)"
    rf"(?: (?:is|of|be|would|will|just|only|you|es|de|ser[ií]a|en|solo)|:)* ({NUMBER}|(?:{SMALL})\b)"
    r"(?= ?(?:[.,;!?)](?!\d)|$)| (?:and|y|en total|in total|for|por|if|si|per)\b)"
)


def normalised(text: str) -> str:
    visible = unicodedata.normalize("NFKC", text)
    if not visible.replace("\n", " ").isprintable():  # Most texts need no look at each character.
        visible = "".join(c for c in visible if unicodedata.category(c) != "Cf")
    return " ".join(re.sub(r"[*_`]", "", visible).casefold().replace("’", "'").split())


def _decimal(number: str) -> Decimal:
    """1.280,00 and 1,280.00 alike: a separator before one or two last digits is the decimal one."""
    whole, fraction = re.fullmatch(r"(.*?)(?:[.,](\d{1,2}))?", number).groups()  # type: ignore[union-attr]
    return Decimal(re.sub(r"\D", "", whole) + "." + (fraction or "0"))


def _cents(found: re.Match[str]) -> Decimal:
    return _decimal(found["cents"]) if found["cents"] else _decimal(found["after"] or found["before"]) * 100


def _percent(found: re.Match[str]) -> Decimal:
    return _decimal(found[1] or "50")


def _readings(found: re.Match[str]) -> set[tuple[int, int]]:
    if found["half"]:
        return {(int(found["hour"]) % 12 + 12 * (found["half"] == "p"), int(found["minute"] or 0))}
    written = found["hour24"] or found["bare"]
    hour, minute = int(written), int(found["minute24"] or 0)
    return {(hour, minute), (hour + 12, minute)} if len(written) == 1 else {(hour % 24, minute)}


@dataclass
class Evidence:
    """The figures that tool results hold."""

    cents: set[Decimal] = field(default_factory=set)
    percentages: set[Decimal] = field(default_factory=set)
    clocks: set[tuple[int, int]] = field(default_factory=set)
    numbers: set[Decimal] = field(default_factory=set)
    texts: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, results: Iterable[object]) -> "Evidence":
        evidence = cls()
        for key, value in leaves(list(results)):
            if isinstance(value, str):
                evidence._add_text(value)
            elif isinstance(value, int) and not isinstance(value, bool):
                evidence._add_number(key, Decimal(abs(value)))
        evidence.numbers |= {cents / 100 for cents in evidence.cents}
        evidence.numbers |= {Decimal(n) for hour, _ in evidence.clocks for n in (hour, hour % 12 or 12)}
        return evidence

    def _add_number(self, key: str, value: Decimal) -> None:
        if key.endswith("_cents"):
            self.cents.add(value)
        elif key.endswith("_percent"):
            self.percentages.add(value)
        elif key.endswith("minutes"):
            self.numbers |= {value, value / 60, value // 60, value % 60}
        else:
            self.numbers.add(value)

    def _add_text(self, text: str) -> None:
        if text[:4].isdecimal():
            with suppress(ValueError):
                moment = datetime.fromisoformat(text)
                self.numbers |= {Decimal(moment.year), Decimal(moment.month), Decimal(moment.day)}
                self.clocks |= {(moment.hour, moment.minute)} if "T" in text else set()
                return
        text = normalised(text)
        self.texts.append(text)
        self.percentages |= set(map(_percent, PERCENTAGE.finditer(text)))
        if DIGIT.search(text):
            self.cents |= set(map(_cents, AMOUNT.finditer(text)))
            self.clocks |= {min(_readings(found)) for found in CLOCK.finditer(text)}
            self.numbers |= set(map(_decimal, re.findall(NUMBER, text)))

    def quotes(self, words: str) -> bool:
        return any(words in text for text in self.texts)


def leaves(value: object, key: str = "", depth: int = 20) -> Iterator[tuple[str, object]]:
    """Every plain value in nested JSON, with the key that it stands under."""
    if depth < 0:
        return
    if isinstance(value, dict):
        for name, item in value.items():
            yield from leaves(item, str(name), depth - 1)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, key, depth - 1)
    else:
        yield key, value


def amounts_in(text: str) -> set[Decimal]:
    """In cents."""
    return set(map(_cents, AMOUNT.finditer(normalised(text))))


def check_request(text: str, evidence: Evidence) -> Stop | None:
    """For tasks and arguments, whose days and times are what is being asked for and need no support."""
    normal = normalised(text)
    return next(_unsupported_figures(text, normal, _less_figures(normal), evidence), None)


def check_prose(text: str, evidence: Evidence) -> Stop | None:
    """Stop any figure that no tool returned."""
    normal = normalised(text)
    rest = _less_figures(normal)
    if stop := next(_unsupported_figures(text, normal, rest, evidence), None):
        return stop
    if not DIGIT.search(rest):
        return None
    for found in CLOCK.finditer(rest):
        if not _readings(found) & evidence.clocks:
            return Stop(text, "time", found[0])
    rest = CLOCK.sub(" ", rest)
    for number in re.findall(NUMBER, rest):
        if _decimal(number) not in evidence.numbers:
            return Stop(text, "number", number)
    return None


def _less_figures(normal: str) -> str:
    """Without its amounts and percentages."""
    return PERCENTAGE.sub(" ", AMOUNT.sub(" ", normal) if DIGIT.search(normal) else normal)


def _unsupported_figures(text: str, normal: str, rest: str, evidence: Evidence) -> Iterator[Stop]:
    if rest != normal:
        for found in AMOUNT.finditer(normal):
            if _cents(found) not in evidence.cents:
                yield Stop(text, "amount", found[0])
        for found in PERCENTAGE.finditer(normal):
            if _percent(found) not in evidence.percentages:
                yield Stop(text, "percentage", found[0])
    for found in BARE_PRICE.finditer(rest):
        if not found[1][0].isdecimal() or _decimal(found[1]) * 100 not in evidence.cents:
            yield Stop(text, "amount", found[0])
    for found in SPELLED_OUT.finditer(rest):
        if not evidence.quotes(found[0]):
            yield Stop(text, "number", found[0])
