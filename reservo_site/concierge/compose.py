"""One answer from all the runs, by code and with no model call."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from django.utils.translation import gettext as _

from agents.guards import amounts_in
from agents.records import Report, Run
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.proposals import price_together
from reservo_site.common.text import UNPRINTABLE
from reservo_site.concierge.answer import Answer
from reservo_site.concierge.capabilities.policy import PolicyFact
from reservo_site.concierge.capabilities.policy.fees import FeeFact, priced_among
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capabilities.quote import QuoteFact
from reservo_site.concierge.capabilities.unanswered import UnansweredFact
from reservo_site.concierge.capability import facts_of, read_facts
from reservo_site.concierge.changes import Deed, ProposalFact, proposal_fact
from reservo_site.concierge.dialogue.replacing import replaced_by
from reservo_site.concierge.facts import Fact, Part, Place, describe, of_kind
from reservo_site.concierge.redaction import without_echoes
from reservo_site.concierge.refusals import RefusalFact
from reservo_site.concierge.screening import evidence_in, may_speak, screen, written_by_code
from reservo_site.concierge.situation import Situation
from reservo_site.concierge.together import checked_together

MOST_GAPS = 10
FAILED = UnansweredFact(part="", cause="failed")


def compose(report: Report, situation: Situation, *, show_again: bool = False) -> Answer:
    """With `show_again`, the last answer's proposals are repeated unless this turn changes them."""
    stopped = _screened(report, _fees_in(report, situation.now))
    standing, replaced = _earlier(report, situation, show_again)
    whole = checked_together(report, situation, standing=standing)
    runs, fees = [*whole.runs, whole.supervisor], _fees_in(whole, situation.now)
    facts: list[Fact] = []
    parts: list[Part] = []
    for run in runs:
        fresh = _new(_to_show(run), facts, stopped)
        facts += fresh
        parts += _told(run, [fact for fact in fresh if fact.place == Place.INFORMATION])
    gaps = [UnansweredFact.of_gap(gap) for gap in report.gaps[:MOST_GAPS]]
    facts += _new([*fees, *gaps], facts, stopped)

    proposals = _new_proposals(runs)
    if _is_half_a_swap(proposals, facts):
        proposals = [proposal for proposal in proposals if proposal.action != Proposal.Action.CANCEL]
        parts.append(Part(_("Since the new booking cannot be had, I have not proposed cancelling the other.")))
    if proposals[1:]:
        price_together(proposals, now=situation.now)
    replaced = list(dict.fromkeys([*replaced, *replaced_by(proposals, facts, situation)]))
    proposals = [old for old in standing if old not in replaced] + proposals
    facts = [fact for fact in facts if not isinstance(fact, ProposalFact)]
    if proposals and not describe(facts):
        parts = []  # Small talk would only stand between the member and the question.
    parts += describe([*(fact for fact in facts if fact.place != Place.INFORMATION), *map(proposal_fact, proposals)])
    if not parts:
        facts, parts = [FAILED], describe([FAILED])
    deeds = [value for run in runs for value in run.values if isinstance(value, Deed)]
    return Answer(list({part.text: part for part in parts}.values()), facts, proposals, replaced, report, deeds=deeds)


def nothing_to_show(report: Report) -> Answer:
    """For when composing fails. No run has passed the guards, so all are kept for staff alone."""
    kept = replace(report, branches=[], abandoned=[*report.abandoned, *report.runs])
    return replace(Answer.of([FAILED]), report=kept)


def _earlier(report: Report, situation: Situation, show_again: bool) -> tuple[list[Proposal], list[Proposal]]:
    """The pending proposals that this answer asks about again, and those that it withdraws."""
    runs = [*report.runs, report.supervisor]
    new, just_proposed = _new_proposals(runs), situation.just_proposed
    replaced = replaced_by(new, [fact for run in runs for fact in _to_show(run)], situation)
    if show_again and new and not written_by_code(report.supervisor) and len(just_proposed) == 1:
        replaced = list({*replaced, *just_proposed})  # "Yes, but at five", whatever the model left out.
    standing = [old for old in situation.still_open(just_proposed) if old not in replaced]
    return standing if show_again or replaced else [], replaced


def _is_half_a_swap(proposals: list[Proposal], facts: list[Fact]) -> bool:
    actions = {proposal.action for proposal in proposals}
    refused = {fact.known.action for fact in of_kind(facts, RefusalFact)}
    return Proposal.Action.CANCEL in actions and Proposal.Action.BOOK in refused - actions


def _fees_in(report: Report, now: datetime) -> list[FeeFact]:
    """After a handoff about fees. The package only chooses among the tools' prices, and failing that each has one."""
    fees = []
    for sender, receiver in (pair for branch in report.branches for pair in pairwise(branch.runs)):
        if sender.handoff and any(policy.about_fees for policy in of_kind(facts_of(receiver), PolicyFact)):
            priced = priced_among(facts_of(sender))
            named = [fact for fact in priced if fact.price_cents == sender.handoff.context.get("price_cents")]
            fees += [FeeFact.of(subject, now) for subject in named[:1] or priced]
    return fees


def _screened(report: Report, fees: list[FeeFact]) -> set[str]:
    """Puts what models wrote before the guards, and returns the texts that they stopped."""
    if runs := [run for run in report.all_runs if not written_by_code(run)]:
        evidence = evidence_in([*(fact for run in report.all_runs for fact in facts_of(run)), *fees])
        for run in runs:
            screen(run, evidence=evidence, message=report.supervisor.task)
    return {stop.text for run in runs for stop in run.stops}


def _to_show(run: Run) -> list[Fact]:
    facts = facts_of(run)
    if {fact.kind for fact in facts} & {"proposal", "booking", "question"} and run.context.get("action") != "bookings":
        facts = [fact for fact in facts if fact.kind != "bookings"]  # The list was only a way to find the booking.
    if of_kind(facts, ProposalFact):  # A fallback was had, so the first choice needs no alternatives.
        for index, fact in enumerate(facts):
            if isinstance(fact, RefusalFact) and fact.alternatives:
                facts[index] = fact.model_copy(update={"alternatives": []})
    return facts


def _new(facts: Iterable[Fact], earlier: list[Fact], stopped: set[str]) -> list[Fact]:
    def identity(fact: Fact) -> str:
        return fact.model_dump_json(exclude=None if isinstance(fact, QuestionFact) else {"known"})

    if stopped:
        facts = read_facts(without_echoes(fact.as_json(), stopped) for fact in facts)
    seen = set(map(identity, earlier))
    return [fact for key, fact in {identity(fact): fact for fact in facts}.items() if key not in seen]


def _told(run: Run, information: list[Fact]) -> list[Part]:
    if not may_speak(run) or (facts_of(run) and (written_by_code(run) or not information)):
        return describe(information)
    stated = amounts_in(run.text)
    left_out = [quote for quote in of_kind(information, QuoteFact) if quote.price_cents not in stated]
    told = [fact for fact in information if fact not in left_out]
    return [Part(UNPRINTABLE.sub("", run.text), told), *describe(left_out)]


def _new_proposals(runs: list[Run]) -> list[Proposal]:
    """One for each thing asked, however often a model asked for it."""
    made = [value for run in runs for value in run.values if isinstance(value, Proposal)]
    unique = {
        (p.action == Proposal.Action.EDIT, p.booking_id or (p.room_id, p.starts_at, p.ends_at, p.count)): p
        for p in made
    }
    return sorted(unique.values(), key=lambda proposal: (proposal.booking_id is None, proposal.starts_at))
