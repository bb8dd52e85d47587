"""Closing a room for a while or the space for a day, after seeing whose bookings that hits."""

from dataclasses import replace
from datetime import datetime

from django import forms
from django.contrib import admin

from reservo_site.bookings.admin.closures import Displacing, DisplacingAdmin
from reservo_site.bookings.models import Block, Holiday
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.staff.room_closures import Closure


class BlockForm(Displacing, forms.ModelForm[Block]):
    def closes(self, now: datetime) -> Closure:
        return Closure.of_block(self.instance, now=now)


@admin.register(Block)
class BlockAdmin(DisplacingAdmin):
    form = BlockForm
    list_display = ["room", "starts_at", "ends_at", "reason"]
    list_filter = ["room"]
    ordering = ["-starts_at"]


class HolidayForm(Displacing, forms.ModelForm[Holiday]):
    def closes(self, now: datetime) -> Closure:
        before = Schedule.load()
        after = replace(before, holidays={**before.holidays, self.instance.date: self.instance.name})
        return Closure.of_hours(before, after, now=now)


@admin.register(Holiday)
class HolidayAdmin(DisplacingAdmin):
    form = HolidayForm
    list_display = ["name", "date"]
