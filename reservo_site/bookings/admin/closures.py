"""A change that cancels bookings is saved only after staff have seen which."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import ngettext

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings.locks import lock_all_rooms
from reservo_site.bookings.models import Booking
from reservo_site.bookings.staff.room_closures import Closure, displace


class Displacing:
    """For a form or a formset. It is valid only if it hits no booking but those that the page last showed."""

    data: Any
    closure: Closure | None = None
    unconfirmed: Sequence[Booking] = ()

    def closes(self, now: datetime) -> Closure | None:
        raise NotImplementedError

    def is_valid(self) -> bool:
        if not super().is_valid():  # type: ignore[misc]
            return False
        lock_all_rooms()
        self.closure = self.closes(timezone.now())
        hit = self.closure.bookings() if self.closure else []
        if not {str(booking.pk) for booking in hit} <= set(self.data.get("shown", "").split()):
            self.unconfirmed = hit
        return not self.unconfirmed


class DisplacingAdmin(admin.ModelAdmin[Any]):
    change_form_template = "admin/bookings/displacing.html"

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        parts = [context["adminform"].form, *(inline.formset for inline in context["inline_admin_formsets"])]
        context["unconfirmed"] = [one for part in parts if isinstance(part, Displacing) for one in part.unconfirmed]
        return super().render_change_form(request, context, *args, **kwargs)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        for closure in (part.closure for part in (form, *formsets) if isinstance(part, Displacing) and part.closure):
            if count := len(displace(closure, by=signed_in(request), now=timezone.now())):
                text = ngettext("%(count)d booking was cancelled.", "%(count)d bookings were cancelled.", count)
                messages.warning(request, text % {"count": count})
