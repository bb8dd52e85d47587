"""Forgets old conversations and traces. Bookings, charges and the overview's totals stay."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from agents.models import Trace
from reservo_site.bookings.models import Proposal
from reservo_site.chat.models import Conversation, Turn
from reservo_site.concierge.models import AssistantSettings
from reservo_site.mail.models import Mail

BATCH = 200  # Small, so that no booking waits long for the write lock.


def prune(*, now: datetime) -> int:
    """Returns how many turns went. Those on staff's list stay, and those with a recent reply or comment."""
    days = AssistantSettings.load().retention_days
    if days is None:
        return 0
    cutoff, pruned = now - timedelta(days=days), 0
    old = Turn.objects.filter(created_at__lt=cutoff, lease_until=None, conversation__enquiry=None)
    old = old.exclude(feedback_at__gte=cutoff).exclude(replies__created_at__gte=cutoff)
    while count := _forget_some(old):
        pruned += count
    Conversation.objects.filter(updated_at__lt=cutoff, turns=None).delete()
    Proposal.objects.filter(expires_at__lt=cutoff, turns=None).exclude(status=Proposal.Status.CONFIRMED).delete()
    Mail.objects.filter(created_at__lt=cutoff).exclude(status=Mail.Status.WAITING).delete()
    return pruned


@transaction.atomic
def _forget_some(old: QuerySet[Turn]) -> int:
    batch = list(old.select_for_update(of=["self"]).only("trace", "conversation")[:BATCH])
    conversations = Conversation.objects.filter(pk__in=[turn.conversation_id for turn in batch])
    Turn.objects.filter(pk__in=[turn.pk for turn in batch]).delete()
    Trace.objects.filter(pk__in=[turn.trace_id for turn in batch]).delete()
    conversations.filter(turns=None).delete()
    conversations.update(title="…")  # A title is the first message's words, which are now to be forgotten.
    return len(batch)
