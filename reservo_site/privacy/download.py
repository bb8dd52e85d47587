"""All that is kept about one member, as JSON. It holds no secret, and nothing of their colleagues'."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from agents.models import AgentRun
from reservo_site.accounts.billing import BILLING_FIELDS
from reservo_site.accounts.models import User
from reservo_site.bookings.models import BookingEvent, Invitation, IssuedStatement, Membership, TimeEntry
from reservo_site.chat.models import StaffReply, Turn
from reservo_site.mail.models import Mail

PROFILE = ("username", "name", "email", "language", *BILLING_FIELDS, "date_joined", "last_login", "last_day")
STAY = "room__name starts_at ends_at"


def data_of(member: User) -> str:
    tables: dict[str, tuple[QuerySet[Any], str]] = {
        "membership": (Membership.objects.filter(member=member), "plan__name company__name is_manager"),
        "bookings": (
            member.bookings.all(),
            f"id {STAY} status awaits_approval title guests extras price_cents fee_cents breakdown company__name "
            "checked_in_at",
        ),
        "booking_history": (BookingEvent.objects.filter(booking__member=member), f"booking at kind {STAY} note"),
        "proposals": (member.proposals.all(), f"action status {STAY} repeats title guests extras price_cents"),
        "waits": (member.waits.all(), f"{STAY} status title guests extras created_at"),
        "invitations": (Invitation.objects.filter(member=member), "day address"),
        "charges": (member.charges.all(), "day kind amount_cents booking company__name note posted_at"),
        "included_time": (TimeEntry.objects.filter(member=member), "month minutes booking"),
        "statements": (
            IssuedStatement.objects.filter(member=member),
            "number month payer billing total_cents tax_percent entries",
        ),
        "conversations": (member.conversations.all(), "id title created_at"),
        "messages": (Turn.objects.filter(member=member), "id conversation created_at text answer feedback comment"),
        "staff_replies": (StaffReply.objects.filter(turn__member=member), "turn created_at text"),
        "agent_runs": (AgentRun.objects.filter(trace__turn__member=member), "trace__turn agent model task"),
        # A mail's text is left out, since it may hold a link that sets their password.
        "mail": (Mail.objects.filter(recipient__iexact=member.email), "created_at subject status"),
    }
    data: dict[str, object] = {"member": {name: getattr(member, name) for name in PROFILE}}
    data |= {name: _rows(rows, fields.split()) for name, (rows, fields) in tables.items()}
    return json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)


def _rows(rows: QuerySet[Any], fields: list[str]) -> list[dict[str, object]]:
    keys = [field.removesuffix("__name").removeprefix("trace__") for field in fields]
    return [dict(zip(keys, values, strict=True)) for values in rows.order_by("pk").values_list(*fields)]
