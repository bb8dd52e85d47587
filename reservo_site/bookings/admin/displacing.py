"""A change that cancels bookings is saved only after staff have seen which."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from reservo_site.bookings.models import Booking

WARNING = _("These bookings will be cancelled free of charge, and their members told. Save again to go ahead.")


class DisplacingForm(forms.ModelForm[Any]):
    # The bookings that staff were last shown. Saving goes ahead only if it hits no others.
    shown = forms.CharField(required=False, widget=forms.HiddenInput)
    unconfirmed: Sequence[Booking] = ()

    def warn_of(self, hit: Sequence[Booking]) -> None:
        if not {str(booking.pk) for booking in hit} <= set(self.cleaned_data["shown"].split()):
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["shown"] = " ".join(str(booking.pk) for booking in hit)
            self.unconfirmed = hit
            raise forms.ValidationError(WARNING)


class DisplacingAdmin(admin.ModelAdmin[Any]):
    change_form_template = "admin/bookings/displacing.html"

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if context["adminform"].form.unconfirmed:
            context["errors"] = []  # Nothing is wrong. The page lists the bookings as a warning.
        return super().render_change_form(request, context, *args, **kwargs)

    def report(self, request: HttpRequest, cancelled: Sequence[Booking]) -> None:
        if count := len(cancelled):
            text = ngettext("%(count)d booking was cancelled.", "%(count)d bookings were cancelled.", count)
            messages.warning(request, text % {"count": count})
