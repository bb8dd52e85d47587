"""Blocking a room, after seeing whose bookings it hits."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import actions
from reservo_site.bookings.models import Block, Booking

WARNING = _("These bookings will be cancelled free of charge, and their members told. Save again to go ahead.")


class BlockForm(forms.ModelForm[Block]):
    # The bookings that staff were last shown. Saving goes ahead only if it hits no others.
    shown = forms.CharField(required=False, widget=forms.HiddenInput)
    unconfirmed: Sequence[Booking] = ()

    class Meta:
        model = Block
        fields = ["room", "starts_at", "ends_at", "reason"]

    def clean(self) -> None:
        if self.errors:
            return
        values = self.cleaned_data
        block = Block(room=actions.lock_room(values["room"]), starts_at=values["starts_at"], ends_at=values["ends_at"])
        hit = actions.bookings_hit_by(block, now=timezone.now())
        if not {str(booking.pk) for booking in hit} <= set(values["shown"].split()):
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["shown"] = " ".join(str(booking.pk) for booking in hit)
            self.unconfirmed = hit
            raise forms.ValidationError(WARNING)


@admin.register(Block)
class BlockAdmin(admin.ModelAdmin[Block]):
    form = BlockForm
    list_display = ["room", "starts_at", "ends_at", "reason"]
    list_filter = ["room"]
    ordering = ["-starts_at"]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if context["adminform"].form.unconfirmed:
            context["errors"] = []  # Nothing is wrong. The page lists the bookings as a warning.
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Block, form: Any, change: bool) -> None:
        if count := len(actions.block_room(block=obj, by=signed_in(request), now=timezone.now())):
            text = ngettext("%(count)d booking was cancelled.", "%(count)d bookings were cancelled.", count)
            messages.warning(request, text % {"count": count})
