"""What may be booked, moved and cancelled. Proposing and carrying out run the same checks."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import refusals
from reservo_site.bookings.availability.free import find_alternatives, is_free
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.models import Booking, Room, Space
from reservo_site.bookings.pricing import check_notice
from reservo_site.bookings.rooms import check_seats, rooms_that_fit
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import DAY, LONGEST_MINUTES, QUARTER, Stay, clocks_show, instant, next_quarter
from reservo_site.common import formats

LONGEST_NIGHT_MINUTES = 16 * 60


def stay_at(*, room: Room, day: date, start: time, end: time | None = None, minutes: int = 0) -> Stay:
    """A stay from what the clocks show. An end that is before the start is on the next day."""
    end_day = day + DAY if end is not None and end < start else day
    if not clocks_show(day, start) or (end is not None and not clocks_show(end_day, end)):
        raise refusals.SpaceClosed(_("That time does not exist, because the clocks go forward. Choose another."))
    starts_at = instant(day, start)
    return Stay(room, starts_at, starts_at + timedelta(minutes=minutes) if end is None else instant(end_day, end))


def check_length(minutes: int, space: Space) -> None:
    if minutes < space.shortest_minutes:
        shortest = formats.length(space.shortest_minutes)
        raise refusals.TooShort(_("A booking lasts at least %(length)s.") % {"length": shortest})
    if minutes > LONGEST_MINUTES:
        raise refusals.TooLong(_("A booking lasts at most a week."))


def check_day(day: date, *, space: Space, now: datetime) -> None:
    today = formats.local(now).date()
    if day < today:
        raise refusals.InThePast(_("That day has already passed. Choose a later one."))
    if (day - today).days > space.days_ahead:
        values = {"days": space.days_ahead, "day": formats.day(today + space.days_ahead * DAY)}
        raise refusals.TooFarAhead(_("Rooms can be booked up to %(days)d days ahead, so until %(day)s.") % values)


def check_times(
    stay: Stay, *, now: datetime, under_way: bool = False, space: Space | None = None, schedule: Schedule | None = None
) -> None:
    """Every rule but that the room be free. Whoever checks many stays can load `space` and `schedule` once."""
    space, schedule = space or Space.load(), schedule or Schedule.load()
    if not stay.room.is_active:
        raise refusals.UnknownRoom(_("%(room)s can no longer be booked.") % {"room": stay.room})
    if stay.ends_at <= stay.starts_at:
        raise refusals.TooShort(_("The end must be after the start."))
    if not under_way:
        check_day(stay.day, space=space, now=now)
        if stay.starts_at <= now:
            raise refusals.InThePast(_("That time has already passed. Choose a later one."))
    check_length(stay.minutes, space)
    if not schedule.is_open_for(stay):
        check_no_slip(stay)
        raise refusals.SpaceClosed(schedule.describe_day(stay.day) + " " + _("Choose a time when we are open."))
    check_grid(stay.starts_at - instant(stay.day), stay.ends_at - stay.starts_at)


def check_no_slip(stay: Stay) -> None:
    """17:00 to 16:00 is a slip, where 22:00 to 02:00 is a night."""
    if LONGEST_NIGHT_MINUTES < stay.minutes < 24 * 60 and formats.clock(stay.ends_at) < formats.clock(stay.starts_at):
        raise refusals.TooShort(_("The end must be after the start."))


def check_grid(*lengths: timedelta) -> None:
    if any(length % QUARTER for length in lengths):
        raise refusals.OffGrid(
            _("Bookings start and end on the hour, or at a quarter past, half past or a quarter to.")
        )


def check_free(
    stay: Stay,
    *,
    now: datetime,
    ignoring: Booking | None = None,
    guests: Sequence[str] = (),
    member: User | None = None,
) -> None:
    if not is_free(stay, ignoring=ignoring, member=member):
        rooms = rooms_that_fit(people=len(guests) + 1) if guests else None
        alternatives = find_alternatives(stay, now=now, rooms=rooms, ignoring=ignoring, member=member)
        raise refusals.RoomTaken(not_free(stay), alternatives=alternatives, stay=stay)


def not_free(stay: Stay) -> str:
    values = {"room": stay.room, "when": formats.span(stay.starts_at, stay.ends_at)}
    return _("%(room)s is not free on %(when)s.") % values


def check_booking(stay: Stay, *, now: datetime, guests: Sequence[str] = (), member: User | None = None) -> None:
    check_times(stay, now=now)
    if member:
        Limits(member, now=now).check(stay)
    check_free(stay, now=now, guests=guests, member=member)


def check_still_booked(booking: Booking) -> None:
    if booking.status == Booking.Status.CANCELLED:
        raise refusals.NoBooking(_("That booking has already been cancelled."))
    if booking.status == Booking.Status.NO_SHOW:
        raise refusals.TooLate(_("That booking was missed, so it can no longer be changed."))


def check_changeable(booking: Booking, *, now: datetime) -> None:
    check_still_booked(booking)
    if now >= booking.ends_at:
        raise refusals.TooLate(_("That booking is over, so it can no longer be changed."))


def check_movable(booking: Booking, *, now: datetime, by_staff: bool = False) -> None:
    check_changeable(booking, now=now)
    if booking.released_minutes and not by_staff:  # Pricing it anew would refund the time that was given up.
        raise refusals.TooLate(_("You have freed the room. To stay longer, make a new booking."))


def check_move(booking: Booking, stay: Stay, *, now: datetime, by_staff: bool = False) -> None:
    check_movable(booking, now=now, by_staff=by_staff)
    old = booking.stay
    if stay == old:
        raise refusals.NothingToChange(_("The booking already has that room and time."))
    only_longer = stay.room == old.room and stay.starts_at <= old.starts_at and stay.ends_at >= old.ends_at
    is_late = not (by_staff or booking.is_free_to_cancel(now))
    if is_late and not only_longer:
        raise refusals.TooLate(
            _("From %(notice)s before its start, a booking can only be made longer, or cancelled for a fee.")
            % {"notice": formats.length(booking.free_cancellation_minutes)}
        )
    if is_late and booking.needs_approval_for(stay):  # A no would cancel all of it, and free of charge.
        raise refusals.TooLate(_("%(room)s needs approval, so ask reception to make it longer.") % {"room": stay.room})
    check_times(stay, now=now, under_way=stay.starts_at == old.starts_at)
    Limits(booking.member, now=now, moving=booking).check(stay)
    if stay.starts_at != old.starts_at:
        check_notice(booking.extras, starts_at=stay.starts_at, now=now)
    if stay.room != old.room:
        check_seats(room=stay.room, people=len(booking.guests) + 1)
    try:
        check_free(stay, now=now, ignoring=booking, guests=booking.guests, member=booking.member)
    except refusals.RoomTaken as taken:
        if is_late:
            taken.alternatives = []  # It is too late to move to any of them.
        raise


def check_cancellation(booking: Booking, *, now: datetime, by_staff: bool = False) -> None:
    check_still_booked(booking)
    if now >= booking.starts_at and not by_staff:
        raise refusals.TooLate(_("That booking has already started, so only reception can cancel it."))


def check_release(booking: Booking, *, now: datetime) -> None:
    check_still_booked(booking)
    if not booking.starts_at <= now < booking.ends_at:
        raise refusals.NoBooking(_("That booking is not under way, so it cannot be ended early."))
    if next_quarter(now) >= booking.ends_at:
        text = _("Your booking ends at %(time)s anyway, so there is nothing to free.")
        raise refusals.NothingToChange(text % {"time": formats.clock(booking.ends_at)})


def check_no_show(booking: Booking, *, now: datetime) -> None:
    check_still_booked(booking)
    if now < booking.starts_at:
        raise refusals.TooEarly(_("That booking has not started yet."))


def check_was_missed(booking: Booking) -> None:
    if booking.status != Booking.Status.NO_SHOW:
        raise refusals.NothingToChange(_("That booking is not marked as a no-show."))


def check_has_a_fee(booking: Booking) -> None:
    if not (booking.fee_cents or booking.lost_minutes):
        raise refusals.NothingToChange(_("That booking has no fee to waive."))
