"""Every price and fee. Money is whole cents, rounded down."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking, Plan, Room
from reservo_site.bookings.refusals import UnknownPlan
from reservo_site.common import formats
from reservo_site.common.text import fold


@dataclass(frozen=True)
class Quote:
    room: Room
    plan: Plan
    minutes: int
    price_cents: int


def plan_of(member: User) -> Plan:
    """Someone with no membership, such as staff, pays the full rate."""
    plan = Plan.objects.filter(memberships__member=member).first()
    return plan or Plan.objects.filter(discount_percent=0).first() or Plan(name="standard")


def find_plan(name: str) -> Plan:
    plans = list(Plan.objects.all())
    for plan in plans:
        if fold(name) in map(fold, plan.name_list):
            return plan
    raise UnknownPlan(_("There is no such plan. The plans are %(plans)s.") % {"plans": formats.all_of(map(str, plans))})


def quote_room(*, room: Room, plan: Plan, minutes: int) -> Quote:
    return Quote(room, plan, minutes, room.rate_cents * minutes * (100 - plan.discount_percent) // 6000)


def late_fee_cents(*, price_cents: int, fee_percent: int) -> int:
    return price_cents * fee_percent // 100


def cancellation_fee_cents(*, booking: Booking, now: datetime) -> int:
    if booking.is_free_to_cancel(now):
        return 0
    return late_fee_cents(price_cents=booking.price_cents, fee_percent=booking.fee_percent)
