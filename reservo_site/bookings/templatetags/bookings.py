from django import template
from django.utils import timezone

from reservo_site.bookings.action import action_of
from reservo_site.bookings.allowed_actions import allowed
from reservo_site.bookings.models import Booking, Space
from reservo_site.bookings.pricing import LateCost

register = template.Library()
register.filter("action", action_of)
register.filter("late_cost", lambda booking: LateCost.of(booking))


@register.simple_tag
def may_do(booking: Booking, space: Space, *, by_staff: bool = False) -> set[str]:
    return allowed(booking, space=space, now=timezone.now(), by_staff=by_staff)
