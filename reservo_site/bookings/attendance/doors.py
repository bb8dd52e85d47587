"""What a room's door says of it. It names nobody, and no title."""

from dataclasses import dataclass
from datetime import datetime

import segno
from django.conf import settings
from django.urls import reverse

from reservo_site.bookings.models import Block, Room, Slot
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import DAY, QUARTER, Span, instant, merged, round_down
from reservo_site.common import formats


@dataclass(frozen=True)
class Sign:
    state: str  # free, busy or closed
    until: datetime | None  # None if that is not today.
    coming: list[Span]  # The later stretches of today when it is in use.


def sign_of(room: Room, *, now: datetime) -> Sign:
    today = formats.local(now).date()
    midnight = instant(today + DAY)
    held = Slot.objects.filter(room=room, starts_at__gte=round_down(now), starts_at__lt=midnight + QUARTER)
    blocks = Block.objects.filter(room=room, starts_at__lt=midnight, ends_at__gt=now)
    quarters = [(start, start + QUARTER) for start in held.values_list("starts_at", flat=True)]
    busy = merged([*quarters, *blocks.values_list("starts_at", "ends_at")])
    coming = [(start, min(end, midnight)) for start, end in busy if now < start < midnight]
    if busy and busy[0][0] <= now:
        return Sign("busy", busy[0][1] if busy[0][1] <= midnight else None, coming)
    hours = [span for span in Schedule.load().open_spans(today, today) if now < span[1] and room.is_active]
    if not hours or now < hours[0][0]:
        return Sign("closed", hours[0][0] if hours else None, coming)
    return Sign("free", min([hours[0][1], *(start for start, _end in coming)]), coming)


def code_of(room: Room) -> str:
    """The QR code as an image's address. It leads to a page behind the sign-in, so it need not be secret."""
    address = settings.RESERVO_URL + reverse("portal:at_the_door", args=[room.pk])
    return segno.make_qr(address, error="m").svg_data_uri(light="white", omitsize=True)
