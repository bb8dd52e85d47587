"""Rooms: retiring one, and their door pages and QR codes."""

from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db import models
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.admin.displacing import Displacing, DisplacingAdmin
from reservo_site.bookings.admin.pictures import PictureAdmin, PictureField
from reservo_site.bookings.displacing import Closure
from reservo_site.bookings.doors import code_of
from reservo_site.bookings.models import Door, Plan, Room, Space
from reservo_site.bookings.models.door import new_door_key
from reservo_site.bookings.pictures import PHOTO
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.common import formats
from reservo_site.common.admin_tools import admin_page, extra_page
from reservo_site.common.lookups import resembling
from reservo_site.common.money_field import MoneyAdmin
from reservo_site.common.text import one_line


class RoomForm(Displacing, forms.ModelForm[Room]):
    picture = PictureField(_("Photo"), PHOTO)

    def closes(self, now: datetime) -> Closure | None:
        retires = self.instance.pk and "is_active" in self.changed_data and not self.instance.is_active
        return Closure.of_room(self.instance, now=now) if retires else None


@admin.register(Room)
class RoomAdmin(PictureAdmin, DisplacingAdmin, MoneyAdmin):
    form = RoomForm
    picture_key = "photo"
    list_display = ["name", "seats", "rate", "cleaning_minutes", "is_active"]
    fields = [
        "name",
        "aliases",
        "picture",
        "description_en",
        "description_es",
        "seats",
        "rate_cents",
        "half_day_cents",
        "day_cents",
        "equipment",
        "cleaning_minutes",
        "needs_approval",
        "is_active",
    ]
    search_fields = resembling("name", "aliases")
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}

    @admin.display(description=_("an hour"), ordering="rate_cents")
    def rate(self, room: Room) -> str:
        return formats.money(room.rate_cents)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A plan that names no room is for all of them, so losing its last would open every other."""
        *deleted, protected = super().get_deleted_objects(objs, request)
        plans = Plan.objects.filter(Q(rooms__in=objs) | Q(included_rooms__in=objs)).distinct()
        why = _("The plan %(plan)s names this room. Take it off the plan, or untick “can be booked” instead.")
        return *deleted, [*protected, *(why % {"plan": plan} for plan in plans)]

    def get_urls(self) -> list[URLPattern]:
        return [
            extra_page(self, "doors/", "doors", self.doors, "bookings.change_room"),
            extra_page(self, "codes/", "codes", self.codes, "bookings.change_room"),
            *super().get_urls(),
        ]

    def doors(self, request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            if Door.objects.filter(key=one_line(request.POST.get("reset", ""))).update(key=new_door_key()):
                messages.success(request, _("The old address no longer works. Open the new one on the tablet."))
            return redirect(request.path)
        doors = [Door.objects.get_or_create(room=room)[0] for room in bookable_rooms()]
        context = {"doors": doors, "site": settings.RESERVO_URL}
        return admin_page(request, "admin/bookings/doors.html", title=_("Door pages"), **context)

    def codes(self, request: HttpRequest) -> HttpResponse:
        codes = [(room, code_of(room)) for room in bookable_rooms()]
        context = {"codes": codes, "space": Space.load(), "site": settings.RESERVO_URL}
        return render(request, "admin/bookings/codes.html", context)
