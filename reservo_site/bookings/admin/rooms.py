"""Rooms: retiring one, and their door pages and QR codes."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import actions
from reservo_site.bookings.admin.displacing import DisplacingAdmin, DisplacingForm
from reservo_site.bookings.admin.pictures import PictureAdmin, PictureField
from reservo_site.bookings.doors import code_of
from reservo_site.bookings.models import Door, Room, Space
from reservo_site.bookings.models.door import new_door_key
from reservo_site.bookings.pictures import PHOTO
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.common import formats
from reservo_site.common.admin_tools import admin_page, extra_page
from reservo_site.common.lookups import resembling
from reservo_site.common.money_field import MoneyAdmin
from reservo_site.common.text import one_line


class RoomForm(DisplacingForm):
    picture = PictureField(_("Photo"), PHOTO)

    @property
    def retires(self) -> bool:
        return bool(self.instance.pk) and "is_active" in self.changed_data and not self.cleaned_data["is_active"]

    def clean(self) -> None:
        super().clean()
        if not self.errors and self.retires:
            actions.lock_all_rooms()
            self.warn_of(actions.bookings_to_come(self.instance, now=timezone.now()))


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
        "shown",
    ]
    search_fields = resembling("name", "aliases")
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}

    @admin.display(description=_("an hour"), ordering="rate_cents")
    def rate(self, room: Room) -> str:
        return formats.money(room.rate_cents)

    def get_fields(self, request: HttpRequest, obj: Room | None = None) -> Any:
        fields = super().get_fields(request, obj)
        return [name for name in fields if name != "shown" or self.has_change_permission(request, obj)]

    def save_model(self, request: HttpRequest, obj: Room, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.retires:
            self.report(request, actions.retire_room(room=obj, by=signed_in(request), now=timezone.now()))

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
