"""Rooms, and retiring one."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.admin.closures import Displacing, DisplacingAdmin
from reservo_site.bookings.admin.pictures import PictureAdmin, PictureField
from reservo_site.bookings.models import Plan, Room
from reservo_site.bookings.space.pictures import PHOTO
from reservo_site.bookings.staff.room_closures import Closure
from reservo_site.common.lookups import resembling
from reservo_site.common.money_field import MoneyAdmin, money_column


class RoomForm(Displacing, forms.ModelForm[Room]):
    picture = PictureField(_("Photo"), PHOTO)

    def closes(self, now: datetime) -> Closure | None:
        retires = self.instance.pk and "is_active" in self.changed_data and not self.instance.is_active
        return Closure.of_room(self.instance, now=now) if retires else None


@admin.register(Room)
class RoomAdmin(PictureAdmin, DisplacingAdmin, MoneyAdmin):
    form = RoomForm
    picture_key = "photo"
    rate = money_column("rate_cents", _("an hour"))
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

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A plan that names no room is for all of them, so losing its last would open every other."""
        *deleted, protected = super().get_deleted_objects(objs, request)
        plans = Plan.objects.filter(Q(rooms__in=objs) | Q(included_rooms__in=objs)).distinct()
        why = _("The plan %(plan)s names this room. Take it off the plan, or untick “can be booked” instead.")
        return *deleted, [*protected, *(why % {"plan": plan} for plan in plans)]
