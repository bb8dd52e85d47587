"""An unsaved proposal at the price and terms that hold now. The caller has checked the rules."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache, partial

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking, Proposal, Space
from reservo_site.bookings.models.price import Price
from reservo_site.bookings.pricing import Pricer, load_week, with_extras
from reservo_site.bookings.pricing.payers import Payer
from reservo_site.bookings.stays import Stay
from reservo_site.common.text import one_line

Action = Proposal.Action
LONGEST_TITLE = 200


def draft(
    action: Proposal.Action,
    member: User,
    stays: Sequence[Stay],
    *,
    now: datetime,
    booking: Booking | None = None,
    title: str | None = None,
    guests: Sequence[str] | None = None,
    extras: Mapping[str, int] | None = None,
) -> Proposal:
    """A title, guests or extras that are not given are the booking's."""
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
    if booking and action in (Action.CANCEL, Action.RELEASE):
        proposal.set_price(booking.price)
    elif action == Action.WAIT:  # What booking it would cost. The included time in that stays free for other uses.
        proposal.set_price(Pricer.of(Payer.of(member)).draw(stays[0], proposal.extras))
    elif action == Action.LEAVE_WAIT:
        proposal.set_price(Price())
    else:
        price_together([proposal], now=now)
    return proposal


def price_together(proposals: Sequence[Proposal], *, now: datetime) -> None:
    """Price the proposals of one answer, in place: what they cancel or move is given back, then all draw by date."""
    pricer_of = cache(partial(Pricer.of, week=load_week()))

    def pricer(proposal: Proposal) -> Pricer:
        return pricer_of(Payer.of_booking(proposal.booking) if proposal.booking else Payer.of(proposal.member))

    for booking, proposal in {p.booking: p for p in proposals if p.action in (Action.CANCEL, Action.MOVE)}.items():
        if booking:
            pricer(proposal).release(booking, losing=proposal.lost_minutes)
    drawing = [proposal for proposal in proposals if proposal.action in (Action.BOOK, Action.MOVE)]
    pricers, prices = [*map(pricer, drawing)], dict[tuple[int, Stay], Price]()
    for index, stay in sorted(((i, s) for i, p in enumerate(drawing) for s in p.stays), key=lambda x: x[1].starts_at):
        moving, extras = drawing[index].booking, drawing[index].extras
        price = pricers[index].draw_moved(moving, stay) if moving else pricers[index].draw(stay, extras)
        prices[index, stay] = price.at_most(drawing[index].most_cents)
    for index, proposal in enumerate(drawing):
        proposal.prices = [prices[index, stay] for stay in proposal.stays]
        proposal.set_price(Price.total_of(proposal.prices))
    moved = {proposal.booking_id: proposal.price for proposal in drawing}
    for proposal in proposals:
        if proposal.action == Action.EDIT and proposal.booking:
            proposal.set_price(with_extras(moved.get(proposal.booking_id) or proposal.booking.price, proposal.extras))
