"""Facts: what an answer rests on. Tools return them, and the wording and the cards are made from them."""

from collections.abc import Iterable

from agents.messages import Json
from agents.records import Run
from agents.tools import Outcome
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats


def found(*facts: Json, proposals: Iterable[Proposal] = ()) -> Outcome:
    return Outcome({"facts": list(facts)}, tuple(proposals))


def facts_of(run: Run) -> list[Json]:
    return [fact for result in run.results for fact in result.get("facts", [])]


def of_kind(facts: Iterable[Json], *kinds: str) -> list[Json]:
    return [fact for fact in facts if fact["kind"] in kinds]


def stay_fields(stay: Stay) -> Json:
    start, end = (formats.local(moment).isoformat() for moment in (stay.starts_at, stay.ends_at))
    return {"room": stay.room.name, "start": start, "end": end}


def terms_fields(subject: Booking | Proposal) -> Json:
    return {"free_until": formats.local(subject.free_until).isoformat(), "fee_percent": subject.fee_percent}


def booking_fields(booking: Booking) -> Json:
    return {"booking_id": booking.pk, **stay_fields(booking.stay), "price_cents": booking.price_cents}


def proposal_fact(proposal: Proposal) -> Json:
    fact = {
        "kind": "proposal",
        "action": str(proposal.action),
        **stay_fields(proposal.stays[0]),
        "count": proposal.count,
        "dates": [stay.day.isoformat() for stay in proposal.stays],
        "price_cents": proposal.price_cents,
        "fee_cents": proposal.fee_cents,
        **terms_fields(proposal),
    }
    if proposal.booking and proposal.action == Proposal.Action.MOVE:
        fact["moved_from"] = booking_fields(proposal.booking)
    return fact


def refusal_fact(refusal: Refusal, known: Json | None = None) -> Json:
    """`known` is the request as it stood, so that the member need only say what changes."""
    fact: Json = {"kind": "refusal", "reason": refusal.reason, "message": refusal.message, "known": known or {}}
    if refusal.reason == "taken":
        fact["alternatives"] = [stay_fields(stay) for stay in refusal.alternatives]
    return fact


def question_fact(missing: Iterable[str], known: Json, **more: object) -> Json:
    return {"kind": "question", "missing": list(missing), "known": known, **more}


def unanswered_fact(part: str, cause: str) -> Json:
    """`cause` is `outside` the assistant's job, `no_policy`, or `failed`."""
    return {"kind": "unanswered", "part": part, "cause": cause}
