"""A price as facts hold it and tell it."""

from django.utils.translation import gettext as _

from agents.messages import Json
from reservo_site.bookings.models import Price
from reservo_site.common import formats


def figures_of(price: Price) -> Json:
    return {name: getattr(price, name) for name in ("price_cents", "included_minutes", "extras", "breakdown")}


def what_it_covers(price: Price) -> list[str]:
    """A sentence each for its extras, its included time and its dearer hours, if it has them."""
    order = formats.all_of(f"{line.local_name} × {line.quantity}" for line in price.extra_lines)
    extras = _("That includes %(extras)s.") % {"extras": order}
    time = _("It uses %(length)s of your included time.") % {"length": formats.length(price.included_minutes)}
    dearer = dict.fromkeys(line.name for line in price.lines if line.kind == "time" and line.percent > 100)
    rate = _("Our “%(name)s” rate applies.") % {"name": formats.all_of(dearer)}
    return [text for text, has_it in ((extras, order), (time, price.included_minutes), (rate, dearer)) if has_it]


def new_price(cents: int, before_cents: int) -> str:
    values = {"price": formats.money(cents), "difference": formats.money(abs(cents - before_cents))}
    if cents == before_cents:
        return _("The price stays at %(price)s.") % values
    if not before_cents:
        return _("It would go from costing nothing to %(price)s.") % values
    more = _("It would cost %(price)s, which is %(difference)s more than now.")
    return (
        more if cents > before_cents else _("It would cost %(price)s, which is %(difference)s less than now.")
    ) % values
