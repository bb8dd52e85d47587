"""What the classifiers see of a clause, of a place between two words, and of a word in its message or its clause."""

import math
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import takewhile

from reservo_site.concierge.builtin.learning.linear import Features, column, present
from reservo_site.concierge.builtin.tokens import NOTHING, Token

WORD, PAIR, GRAM = 1.0, 0.7, 0.35
VERBS = frozenset(("book", "cancel", "move"))
TELLING_CUES = VERBS | {"price", "free", "if", "negation", "mine", "question", "in_general", "retract"}


@lru_cache(maxsize=8192)
def _gram_columns(word: str) -> tuple[int, ...]:
    padded = f" {word[:24]} "
    return tuple(column(f"g{padded[i : i + n]}") for n in (3, 4, 5) for i in range(len(padded) - n + 1))


def clause_features(tokens: Sequence[Token]) -> Features:
    """Words, pairs of them, runs of letters, and which kinds of value and cue come together; at unit length."""
    telling = [token for token in tokens if not token.is_a_mark and "filler" not in token.cues] or tokens
    words = [word for token in telling for word in token.form.split()]
    row = {place: GRAM for word in words if word[0] != "<" for place in _gram_columns(word)}
    row |= {column(f"p{a} {b}"): PAIR for a, b in zip(["^", *words], [*words, "$"], strict=True)}
    cues = sorted({f"c{cue}" for token in telling for cue in token.cues & TELLING_CUES})
    kinds = cues + sorted({word for word in words if word[0] == "<"})
    row |= {column(f"k{a} {b}"): PAIR for index, a in enumerate(kinds) for b in kinds[:index]}
    row |= {column(f"w{word}"): WORD for word in [*words, *cues]}
    for index, token in enumerate(tokens):  # "No need to move it" is not "no, move it".
        if "negation" in token.cues:
            negated = takewhile(lambda after: not after.is_a_mark, tokens[index + 1 : index + 7])
            row |= {column(f"n{cue}"): WORD for after in negated for cue in after.cues & VERBS}
    if any(token.text == "?" for token in tokens):
        row[column("?")] = GRAM
    length = math.hypot(*row.values())
    return {place: value / length for place, value in row.items()}


def cut_features(tokens: Sequence[Token], index: int) -> Features:
    """Of the place before `tokens[index]`."""
    a, b, c, d, e, f = (tokens[i] if 0 <= i < len(tokens) else NOTHING for i in range(index - 3, index + 3))
    u, v, w, x, y, z = (token.form for token in (a, b, c, d, e, f))
    side = "entity" if c.kind else "mark" if c.is_a_mark else "word"
    kinds_before = {token.kind for token in tokens[max(0, index - 8) : index]}
    return present(
        [
            *(f"u {u}", f"v {v}", f"w {w}", f"x {x}", f"y {y}", f"z {z}", f"vw {v} {w}", f"wx {w} {x}", f"xy {x} {y}"),
            *(f"yz {y} {z}", f"vwx {v} {w} {x}", f"wxy {w} {x} {y}", f"xyz {x} {y} {z}", f"sx {side} {x}"),
            *(f"sy {side} {y}", f"w$ {w[-3:]}", f"x$ {x[-3:]}", f"x^ {x[:4]}", f"y$ {x} {y[-2:]}", f"s {side}"),
            f"at {min(index, 4)} {min(len(tokens) - index, 4)} {side}",
            f"capital {'capital' in d} {side}",
            f"same {bool(d.kind) and d.kind == b.kind} {bool(e.kind) and e.kind == c.kind}",
            *(f"cue{place} {cue}" for place, token in enumerate((c, d, e)) for cue in token.cues),
            *(f"after {kind} {x}" for kind in kinds_before if kind),
        ]
    )


def role_features(tokens: Sequence[Token], wording: Container[str]) -> list[Features]:
    """For each token of a message: its neighbours, and the cues and values on each side, near and beyond a mark."""
    forms = [*(token.form for token in tokens), "#", "#"]
    signs = [token.cues & TELLING_CUES | {token.kind} for token in tokens]
    strange = [_shape(token, wording) == "strange" for token in tokens]
    marks = [index for index, token in enumerate(tokens) if token.is_a_mark]
    rows = []
    for index, x in enumerate(forms[:-2]):
        first = max((mark + 1 for mark in marks if mark < index), default=0)
        end = min((mark for mark in marks if mark > index), default=len(tokens))
        near = [i for i in range(max(first, index - 4), min(end, index + 5)) if i != index]
        stretches = (signs[:first], signs[first:index], signs[index + 1 : end], signs[end:])
        features = [
            *(f"x {x}", f"x^ {x[:4]}", f"x$ {x[-3:]}", f"wx {forms[index - 1]} {x}", f"xy {x} {forms[index + 1]}"),
            *(f"opens {forms[first]}", f"opens {forms[first]} {forms[first + 1]}", f"ends {forms[end]}"),
            *(f"near {i < index} {forms[i]}" for i in near),
            *(f"strange {i - index} {strange[i]}" for i in (index, *near)),
            *(f"sign{place} {sign}" for place, stretch in enumerate(stretches) for sign in set().union(*stretch)),
        ]
        rows.append(present(features))
    return rows


def word_features(tokens: Sequence[Token], label: str, wording: Container[str]) -> list[Features]:
    """For each token. Outside `wording` a word is also read as "strange", so that any such word teaches all others."""
    forms = ["^", "^", *(token.form for token in tokens), "$", "$"]
    shapes = ["^", "^", *(_shape(token, wording) for token in tokens), "$", "$"]
    named = {token.kind for token in tokens} | {cue for token in tokens for cue in token.cues & {"booking_word"}}
    about = f"{label} {sorted(named & {'room', 'day', 'booking_word'})}"
    rows = []
    for index, token in enumerate(tokens):
        _, w, x, y, _ = forms[index : index + 5]
        a, b, c, d, e = shapes[index : index + 5]
        features = [
            *(f"x {x}", f"lx {label} {x}", f"wx {w} {x}", f"xy {x} {y}", f"w {w}", f"y {y}", f"x^ {x[:5]}"),
            *(f"c {c}", f"bc {b} {c}", f"cd {c} {d}", f"abc {a} {b} {c}", f"bcd {b} {c} {d}", f"cde {c} {d} {e}"),
            *(f"a {a}", f"e {e}", f"about {about} {c}", f"lbc {label} {b} {c}", f"at {min(index, 3)} {c}"),
            *(f"before {word}" for word in shapes[max(2, index - 3) : index + 2]),
            *(f"cue {cue}" for other in tokens[max(0, index - 5) : index + 1] for cue in other.cues),
            *(f"verb {cue} {c}" for other in tokens[:index] for cue in other.cues & TELLING_CUES),
            f"capital {'capital' in token and index > 0}",
            f"object {label} {c} {not any(other.kind for other in tokens[:index])}",
            f"ending {c} {x[-2:]}",
        ]
        rows.append(present(features))
    return rows


def _shape(token: Token, wording: Container[str]) -> str:
    return token.form if token.form in wording or "word" not in token else "strange"
