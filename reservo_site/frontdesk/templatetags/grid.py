"""The links of the front desk's grid. Picking a time keeps what the form beside it already has."""

from datetime import timedelta
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from reservo_site.bookings.availability.day_grid import Cell
from reservo_site.bookings.forms import form_values
from reservo_site.bookings.models import Booking
from reservo_site.bookings.stays import Stay
from reservo_site.frontdesk.grid_forms import PricedForm

register = template.Library()


@register.simple_tag
def pick_address(cell: Cell, form: PricedForm | None, moving: Booking | None) -> str:
    if moving:
        stay = Stay(cell.room, cell.starts_at, cell.starts_at + timedelta(minutes=moving.stay.minutes))
        return f"?{urlencode(form_values(stay))}"
    picked = form_values(Stay(cell.room, cell.starts_at, cell.suggested_end))
    if form and form["member"].value():
        picked["member"] = form["member"].value()
    return f"{reverse('frontdesk:book')}?{urlencode(picked)}"


@register.filter
def is_within(cell: Cell, stay: Stay | None) -> bool:
    return bool(stay and stay.room == cell.room and stay.starts_at < cell.ends_at and cell.starts_at < stay.ends_at)
