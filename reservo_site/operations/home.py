"""What the admin's home page adds: what waits for staff, and the steps from an empty database to a working space."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from reservo_site.bookings.approvals import bookings_to_approve
from reservo_site.bookings.models import Membership, OpeningHours, Plan, Policy, Room
from reservo_site.chat.models import Enquiry, Turn


@dataclass(frozen=True)
class SetupStep:
    text: str
    url: str
    done: bool


def home_context(request: HttpRequest) -> dict[str, object]:
    steps = _setup_steps() if request.user.has_perm("bookings.add_room") else []
    reads_traces = request.user.has_perm("chat.read_traces")
    return {
        "setup_steps": steps if not all(step.done for step in steps) else [],
        "members_waiting": Enquiry.objects.exclude(waiting_since=None).count(),
        "to_approve": bookings_to_approve().count(),
        "to_review": Turn.objects.filter(needs_review=True)[:1000].count() if reads_traces else None,
    }


def _setup_steps() -> list[SetupStep]:
    steps = [
        (_("Check your opening hours and cancellation terms"), "bookings_space_changelist", OpeningHours),
        (_("Add your rooms"), "bookings_room_add", Room),
        (_("Add your plans and their discounts"), "bookings_plan_add", Plan),
        (_("Write the policies that the assistant may cite"), "bookings_policy_changelist", Policy),
        (_("Add or import your members, and invite them"), "accounts_user_changelist", Membership),
    ]
    return [SetupStep(text, reverse(f"admin:{page}"), model._default_manager.exists()) for text, page, model in steps]
