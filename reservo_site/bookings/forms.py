"""A room, day and times, a title and guests, as members and staff enter them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any, cast

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reservo_site.bookings.availability.rules import stay_at
from reservo_site.bookings.guests import guest_list
from reservo_site.bookings.models import Extra, Room, Space
from reservo_site.bookings.pricing.extras import MOST_OF_ONE
from reservo_site.bookings.refusals import BadAddress
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.common.text import one_line

FIRST_DAY, LAST_DAY = date(1971, 1, 1), date(2999, 1, 1)
NAMED_ADDRESS = re.compile(r'(?:^|(?<=[,;\n]))(?: ?"[^"]{0,80}" ?|[^,;<>@"\n]{0,80})<([^<>]{1,254})>')


def day_field(label: StrOrPromise, *, required: bool = True) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=required,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        validators=[MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)],
    )


def clock_field(label: StrOrPromise, *, required: bool = True) -> forms.TimeField:
    return forms.TimeField(
        label=label, required=required, widget=forms.TimeInput({"type": "time", "step": 900}, format="%H:%M")
    )


def day_from(text: str | None, *, now: datetime) -> date:
    """The day, or the month's first, that an address names. Today if it names none."""
    for written in (text, f"{text}-01"):
        with suppress(ValueError, TypeError):
            return min(max(date.fromisoformat(written or ""), FIRST_DAY), LAST_DAY)
    return formats.local(now).date()


def month_from(text: str) -> date | None:
    """The first day of a month that is written as YYYY-MM."""
    with suppress(ValueError):
        if FIRST_DAY <= (first := date.fromisoformat(f"{text}-01")) <= LAST_DAY:
            return first
    return None


def form_values(stay: Stay) -> dict[str, object]:
    times = {"start": formats.clock(stay.starts_at), "end": formats.clock(stay.ends_at)}
    return {"room": stay.room.pk, "date": stay.day.isoformat(), **times}


def entered_stay(values: dict[str, Any], *, current: Stay | None = None) -> Stay:
    """May raise a refusal. Unchanged times keep `current`'s, which may span more than the form can show."""
    stay = stay_at(room=values["room"], day=values["date"], start=values["start"], end=values["end"])
    if current and form_values(stay) == form_values(Stay(stay.room, current.starts_at, current.ends_at)):
        return Stay(stay.room, current.starts_at, current.ends_at)
    return stay


class LineField(forms.CharField):
    widget = forms.TextInput({"class": "vTextField"})

    def to_python(self, value: str | None) -> str:
        return one_line(value or "")


class StayForm(forms.Form):
    room = forms.ModelChoiceField(Room.objects.filter(is_active=True), label=_("Room"), empty_label=None)
    date = day_field(_("Day"))
    start = clock_field(_("From"))
    end = clock_field(_("Until"))


class GuestsField(forms.Field):
    """Addresses with commas, semicolons or spaces between. "Ana <ana@example.org>" is read for its address."""

    widget = forms.Textarea({"rows": 3, "autocapitalize": "none", "spellcheck": "false"})

    def __init__(self) -> None:
        super().__init__(
            label=_("Guests (optional)"),
            help_text=_("Mail addresses, with commas between. Each gets a calendar invitation, without the price."),
            required=False,
        )

    def prepare_value(self, value: str | list[str] | None) -> str | None:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: str | None) -> list[str]:
        addresses = re.findall(r"[^\s,;]+", NAMED_ADDRESS.sub(r" \1 ", value or ""))
        try:
            return guest_list(addresses)
        except BadAddress as refusal:
            raise forms.ValidationError(refusal.message) from None


def extras_values(extras: Mapping[str, int]) -> dict[str, int]:
    return {f"extra-{slug}": quantity for slug, quantity in extras.items()}


class ExtrasForm(forms.Form):
    """A field for each extra that is on offer or `ordered`. They are cleaned into one value, `extras`."""

    def __init__(self, *args: Any, ordered: Mapping[str, int] = {}, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**self.initial, **extras_values(ordered)}
        self._extras = [extra for extra in Extra.objects.all() if extra.is_active or extra.slug in ordered]
        for extra in self._extras:
            terms = f"{formats.money(extra.price_cents)} {extra.get_per_display()}."
            if extra.notice_minutes:
                terms += " " + _("Notice: %(length)s.") % {"length": formats.length(extra.notice_minutes)}
            options: dict[str, Any] = {"label": capfirst(str(extra)), "help_text": terms, "required": False}
            self.fields[f"extra-{extra.slug}"] = (
                forms.IntegerField(min_value=0, max_value=MOST_OF_ONE, **options)
                if extra.per == Extra.Per.PERSON
                else forms.BooleanField(**options)
            )

    def clean(self) -> None:
        given = {extra.slug: self.cleaned_data.pop(f"extra-{extra.slug}", 0) for extra in self._extras}
        self.cleaned_data["extras"] = {slug: int(quantity) for slug, quantity in given.items() if quantity}


class TitleAndGuestsForm(ExtrasForm):
    title = LineField(label=_("Title (optional)"), max_length=200, required=False)
    guests = GuestsField()

    @property
    def particulars(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("title", "guests", "extras")}


class NewBookingForm(TitleAndGuestsForm, StayForm):
    pass


class SearchForm(forms.Form):
    minutes = forms.TypedChoiceField(label=_("For how long"), coerce=int, initial=60)
    room = forms.ModelChoiceField(
        Room.objects.filter(is_active=True), label=_("Room"), empty_label=_("Any room"), required=False
    )
    first = day_field(_("First day"), required=False)
    last = day_field(_("Last day"), required=False)
    not_before = clock_field(_("Not before"), required=False)
    not_after = clock_field(_("Not after"), required=False)
    people = forms.IntegerField(label=_("People"), min_value=1, max_value=10_000, required=False)
    cheapest = forms.BooleanField(
        label=_("Show first"),
        required=False,
        widget=forms.Select(choices=[("", _("The earliest")), ("true", _("The cheapest"))]),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        shortest = Space.load().shortest_minutes
        lengths = sorted({max(minutes, shortest) for minutes in (15, 30, 45, 90, *range(60, 601, 60))})
        cast(forms.ChoiceField, self.fields["minutes"]).choices = [(n, formats.length(n)) for n in lengths]
