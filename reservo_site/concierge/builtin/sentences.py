"""Joins again the clauses that, by their labels and the punctuation, say one thing."""

from dataclasses import replace

from reservo_site.concierge.builtin.grouping import OUTSIDE, proposes
from reservo_site.concierge.builtin.phrase import runs_on
from reservo_site.concierge.builtin.segmenting import Clause


def in_sentences(clauses: list[Clause]) -> list[Clause]:
    whole = clauses[:1]
    for clause in clauses[1:]:
        if head := _head_of_a_sentence(whole[-1], clause, follows_a_change=any(proposes(c.label) for c in whole[-2:])):
            whole[-1] = replace(head, phrase=whole[-1].phrase + clause.phrase)
        else:
            whole.append(clause)
    return whole


def _head_of_a_sentence(first: Clause, second: Clause, *, follows_a_change: bool) -> Clause | None:
    is_one = runs_on(first.phrase, second.phrase)
    if first.label == "details":  # "Tomorrow's, don't touch." "Extend this one, and Monday's call it Retro."
        has_no_object = not second.phrase.tagged("room", "day")
        takes_it = second.label == "keep" or (proposes(second.label) and follows_a_change)
        return second if is_one and takes_it and has_no_object and not first.phrase.says("correction") else None
    if proposes(second.label) and not first.phrase.tokens[-1].is_a_mark:
        if first.label in ("keep", "retract") and first.phrase[-4:].says("hold_off"):  # "There's no need to move it."
            return first.taken_as("keep")
        if first.label == "policy" and first.phrase.says("if") and not second.phrase.entities:
            return first  # "What if I bail and cancel?"
    if second.label != "details" or second.phrase.tagged("room") or second.phrase.says("correction"):
        return None
    if first.label in OUTSIDE:
        return None if "stop" in first.phrase.tokens[-1] else first
    is_told = first.label == "chatter" and first.phrase.entities  # "I have an exam at 12 and it lasts three hours."
    return first if is_told and not first.phrase.tokens[-1].is_a_mark else None
