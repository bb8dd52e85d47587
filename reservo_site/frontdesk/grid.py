"""The front desk: a day's grid, and beside it the day's bookings or the form that books or moves one."""

from copy import copy

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings.allowed_actions import allowed
from reservo_site.bookings.availability.day_grid import day_grid
from reservo_site.bookings.forms import day_from, form_values
from reservo_site.bookings.models import Booking, Space
from reservo_site.bookings.queries import bookings_during, bookings_to_prepare
from reservo_site.bookings.stays import DAY, instant
from reservo_site.common import formats
from reservo_site.common.admin_tools import admin_page
from reservo_site.frontdesk.grid_forms import BookForm, MoveForm, PricedForm


def grid_page(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    day = day_from(request.GET.get("date"), now=now)
    return admin_page(
        request,
        "frontdesk/grid_page.html",
        title=_("Front desk"),
        is_nav_sidebar_enabled=False,
        now=now,
        grid=day_grid(day, now=now),
        bookings=bookings_during(instant(day), instant(day + DAY)),
        to_prepare=bookings_to_prepare(day),
    )


def book_page(request: HttpRequest) -> HttpResponse:
    picked = {"date": timezone.localdate().isoformat(), **request.GET.dict()}
    is_complete = all(picked.get(name) for name in ("member", "room", "start", "end"))
    form = BookForm(request.POST or (picked if is_complete else None), initial=picked)
    done = _("Booked for %(member)s: %(stay)s, %(price)s.")
    return _form_page(request, form, title=_("Book for a member"), done=done)


def move_page(request: HttpRequest, pk: int) -> HttpResponse:
    booking = get_object_or_404(Booking.objects.select_related("room", "member"), pk=pk)
    if "move" not in allowed(booking, space=Space.load(), now=timezone.now(), by_staff=True):
        return redirect("admin:bookings_booking_change", pk)
    picked = {**form_values(booking.stay), **request.GET.dict(), "shown": booking.sequence}
    form = MoveForm(request.POST or picked, instance=copy(booking))  # Validating writes to its instance.
    done = _("Moved for %(member)s: %(stay)s, %(price)s.")
    return _form_page(request, form, title=_("Move a booking"), done=done, moving=booking)


def _form_page(
    request: HttpRequest, form: PricedForm, *, title: str, done: str, moving: Booking | None = None
) -> HttpResponse:
    now = timezone.now()
    with transaction.atomic():
        if form.is_agreed and request.method == "POST":
            booking = form.carry_out(by=signed_in(request), now=now)
            member, price = booking.member.get_full_name(), formats.money(booking.price_cents)
            messages.success(request, done % {"member": member, "stay": booking.stay, "price": price})
            return redirect(reverse("frontdesk:grid", query={"date": booking.stay.day}))
    grid = day_grid(day_from(form["date"].value(), now=now), now=now, ignoring=moving)
    page = {"now": now, "grid": grid, "form": form, "moving": moving}
    return admin_page(request, "frontdesk/grid_form.html", title=title, is_nav_sidebar_enabled=False, **page)
