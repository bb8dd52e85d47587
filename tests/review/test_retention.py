from datetime import timedelta

import pytest
from django.utils import timezone

from reservo_site.chat.buttons import give_feedback
from reservo_site.chat.enquiries import reply_to
from reservo_site.chat.models import Enquiry, Turn
from reservo_site.concierge.models import AssistantSettings
from reservo_site.review.retention import prune
from tests.support.space import client_for


@pytest.fixture
def kept_after(space, clock):
    AssistantSettings.objects.create(pk=1, retention_days=30)

    def kept_after(days):
        clock.shift(timedelta(days=days))
        prune(now=timezone.now())
        return list(Turn.objects.order_by("id").values_list("text", flat=True))

    return kept_after


def test_a_fault_report_stays_until_it_is_closed(chat, staff, kept_after):
    said = ["The projector in Boardroom is broken", "It smokes"]
    last = [chat.say(text) for text in said][-1]
    assert (kept_after(31), Enquiry.objects.get().messages.count()) == (said, 2)
    client_for(staff).post(f"/admin/chat/enquiry/{chat.id}/hand-back/", {"read_up_to": last["id"]})
    assert kept_after(0) == []


@pytest.mark.parametrize("addition", ["reply", "comment"])
def test_the_period_runs_from_what_was_last_written_on_a_turn(chat, staff, kept_after, addition):
    turn = Turn.objects.get(pk=chat.say("hello")["id"])
    chat.say("thanks")
    kept_after(29)
    if addition == "reply":
        reply_to(turn, author=staff, text="Hello to you.", now=timezone.now())
    else:
        give_feedback(turn, feedback="down", comment="Curt")
    assert [kept_after(days) for days in (2, 27, 2)] == [["hello"], ["hello"], []]
