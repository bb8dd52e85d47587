from django import template
from django.utils import timezone

from reservo_site.bookings.attendance import window
from reservo_site.bookings.models import Booking, Space

register = template.Library()


@register.filter
def is_at_hand(booking: Booking) -> bool:
    """From when check-in opens until the end."""
    return window.opens_at(booking) <= timezone.now() < booking.ends_at


@register.filter
def awaits_check_in(booking: Booking) -> bool:
    return is_at_hand(booking) and not booking.checked_in and bool(Space.load().check_in_minutes)


@register.simple_tag
def check_in_is_on() -> bool:
    """For a list, which asks once for all of its bookings."""
    return bool(Space.load().check_in_minutes)
