"""Making an offer: a `book` proposal that holds its slot. Callers hold the locks of the rooms."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.db.models import QuerySet

from reservo_site.accounts.models import User
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.free import is_free
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Booking, Extra, Proposal, Space, Wait
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.rooms import rooms_that_fit
from reservo_site.bookings.stays import DAY, Stay
from reservo_site.bookings.waitlist import holds


def offers_to(*, member: User, now: datetime) -> QuerySet[Proposal]:
    """Those that wait for an answer, oldest first."""
    return member.proposals.filter(is_offer=True, status=Proposal.Status.PENDING, expires_at__gte=now).order_by("id")


def can_be_booked(stay: Stay, *, now: datetime, member: User | None = None) -> bool:
    if not is_free(stay, member=member):
        return False
    try:
        rules.check_times(stay, now=now)
    except Refusal:
        return False
    return True


def can_be_offered(stay: Stay, *, to: User, now: datetime) -> bool:
    return can_be_booked(stay, now=now) and Limits(to, now=now).allows(stay)


def offer_to_waiter(wait: Wait, *, now: datetime) -> Proposal:
    until = now + timedelta(minutes=Space.load().offer_minutes)
    extras = _still_to_be_had(wait.extras, notice=wait.starts_at - min(until, wait.starts_at))
    offer = draft("book", wait.member, [wait.stay], now=now, title=wait.title, guests=wait.guests, extras=extras)
    offer.wait = wait
    return _send(offer, until=until)


def offer_another_room(lost: Booking, *, now: datetime) -> Proposal | None:
    """The cheapest free room with at least the seats and equipment of the lost one, at no more than it cost."""
    rooms = rooms_that_fit(people=lost.room.seats, equipment=[item.name_en for item in lost.room.equipment.all()])
    stays = [Stay(room, lost.starts_at, lost.ends_at) for room in rooms if room != lost.room]
    extras = _still_to_be_had(lost.extras, notice=lost.starts_at - min(now + DAY, lost.starts_at))
    options = [
        draft("book", lost.member, [stay], now=now, title=lost.title, guests=lost.guests, extras=extras)
        for stay in stays
        if can_be_offered(stay, to=lost.member, now=now)
    ]
    if not (options and lost.member.is_active):
        return None
    offer = min(options, key=lambda option: option.price_cents)
    dropped_cents = sum(line.amount_cents for line in lost.price.extra_lines if line.slug not in extras)
    offer.most_cents = max(lost.price_cents - dropped_cents, 0)
    offer.set_price(offer.price.at_most(offer.most_cents))
    return _send(offer, until=now + DAY)


def _still_to_be_had(order: Mapping[str, int], *, notice: timedelta) -> dict[str, int]:
    """The extras that a yes at the last moment could still order."""
    extras = Extra.objects.filter(slug__in=order, is_active=True, notice_minutes__lte=notice // timedelta(minutes=1))
    return {extra.slug: 1 if extra.per == Extra.Per.BOOKING else order[extra.slug] for extra in extras}


def _send(offer: Proposal, *, until: datetime) -> Proposal:
    offer.is_offer, offer.expires_at = True, min(until, offer.stay.starts_at)
    offer.save()
    holds.hold(offer)
    notices.tell_offered(offer)
    return offer
