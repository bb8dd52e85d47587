"""The form with which staff book and move. It checks by the rules that every other route uses."""

from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.accounts.models import User
from reservo_site.bookings.availability import rules
from reservo_site.bookings.forms import GuestsField, LineField, clock_field, day_field, entered_stay, form_values
from reservo_site.bookings.guests import check_guests
from reservo_site.bookings.locks import lock_booking, lock_room
from reservo_site.bookings.models import Block, Booking, Slot
from reservo_site.bookings.pricing import lock_payers
from reservo_site.bookings.refusals import Refusal, RoomTaken
from reservo_site.bookings.stays import Stay
from reservo_site.bookings.waitlist import holds
from reservo_site.common import formats


class BookingForm(forms.ModelForm[Booking]):
    date = day_field(_("Day"))
    start = clock_field(_("From"))
    end = clock_field(_("Until"))
    guests = GuestsField()
    # The version that staff were shown, so that saving cannot undo a member's later move.
    shown = forms.IntegerField(required=False, widget=forms.HiddenInput)
    stay: Stay

    class Meta:
        model = Booking
        fields = ["member", "room", "title", "guests"]
        field_classes = {"title": LineField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial.update(form_values(self.instance.stay), shown=self.instance.sequence)
        elif isinstance(member := self.fields["member"], forms.ModelChoiceField):
            member.queryset = User.objects.filter(is_active=True)

    def clean(self) -> None:
        """The admin saves in this same transaction, so with the locks taken here the answer still holds then."""
        if self.errors:
            return
        values, now = self.cleaned_data, timezone.now()
        values["room"] = lock_room(values["room"])
        booking = lock_booking(self.instance) if self.instance.pk else None
        if booking and values["shown"] not in (None, booking.sequence):
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["shown"] = booking.sequence
            message = _("Since you opened this page, the booking has changed to %(stay)s. Save again to overrule that.")
            raise forms.ValidationError(message % {"stay": booking.stay})
        try:
            self.stay = entered_stay(values, current=booking.stay if booking else None)
            member, already = (booking.member, booking.guests) if booking else (values["member"], [])
            lock_payers(members=[member.pk])  # Bookings in two rooms share the plan's limits.
            check_guests(member=member, room=self.stay.room, guests=values["guests"], now=now, already=already)
            if booking and set(values["guests"]) != set(already):
                rules.check_changeable(booking, now=now)
            if booking is None:
                rules.check_booking(self.stay, now=now, guests=values["guests"], member=member)
            elif self.stay != booking.stay:
                booking.guests = values["guests"]  # It is they who need seats in the new room.
                rules.check_move(booking, self.stay, now=now, by_staff=True)
        except RoomTaken as taken:
            raise forms.ValidationError(self._describe_clash(taken)) from None
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None

    def _describe_clash(self, taken: RoomTaken) -> list[str]:
        stay, offered, instead = self.stay, _("Offered"), _("These are free instead:")
        slots = Slot.objects.filter(room=stay.room, starts_at__gte=stay.starts_at, starts_at__lt=stay.held_until)
        others = Booking.objects.filter(pk__in=slots.values("booking")).exclude(pk=self.instance.pk)
        blocks = Block.objects.filter(room=stay.room, starts_at__lt=stay.ends_at, ends_at__gt=stay.starts_at)
        clashes = [f"{other.member}, {other}" for other in others] + [f"{block} ({block.reason})" for block in blocks]
        clashes += [f"{offer.member}, {offer.stay} ({offered})" for offer in holds.in_the_way_of(stay)]
        lines = [taken.message, *(_("It clashes with: %(other)s.") % {"other": clash} for clash in clashes)]
        if stay.room.cleaning_minutes:
            length = formats.length(stay.room.cleaning_minutes)
            lines.append(_("This room needs %(length)s for cleaning after each booking.") % {"length": length})
        if taken.alternatives:
            lines.append(f"{instead} {'; '.join(map(str, taken.alternatives))}.")
        return lines
