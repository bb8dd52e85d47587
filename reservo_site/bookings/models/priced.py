from django.db import models
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models.price import Line, Price


class Priced(models.Model):
    """What a booking and a proposal keep of their price."""

    price_cents: "models.PositiveBigIntegerField[int, int]"
    included_minutes = models.PositiveIntegerField(_("included time, in minutes"), default=0)
    lost_minutes = models.PositiveIntegerField(default=0)  # Of those, what a late cancellation or no-show costs.
    extras = models.JSONField(default=dict, blank=True)  # Quantities by slug; in a series, for each date.
    breakdown = models.JSONField(default=list, blank=True)

    class Meta:
        abstract = True

    @property
    def price(self) -> Price:
        return Price.stored(self.breakdown)

    @property
    def lines(self) -> list[Line]:
        return self.price.lines

    def set_price(self, price: Price) -> None:
        self.price_cents, self.included_minutes = price.price_cents, price.included_minutes
        self.breakdown = price.breakdown
