"""An offer in its member's chat: a finished turn that no message of theirs asked for."""

from datetime import datetime

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from agents.store import storable
from reservo_site.accounts.models import User
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.waitlist import holds
from reservo_site.chat.models import Conversation, Turn
from reservo_site.common import formats
from reservo_site.concierge.answer import Answer


def post_offers(*, now: datetime) -> None:
    """The job: puts each new offer in its member's latest conversation. Safe to run in several processes at once."""
    for offer in holds.holding().filter(status=Proposal.Status.PENDING, expires_at__gte=now, turns=None):
        post_offer(offer, offer.member.conversations.exclude(title="").order_by("updated_at", "id").last(), now=now)


@transaction.atomic
def post_offer(offer: Proposal, conversation: Conversation | None, *, now: datetime) -> Turn | None:
    """Once in each conversation, and not while an answer is on its way there. With none, it opens its own."""
    member = User.objects.select_for_update(no_key=True).get(pk=offer.member_id)  # As a message of theirs does.
    if conversation is None:
        conversation = member.conversations.get_or_create(opening_key=f"offer:{offer.pk}")[0]
    turns = conversation.turns.order_by("id")
    if posted := turns.filter(is_offer=True, proposals=offer).first():
        return posted
    if turns.filter(lease_until__isnull=False).exists():
        return None
    language = turns.values_list("language", flat=True).last() or member.mail_language
    with translation.override(language):
        text = _("Held for you: %(stay)s") % {"stay": offer.stay}
        answer = storable(Answer.of([], [offer], opening=_opening(offer)).as_fields())
    state = {"status": Turn.Status.DONE, "outcome": Turn.Outcome.ANSWERED, "is_offer": True, "is_unseen": True}
    turn = conversation.turns.create(
        member=member, text=text, language=language, by_button=True, created_at=now, **state, **answer
    )
    turn.proposals.add(offer)
    Conversation.objects.filter(pk=conversation.pk).update(updated_at=now, title=conversation.title or text[:80])
    return turn


def offer_came_between(turn: Turn, *, now: datetime) -> bool:
    """Whether a yes or no in this turn may be for something other than the offer just before it."""
    last, *before = Turn.objects.filter(conversation=turn.conversation_id, pk__lt=turn.pk).order_by("-id")[:2]
    if not last.is_offer:
        return False
    rivals = Proposal.objects.filter(turns__in=before, status=Proposal.Status.PENDING, expires_at__gte=now)
    return last.is_unseen or rivals.exists()


def _opening(offer: Proposal) -> str:
    if offer.wait_id:
        news = _("The room that you were waiting for is free.")
    else:
        news = _("We have had to cancel a booking of yours, and can offer you this room instead.")
    return f"{news} " + _("It is held for you until %(deadline)s.") % {"deadline": formats.moment(offer.expires_at)}
