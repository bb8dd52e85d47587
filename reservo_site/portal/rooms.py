"""Rooms: a day of all that fit, or a week of one."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.models import User
from reservo_site.bookings.availability.day_grid import day_grid
from reservo_site.bookings.availability.search import Window, free_stays, nearest_outside
from reservo_site.bookings.availability.week_grid import week_grid
from reservo_site.bookings.forms import SearchForm, day_from, form_values
from reservo_site.bookings.models import Equipment, Room
from reservo_site.bookings.pricing import Payer, Pricer
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.rooms import bookable_rooms, rooms_that_fit, with_seats_for
from reservo_site.bookings.stays import DAY
from reservo_site.common import formats


class RoomFilter(forms.Form):
    seats = forms.IntegerField(label=_("Seats"), min_value=1, max_value=10_000, required=False)
    equipment = forms.ModelMultipleChoiceField(
        Equipment.objects.all(), label=_("Equipment"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def rooms(self) -> list[Room]:
        """A value that is not valid narrows nothing."""
        self.full_clean()
        equipment = map(str, self.cleaned_data.get("equipment", ()))
        rooms = rooms_that_fit(people=self.cleaned_data.get("seats"), equipment=equipment)
        prefetch_related_objects(rooms, "equipment")
        return rooms


@login_required
@require_GET
def rooms(request: HttpRequest) -> HttpResponse:
    now, filters = timezone.now(), RoomFilter(request.GET)
    day, today, fitting = day_from(request.GET.get("date"), now=now), formats.local(now).date(), filters.rooms()
    is_week = request.GET.get("view") == "week"
    step = 7 * DAY if is_week else DAY
    context = {"day": day, "today": today, "earlier": day - step, "later": day + step, "is_week": is_week}
    context |= {"rooms": fitting, "filters": filters, "form": SearchForm(initial={"first": max(day, today)})}
    if fitting and is_week:
        room = next((room for room in fitting if str(room.pk) == request.GET.get("room")), fitting[0])
        context["grid"] = week_grid(day, room, now=now)
    elif fitting:
        context["grid"] = day_grid(day, now=now, rooms=fitting)
    return render(request, "portal/rooms.html", context)


@login_required
@require_GET
def find(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET or None)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        try:
            context |= _search(signed_in(request), **form.cleaned_data)
        except Refusal as refusal:
            context["refusal"] = refusal.message
    return render(request, "portal/find.html", context)


def _search(
    member: User, *, minutes: int, room: Room | None, people: int | None, cheapest: bool, **bounds: Any
) -> dict[str, object]:
    now, pricer = timezone.now(), Pricer.of(Payer.of(member))
    rooms, window = with_seats_for(people or 1, [room] if room else bookable_rooms()), Window.between(now=now, **bounds)
    fitting = free_stays(rooms=rooms, window=window, minutes=minutes, now=now, cheapest_first=cheapest, member=member)
    stays = fitting or nearest_outside(rooms=rooms, window=window, minutes=minutes, now=now, member=member)
    options = [(stay, pricer.price_of(stay), urlencode(form_values(stay))) for stay in stays]
    return {"options": options, "nothing_fits": not fitting}
