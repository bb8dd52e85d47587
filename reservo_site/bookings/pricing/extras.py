"""Which extras can be ordered, how many, and how late. An order is quantities by slug."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from django.utils.translation import gettext as _

from reservo_site.bookings.models import Extra
from reservo_site.bookings.refusals import BadQuantity, ShortNotice, UnknownExtra
from reservo_site.common import formats
from reservo_site.common.reading import read_once

MOST_OF_ONE = 1000


@read_once
def extras_on_offer() -> list[Extra]:
    return list(Extra.objects.filter(is_active=True))


def find_extras(order: Mapping[str, int], *, already: Mapping[str, int] = {}) -> dict[Extra, int]:
    """In the space's order, less those of quantity 0. What is `already` ordered may stay, even if it is withdrawn."""
    if not (order := {slug: quantity for slug, quantity in order.items() if quantity}):
        return {}
    known = {extra.slug: extra for extra in Extra.objects.all() if extra.is_active or extra.slug in already}
    for slug, quantity in order.items():
        if slug not in known:
            if not (offered := [extra.slug for extra in known.values() if extra.is_active]):
                raise UnknownExtra(_("This space offers no extras."))
            raise UnknownExtra(
                _("There is no such extra. You can choose %(extras)s.") % {"extras": formats.one_of(offered)}
            )
        if quantity != already.get(slug):
            _check_quantity(known[slug], quantity)
    return {extra: order[slug] for slug, extra in known.items() if slug in order}


def checked_order(
    order: Mapping[str, int], *, starts_at: datetime, now: datetime, already: Mapping[str, int] = {}
) -> dict[str, int]:
    """The order as it is stored. Whatever differs from what is `already` ordered needs its notice."""
    order = {extra.slug: quantity for extra, quantity in find_extras(order, already=already).items()}
    changed = [slug for slug in {*order, *already} if order.get(slug) != already.get(slug)]
    check_notice(changed, starts_at=starts_at, now=now)
    return order


def check_notice(slugs: Iterable[str], *, starts_at: datetime, now: datetime) -> None:
    asked = Extra.objects.filter(slug__in=wanted) if (wanted := list(slugs)) else []
    if late := [extra for extra in asked if starts_at - now < timedelta(minutes=extra.notice_minutes)]:
        raise ShortNotice(" ".join(map(_too_late_for, late)), slugs=[extra.slug for extra in late])


def _too_late_for(extra: Extra) -> str:
    if not extra.notice_minutes:
        return _("Orders and changes of %(extra)s close when the booking starts.") % {"extra": extra}
    values = {"extra": extra, "notice": formats.length(extra.notice_minutes)}
    return _("Orders and changes of %(extra)s close %(notice)s before the start.") % values


def _check_quantity(extra: Extra, quantity: int) -> None:
    if extra.per == Extra.Per.BOOKING and quantity != 1:
        raise BadQuantity(_("A booking can have %(extra)s only once.") % {"extra": extra})
    if not 0 < quantity <= MOST_OF_ONE:
        raise BadQuantity(_("Order %(extra)s for 1 to %(most)d people.") % {"extra": extra, "most": MOST_OF_ONE})
