"""What the admin's home page adds: warnings, and the steps from an empty database to a working space."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.models import ModelPrice
from reservo_site.bookings.models import Membership, OpeningHours, Plan, Policy, Room
from reservo_site.chat.models import Turn
from reservo_site.concierge.models import Outage
from reservo_site.concierge.providers import BUILTIN, FAILURES_BEFORE_PAUSE
from reservo_site.mail.models import Mail
from reservo_site.operations.jobs import jobs_have_stopped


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
        "warnings": _warnings(),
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


def _warnings() -> list[str]:
    model, warnings = settings.RESERVO_MODEL, []
    if jobs_have_stopped(now=timezone.now()):
        warnings.append(_("The job that sends reminders and mail has stopped running. Run “reservo doctor”."))
    if Mail.objects.filter(status=Mail.Status.WAITING, attempts__gte=2).exists():
        warnings.append(_("Some mail could not be delivered. It is kept, and will be tried again."))
    if Outage.objects.filter(model=model, failures__gte=FAILURES_BEFORE_PAUSE).exists():
        warnings.append(_("%(model)s keeps failing, so the built-in engine is answering.") % {"model": model})
    if model != BUILTIN and not ModelPrice.objects.filter(model=model).exists():
        warnings.append(_("%(model)s has no price yet, so its cost counts as zero.") % {"model": model})
    return warnings
