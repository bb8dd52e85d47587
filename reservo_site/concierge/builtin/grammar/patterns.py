"""A small pattern matcher over tagged tokens.

A pattern is a row of tags, such as `the? n:number of? month`. `|` gives a choice, `?` makes an
element optional, and `n:` names it. A layer replaces the longest match at each place with one token.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date

from reservo_site.concierge.builtin.tokens import NOTHING, Token, join
from reservo_site.concierge.builtin.vocabulary import Tags

Named = dict[str, Token]


@dataclass(frozen=True)
class Calendar:
    """What the rules need to know about the moment and the space."""

    today: date
    day_first: bool
    days_ahead: int = 180


class Element:
    """One place in a pattern. Unless it is given a name, it goes by its first tag."""

    def __init__(self, source: str) -> None:
        name, _, tags = source.rstrip("?").rpartition(":")
        self.name = name or tags.split("|")[0]
        self.tags, self.optional = frozenset(tags.split("|")), source.endswith("?")


@dataclass(frozen=True, slots=True)
class Match:
    named: Named
    earlier: list[Token]  # As this layer has rewritten them so far.
    tokens: list[Token]
    end: int
    calendar: Calendar

    def __contains__(self, name: str) -> bool:
        return name in self.named

    def __getitem__(self, name: str) -> Token:
        return self.named.get(name, NOTHING)

    def value(self, name: str, tag: str = "") -> int:
        return int(self.named[name][tag or name])

    def before(self, distance: int = 1) -> Token:
        return self.earlier[-distance] if len(self.earlier) >= distance else NOTHING

    def after(self, distance: int = 1) -> Token:
        index = self.end + distance - 1
        return self.tokens[index] if index < len(self.tokens) else NOTHING


Reader = Callable[[Match], Tags | None]


def _matches(elements: list[Element], tokens: list[Token], index: int, named: Named) -> Iterator[tuple[int, Named]]:
    if not elements:
        yield index, named
        return
    first = elements[0]
    if index < len(tokens) and not first.tags.isdisjoint(tokens[index].tags):
        yield from _matches(elements[1:], tokens, index + 1, {**named, first.name: tokens[index]})
    if first.optional:
        yield from _matches(elements[1:], tokens, index, named)


class Layer:
    def __init__(self) -> None:
        self._rules: list[tuple[list[Element], Reader]] = []
        self._by_first_tag: dict[str, set[int]] = defaultdict(set)

    def rule(self, *patterns: str) -> Callable[[Reader], Reader]:
        """The function returns the new token's tags, or None to decline the match."""

        def register(reader: Reader) -> Reader:
            for pattern in patterns:
                elements = [Element(source) for source in pattern.split()]
                for element in elements:
                    for tag in element.tags:
                        self._by_first_tag[tag].add(len(self._rules))
                    if not element.optional:
                        break
                self._rules.append((elements, reader))
            return reader

        return register

    def fixed(self, pattern: str, **tags: object) -> None:
        self.rule(pattern)(lambda match: tags)

    def rewrite(self, tokens: list[Token], calendar: Calendar) -> list[Token]:
        result: list[Token] = []
        index = 0
        while index < len(tokens):
            end, tags, kept = index, None, None
            for number in sorted({n for tag in tokens[index].tags for n in self._by_first_tag.get(tag, ())}):
                elements, reader = self._rules[number]
                for reach, named in _matches(elements, tokens, index, {}):
                    if reach > end and (read := reader(Match(named, result, tokens, reach, calendar))):
                        end, tags, kept = reach, read, named.get("kept")
            # An element named `kept` sits inside the match without being part of it.
            result += [kept] if kept else []
            result.append(join(tokens[index:end], tags) if tags else tokens[index])
            index = max(end, index + 1)
        return result
