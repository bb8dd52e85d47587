"""The tablet at a room's door, and the page that its QR code leads to."""

from datetime import datetime, timedelta
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.models import User
from reservo_site.bookings.attendance.checking_in import booking_to_check_in
from reservo_site.bookings.attendance.doors import code_of, sign_of
from reservo_site.bookings.availability.free import free_gaps
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.forms import form_values
from reservo_site.bookings.models import Door, Room, Space
from reservo_site.bookings.refusals import NoBooking, Refusal
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats

SUGGESTED = timedelta(hours=1)


@require_GET
@never_cache
def door(request: HttpRequest, key: str) -> HttpResponse:
    room, now = get_object_or_404(Door, key=key).room, timezone.now()
    context = {"room": room, "sign": sign_of(room, now=now), "code": code_of(room), "now": now, "space": Space.load()}
    return render(request, "portal/door.html", context)


@login_required
@require_GET
@never_cache
def at_the_door(request: HttpRequest, room_id: int) -> HttpResponse:
    """Only shows the button, since scanners and previews open links too."""
    room, space, now = get_object_or_404(Room, pk=room_id), Space.load(), timezone.now()
    context: dict[str, object] = {"room": room, "sign": sign_of(room, now=now), "space": space}
    try:
        context["booking"] = booking_to_check_in(member=signed_in(request), room=room, now=now)
    except NoBooking:
        pass
    except Refusal as refusal:
        context["refusal"] = refusal.message
    if stay := _next_free(room, signed_in(request), space, now):
        context |= {"stay": stay, "query": urlencode(form_values(stay))}
    return render(request, "portal/at_the_door.html", context)


def _next_free(room: Room, member: User, space: Space, now: datetime) -> Stay | None:
    shortest, limits = timedelta(minutes=space.shortest_minutes), Limits(member, now=now)
    for start, end in free_gaps(room=room, day=formats.local(now).date(), now=now, schedule=Schedule.load()):
        if room.is_active and end - start >= shortest and limits.allows(Stay(room, start, start + shortest)):
            return Stay(room, start, min(end, start + max(SUGGESTED, shortest)))
    return None
