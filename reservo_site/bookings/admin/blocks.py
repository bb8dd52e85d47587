"""Blocking a room, after seeing whose bookings it hits."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import actions
from reservo_site.bookings.admin.displacing import DisplacingAdmin, DisplacingForm
from reservo_site.bookings.models import Block


class BlockForm(DisplacingForm):
    class Meta:
        model = Block
        fields = ["room", "starts_at", "ends_at", "reason"]

    def clean(self) -> None:
        if not self.errors:
            actions.lock_all_rooms()
            block = Block(**{name: self.cleaned_data[name] for name in ("room", "starts_at", "ends_at")})
            self.warn_of(actions.bookings_hit_by(block, now=timezone.now()))


@admin.register(Block)
class BlockAdmin(DisplacingAdmin):
    form = BlockForm
    list_display = ["room", "starts_at", "ends_at", "reason"]
    list_filter = ["room"]
    ordering = ["-starts_at"]

    def save_model(self, request: HttpRequest, obj: Block, form: Any, change: bool) -> None:
        self.report(request, actions.block_room(block=obj, by=signed_in(request), now=timezone.now()))
