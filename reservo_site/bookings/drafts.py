"""An unsaved proposal for a room, at the price and terms that hold now. The caller has checked the rules."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache, partial

from reservo_site.accounts.models import User
from reservo_site.bookings.action import action_of
from reservo_site.bookings.models import Booking, Price, Proposal, Space
from reservo_site.bookings.pricing import Payer, Pricer, load_week
from reservo_site.bookings.stays import Stay
from reservo_site.common.text import one_line

LONGEST_TITLE = 200


def draft(
    action: str,
    member: User,
    stays: Sequence[Stay],
    *,
    now: datetime,
    booking: Booking | None = None,
    price: Price | None = None,
    title: str | None = None,
    guests: Sequence[str] | None = None,
    extras: Mapping[str, int] | None = None,
) -> Proposal:
    """A title, guests or extras that are not given are the booking's. With no `price`, it is worked out."""
    space = Space.load()
    terms, kept = booking or space, booking or Booking()
    proposal = Proposal(
        member=member,
        action=action,
        room=stays[0].room,
        starts_at=stays[0].starts_at,
        ends_at=stays[0].ends_at,
        repeats=[[stay.starts_at.isoformat(), stay.ends_at.isoformat()] for stay in stays[1:]],
        title=kept.title if title is None else one_line(title)[:LONGEST_TITLE].rstrip(),
        guests=list(kept.guests if guests is None else guests),
        extras=dict(kept.extras if extras is None else extras),
        free_cancellation_minutes=terms.free_cancellation_minutes,
        fee_percent=terms.fee_percent,
        booking=booking,
        booking_sequence=booking.sequence if booking else 0,
        expires_at=now + timedelta(minutes=space.proposal_minutes),
    )
    if price is None:
        price_together([proposal], now=now)
    else:
        proposal.set_price(price)
    return proposal


def price_together(proposals: Sequence[Proposal], *, now: datetime) -> None:
    """Price the proposals of one answer, in place: what they cancel or move is given back, then all draw by date."""
    pricer_of = cache(partial(Pricer.of, week=load_week()))

    def pricer(proposal: Proposal) -> Pricer:
        return pricer_of(Payer.of_booking(proposal.booking) if proposal.booking else Payer.of(proposal.member))

    actions = [action for action in map(action_of, proposals) if not action.keeps_price]
    for booking, proposal in {one.proposal.booking: one.proposal for one in actions if one.frees_time}.items():
        if booking:
            pricer(proposal).release(booking, losing=proposal.lost_minutes)
    drawing = [action.proposal for action in actions if action.takes_time]
    pricers, prices = [*map(pricer, drawing)], dict[tuple[int, Stay], Price]()
    for index, stay in sorted(((i, s) for i, p in enumerate(drawing) for s in p.stays), key=lambda x: x[1].starts_at):
        moving, extras = drawing[index].booking, drawing[index].extras
        price = pricers[index].draw_moved(moving, stay) if moving else pricers[index].draw(stay, extras)
        prices[index, stay] = price.at_most(drawing[index].most_cents)
    for index, proposal in enumerate(drawing):
        proposal.prices = [prices[index, stay] for stay in proposal.stays]
        proposal.set_price(Price.total_of(proposal.prices))
    for action in actions:
        action.price_beside(drawing)
