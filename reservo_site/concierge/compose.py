"""One answer from all the runs, by code and with no model call."""

from dataclasses import dataclass, field, replace

from agents.guards import amounts_in
from agents.messages import Json
from agents.records import Report, Run, compact
from reservo_site.bookings.models import Proposal
from reservo_site.common.text import UNPRINTABLE
from reservo_site.concierge import wording
from reservo_site.concierge.facts import facts_of, of_kind, proposal_fact, unanswered_fact
from reservo_site.concierge.fees import fee_facts
from reservo_site.concierge.redaction import without
from reservo_site.concierge.screening import evidence_in, may_speak, screen, written_by_code
from reservo_site.concierge.situation import Situation

# A model may put these in its own words. Everything else is always worded by code.
INFORMATIVE = ("quote", "policy", "rooms", "availability", "bookings", "booking", "statement")
MOST_GAPS = 10


@dataclass
class Answer:
    text: str
    facts: list[Json] = field(default_factory=list)
    # What the member is asked to confirm: new ones, not yet stored, and earlier ones shown again.
    proposals: list[Proposal] = field(default_factory=list)
    replaced: list[Proposal] = field(default_factory=list)
    report: Report | None = None
    model: str = ""
    fallback: str = ""


def compose(report: Report, situation: Situation, *, show_again: bool = False) -> Answer:
    """With `show_again`, the last answer's proposals are repeated unless this turn changes them."""
    runs, message = [*report.runs, report.supervisor], report.supervisor.task
    fees = [fee for branch in report.branches for fee in fee_facts(branch, now=situation.now)]
    evidence = evidence_in([fact for run in report.all_runs for fact in facts_of(run)] + fees)
    for run in report.all_runs:
        screen(run, evidence=evidence, message=message)

    facts: list[Json] = []
    paragraphs: list[str] = []
    for run in runs:
        fresh = _new_facts(_facts_to_show(run), facts)
        facts += fresh
        paragraphs += _paragraphs(run, of_kind(fresh, *INFORMATIVE))
    gaps = [unanswered_fact(gap.task, "failed") for gap in report.gaps[:MOST_GAPS]]
    facts += _new_facts(fees + gaps, facts)
    stopped = {stop.text for run in report.all_runs for stop in run.stops}
    facts = [_without_invented_words(fact, stopped) for fact in facts]

    proposals = _new_proposals(runs)
    replaced = _replaced(situation, facts, proposals)
    if show_again and proposals and not written_by_code(report.supervisor) and len(situation.just_proposed) == 1:
        replaced = list({*replaced, *situation.just_proposed})  # "Yes, but at five", whatever the model left out.
    if show_again or replaced:
        proposals = [old for old in situation.still_open(situation.just_proposed) if old not in replaced] + proposals
    facts = [fact for fact in facts if fact["kind"] != "proposal"]
    closing = [fact for fact in facts if fact["kind"] not in INFORMATIVE] + [*map(proposal_fact, proposals)]
    if proposals and not facts:
        paragraphs = []  # Small talk would only stand between the member and the question.
    paragraphs += wording.describe(closing)
    if not paragraphs:
        facts.append(unanswered_fact("", "failed"))
        paragraphs = wording.describe(facts)
    return Answer("\n\n".join(dict.fromkeys(paragraphs)), facts, proposals, replaced, report)


def nothing_to_show(report: Report) -> Answer:
    """For when composing fails. No run has passed the guards, so all are kept for staff alone."""
    facts = [unanswered_fact("", "failed")]
    kept = replace(report, branches=[], abandoned=[*report.abandoned, *report.runs])
    return Answer("\n\n".join(wording.describe(facts)), facts, report=kept)


def _facts_to_show(run: Run) -> list[Json]:
    facts = facts_of(run)
    if of_kind(facts, "proposal", "booking", "question") and run.context.get("action") != "bookings":
        # The list was only a way to find the booking.
        facts = [fact for fact in facts if fact["kind"] != "bookings"]
    if of_kind(facts, "proposal"):
        facts = [{**fact, "alternatives": []} if fact.get("alternatives") else fact for fact in facts]
    return facts


def _identity(fact: Json) -> str:
    return compact({key: value for key, value in fact.items() if key != "known" or fact["kind"] == "question"})


def _new_facts(facts: list[Json], earlier: list[Json]) -> list[Json]:
    seen = set(map(_identity, earlier))
    return [fact for identity, fact in {_identity(fact): fact for fact in facts}.items() if identity not in seen]


def _paragraphs(run: Run, informative: list[Json]) -> list[str]:
    has_facts = bool(facts_of(run))
    if not may_speak(run) or (has_facts and (written_by_code(run) or not informative)):
        return wording.describe(informative)
    stated = amounts_in(run.text)
    left_out = [quote for quote in of_kind(informative, "quote") if quote["price_cents"] not in stated]
    return [UNPRINTABLE.sub("", run.text), *wording.describe(left_out)]


def _without_invented_words(fact: Json, stopped: set[str]) -> Json:
    """Tools echo some of their arguments, and those are a model's words."""

    def kept(given: Json) -> Json:
        return {key: value for key, value in given.items() if without(value, stopped, key) == value}

    echoes: Json = {"part": ""} if fact.get("part") in stopped else {}
    if "known" in fact:
        echoes["known"] = kept(fact["known"])
    if "readings" in fact:
        echoes["readings"] = [*map(kept, fact["readings"])]
    return fact | echoes


def _new_proposals(runs: list[Run]) -> list[Proposal]:
    """One for each thing asked, however often a model asked for it."""
    made = [value for run in runs for value in run.values if isinstance(value, Proposal)]
    unique = {p.booking_id or (p.room_id, p.starts_at, p.ends_at, p.count): p for p in made}
    return sorted(unique.values(), key=lambda proposal: (proposal.booking_id is None, proposal.starts_at))


def _replaced(situation: Situation, facts: list[Json], new: list[Proposal]) -> list[Proposal]:
    requests = [fact | fact.get("known", {}) for fact in facts]
    named = {request.get("replaces") for request in requests}
    if any(request.get("replaces_all") for request in requests):
        named |= {proposal.pk for proposal in situation.just_proposed}

    def supersedes(fresh: Proposal, old: Proposal) -> bool:
        if old.booking_id or fresh.booking_id:
            return old.booking_id == fresh.booking_id
        return fresh.room_id == old.room_id and fresh.starts_at < old.ends_at and old.starts_at < fresh.ends_at

    return [old for old in situation.open_proposals if old.pk in named or any(supersedes(p, old) for p in new)]
