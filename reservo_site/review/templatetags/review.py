from django import template
from django.db.models import QuerySet

from reservo_site.bookings.models import Booking
from reservo_site.chat.models import Turn

register = template.Library()


@register.filter
def proposing_turns(booking: Booking) -> QuerySet[Turn]:
    return Turn.objects.filter(proposals__results=booking).order_by("id").distinct()
