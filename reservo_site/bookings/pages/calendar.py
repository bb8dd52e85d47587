"""Rooms: a day of all that fit, or a week of one."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from reservo_site.bookings.forms import SearchForm, day_from
from reservo_site.bookings.grid import day_grid
from reservo_site.bookings.models import Equipment, Room
from reservo_site.bookings.rooms import rooms_that_fit
from reservo_site.bookings.stays import DAY
from reservo_site.bookings.week import week_grid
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
    return render(request, "bookings/rooms.html", context)
