"""Rooms, plans, hours, terms and policies."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.http import HttpRequest, HttpResponseRedirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from reservo_site.bookings.models import Booking, Equipment, Holiday, OpeningHours, Plan, Policy, Room, Space
from reservo_site.bookings.queries import bookings_during
from reservo_site.bookings.stays import DAY, instant
from reservo_site.common import formats
from reservo_site.common.admin_tools import SingletonAdmin


class OpeningHoursInline(admin.TabularInline[OpeningHours, Space]):
    model = OpeningHours
    extra, max_num = 0, 7
    formfield_overrides = {models.TimeField: {"widget": forms.TimeInput({"type": "time", "step": 900}, format="%H:%M")}}


@admin.register(Space)
class SpaceAdmin(SingletonAdmin):
    inlines = [OpeningHoursInline]

    def ensure_row(self) -> None:
        Space.ensure()


@admin.register(Holiday)
class HolidayAdmin(admin.ModelAdmin[Holiday]):
    list_display = ["name", "date"]

    def save_model(self, request: HttpRequest, obj: Holiday, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        that_day = bookings_during(max(instant(obj.date), timezone.now()), instant(obj.date + DAY))
        if count := that_day.filter(status=Booking.Status.CONFIRMED).count():
            text = ngettext(
                "%(count)d booking on that day still stands. Block its room to cancel it and tell the member.",
                "%(count)d bookings on that day still stand. Block their rooms to cancel them and tell the members.",
                count,
            )
            messages.warning(request, text % {"count": count})


@admin.register(Room)
class RoomAdmin(admin.ModelAdmin[Room]):
    list_display = ["name", "seats", "rate", "cleaning_minutes", "is_active"]
    fields = ["name", "aliases", "seats", "rate_cents", "equipment", "cleaning_minutes", "is_active"]
    search_fields = ["name", "aliases"]
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}

    @admin.display(description=_("an hour"), ordering="rate_cents")
    def rate(self, room: Room) -> str:
        return formats.money(room.rate_cents)


@admin.register(Equipment)
class EquipmentAdmin(admin.ModelAdmin[Equipment]):
    list_display = fields = ["name_es", "name_en", "aliases"]


@admin.register(Plan)
class PlanAdmin(admin.ModelAdmin[Plan]):
    list_display = fields = ["name", "discount_percent", "aliases"]


@admin.register(Policy)
class PolicyAdmin(admin.ModelAdmin[Policy]):
    list_display = ["slug", "title_es", "title_en"]
    search_fields = ["slug", "title_es", "title_en", "text_es", "text_en", "examples"]
    fields = ["title_en", "text_en", "title_es", "text_es", "examples", "slug"]
    prepopulated_fields = {"slug": ["title_en"]}
    formfield_overrides = {models.TextField: {"widget": forms.Textarea({"rows": 4, "class": "vLargeTextField"})}}

    def response_post_save_add(self, request: HttpRequest, obj: Policy) -> Any:
        """Back to the page that the policy was started from, if there was one."""
        address = request.GET.get("next", "")
        if url_has_allowed_host_and_scheme(address, allowed_hosts=None):
            return HttpResponseRedirect(address)
        return super().response_post_save_add(request, obj)
