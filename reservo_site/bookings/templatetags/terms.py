from django import template

from reservo_site.bookings.models import Booking
from reservo_site.bookings.pricing import LateCost

register = template.Library()


@register.filter
def late_cost(booking: Booking) -> LateCost:
    return LateCost.of(booking)
