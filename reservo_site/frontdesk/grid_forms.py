"""The forms beside the grid. Each works out its price, and saves only at the price that staff were shown."""

from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.admin.booking_form import BookingForm
from reservo_site.bookings.forms import entered_stay
from reservo_site.bookings.models import Booking, Price, Room
from reservo_site.bookings.pricing import Payer, lock_payers, price_for
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats


class PricedForm(BookingForm):
    """Validate and save it in one transaction."""

    agreed_cents = forms.IntegerField(required=False)  # The value of the button that saves.
    price: Price | None = None  # Known once the rules allow the stay.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        if isinstance(room := self.fields["room"], forms.ModelChoiceField):
            room.queryset, room.empty_label = Room.objects.filter(is_active=True), None

    @property
    def is_agreed(self) -> bool:
        return self.is_valid() and self.price is not None and self.cleaned_data["agreed_cents"] is not None

    @property
    def entered(self) -> QueryDict:
        """For the page's links, since after a post its address no longer has these."""
        names = ("member", "room", "date", "start", "end", "title")
        return QueryDict(
            urlencode({field.name: field.value() for field in self if field.name in names and field.value()})
        )

    @property
    def picked(self) -> Stay | None:
        """What the fields say, even with no member yet or against the rules."""
        with suppress(forms.ValidationError, Refusal):
            names = ("room", "date", "start", "end")
            return entered_stay({name: self.fields[name].clean(self[name].value()) for name in names})
        return None

    def work_out_price(self, member: User, moving: Booking | None = None) -> None:
        lock_payers(Payer.of_booking(moving) if moving else Payer.of(member), members=[member.pk])
        self.price = price_for(
            member=member,
            room=self.stay.room,
            minutes=self.stay.minutes,
            starts_at=self.stay.starts_at,
            extras=moving.extras if moving else {},
            moving=moving,
        )
        if self.cleaned_data["agreed_cents"] not in (None, self.price.price_cents):
            message = _("The price is now %(price)s, so nothing is saved yet.")
            raise forms.ValidationError(message % {"price": formats.money(self.price.price_cents)})

    def carry_out(self, *, by: User, now: datetime) -> Booking:
        raise NotImplementedError


class BookForm(PricedForm):
    def clean(self) -> None:
        super().clean()
        if not self.errors:
            self.work_out_price(self.cleaned_data["member"])

    def carry_out(self, *, by: User, now: datetime) -> Booking:
        given = {name: self.cleaned_data[name] for name in ("member", "title", "guests")}
        return actions.book_room(stay=self.stay, by=by, now=now, by_staff=True, **given)


class MoveForm(PricedForm):
    guests = None  # type: ignore[assignment]  # How a Django form drops a field.

    class Meta(BookingForm.Meta):
        fields = ["room"]

    def clean(self) -> None:
        self.cleaned_data["guests"] = self.instance.guests
        super().clean()
        if not self.errors and self.stay != self.instance.stay:
            self.work_out_price(self.instance.member, self.instance)

    def carry_out(self, *, by: User, now: datetime) -> Booking:
        return actions.move_booking(booking=self.instance, stay=self.stay, by=by, now=now, by_staff=True)
