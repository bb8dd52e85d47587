"""The meaning that each example states after a tab, so that its tags and the code cannot drift apart unseen."""

from dataclasses import fields, is_dataclass
from datetime import date, time
from typing import Any

from reservo_site.concierge.builtin.meaning.commands import meaning_of
from reservo_site.concierge.builtin.meaning.stays import Said
from reservo_site.concierge.builtin.vocabulary import LANGUAGES
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.slots import Clock, Day
from reservo_site.concierge.training.examples import TODAY, Example, example_files, read_example, tagged


def stated_meaning(example: Example) -> str:
    text, clauses = tagged(example)
    meaning = meaning_of(clauses, example.as_state, Said(text, example.language, TODAY))
    assent = [meaning.assent.name.lower()] * (meaning.assent is not Assent.NEITHER)
    return "; ".join([*assent, *(f"{type(one).__name__}({_told(one)})" for one in meaning.commands)]) or "talk"


def restate() -> None:
    """Writes each writer's lines again with what they now mean, for a developer to read in the diff."""
    for language in LANGUAGES:
        for path in (path for path, kind in example_files(language) if not kind):
            lines = [line.partition("\t")[0] for line in path.read_text(encoding="utf-8").splitlines()]
            stated = (x if x[:1] in "#@" else f"{x}\t{stated_meaning(read_example(x, language))}" for x in lines)
            path.write_text("".join(f"{line}\n" for line in stated), encoding="utf-8")


def _told(value: Any) -> str:
    match value:
        case Clock():
            return "/".join(map(_told, value.readings))
        case Day():
            return _told(value.date) + "?" * bool(value.rival)
        case date() | time():
            return f"{value:%m-%d}" if isinstance(value, date) else f"{value:%H:%M}"
        case tuple():
            return ("|" if is_dataclass(value[0]) and not isinstance(value[0], Clock) else ",").join(map(_told, value))
        case _ if is_dataclass(value):
            compared = [one for one in fields(value) if one.compare and one.name != "joint"]
            said = {one.name: part for one in compared if (part := getattr(value, one.name)) != one.default}
            return " ".join(filter(None, (_named(name, part) for name, part in said.items())))
    return " ".join(str(value).split())


def _named(name: str, value: Any) -> str:
    if name in ("action", "variants", "wanted"):
        return _told(value)
    return name if value is True else f"{name}({_told(value)})" if is_dataclass(value) else f"{name}={_told(value)}"
