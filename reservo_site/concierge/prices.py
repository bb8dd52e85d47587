"""A price as facts hold it and tell it."""

from django.utils.translation import gettext as _

from agents.messages import Json
from reservo_site.bookings.prices import Price
from reservo_site.common import formats


def figures_of(price: Price) -> Json:
    return {name: getattr(price, name) for name in ("price_cents", "included_minutes", "extras", "breakdown")}


def what_it_covers(price: Price) -> list[str]:
    """A sentence for its extras and one for its included time, if it has them."""
    order = formats.all_of(f"{line.local_name} × {line.quantity}" for line in price.extra_lines)
    extras = _("That includes %(extras)s.") % {"extras": order}
    time = _("It uses %(length)s of your included time.") % {"length": formats.length(price.included_minutes)}
    return [text for text, has_it in ((extras, order), (time, price.included_minutes)) if has_it]
