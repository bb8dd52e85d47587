"""A room, day and times, as members and staff enter them."""

from contextlib import suppress
from datetime import date, datetime
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reservo_site.bookings.models import Room
from reservo_site.bookings.rules import stay_at
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.common.text import one_line

FIRST_DAY, LAST_DAY = date(1971, 1, 1), date(2999, 1, 1)


def day_field(label: StrOrPromise) -> forms.DateField:
    return forms.DateField(
        label=label,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        validators=[MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)],
    )


def clock_field(label: StrOrPromise) -> forms.TimeField:
    return forms.TimeField(label=label, widget=forms.TimeInput({"type": "time", "step": 900}, format="%H:%M"))


def day_from(text: str | None, *, now: datetime) -> date:
    """The day, or the month's first, that an address names. Today if it names none."""
    for written in (text, f"{text}-01"):
        with suppress(ValueError, TypeError):
            return min(max(date.fromisoformat(written or ""), FIRST_DAY), LAST_DAY)
    return formats.local(now).date()


def form_values(stay: Stay) -> dict[str, object]:
    times = {"start": formats.clock(stay.starts_at), "end": formats.clock(stay.ends_at)}
    return {"room": stay.room.pk, "date": stay.day.isoformat(), **times}


def entered_stay(values: dict[str, Any], *, current: Stay | None = None) -> Stay:
    """May raise a refusal. Unchanged times keep `current`'s, which may span more than the form can show."""
    stay = stay_at(room=values["room"], day=values["date"], start=values["start"], end=values["end"])
    if current and form_values(stay) == form_values(Stay(stay.room, current.starts_at, current.ends_at)):
        return Stay(stay.room, current.starts_at, current.ends_at)
    return stay


class StayForm(forms.Form):
    room = forms.ModelChoiceField(Room.objects.filter(is_active=True), label=_("Room"), empty_label=None)
    date = day_field(_("Day"))
    start = clock_field(_("From"))
    end = clock_field(_("Until"))


class NewBookingForm(StayForm):
    title = forms.CharField(label=_("Title (optional)"), max_length=200, required=False)

    def clean_title(self) -> str:
        return one_line(self.cleaned_data["title"])
