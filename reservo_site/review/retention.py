"""Forgets old conversations and traces. Bookings, charges and the overview's totals stay."""

from datetime import datetime, timedelta

from django.db import transaction

from agents.models import Trace
from reservo_site.bookings.models import Proposal
from reservo_site.chat.models import Conversation, Turn
from reservo_site.concierge.models import AssistantSettings
from reservo_site.mail.models import Mail

BATCH = 200  # Small, so that no booking waits long for the write lock.


def prune(*, now: datetime) -> int:
    """Returns how many turns went."""
    days = AssistantSettings.load().retention_days
    if days is None:
        return 0
    cutoff, pruned = now - timedelta(days=days), 0
    old = Turn.objects.filter(created_at__lt=cutoff, lease_until=None)
    while batch := list(old.values_list("id", "trace_id", "conversation_id")[:BATCH]):
        turns, traces, conversations = zip(*batch, strict=True)
        with transaction.atomic():
            Turn.objects.filter(pk__in=turns).delete()
            Trace.objects.filter(pk__in=traces).delete()
            Conversation.objects.filter(pk__in=conversations, turns=None).delete()
            # A title is the first message's words, which are now to be forgotten.
            Conversation.objects.filter(pk__in=conversations).update(title="…")
        pruned += len(batch)
    Conversation.objects.filter(updated_at__lt=cutoff, turns=None).delete()
    Proposal.objects.filter(expires_at__lt=cutoff, turns=None).exclude(status=Proposal.Status.CONFIRMED).delete()
    Mail.objects.filter(created_at__lt=cutoff).exclude(status=Mail.Status.WAITING).delete()
    return pruned
