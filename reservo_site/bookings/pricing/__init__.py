"""Every price and fee, at the space's current figures. Money is whole cents, rounded down."""

from reservo_site.bookings.pricing.fees import LateCost, cancellation_fee_cents, late_fee_cents, minutes_lost
from reservo_site.bookings.pricing.quotes import (
    Pricer,
    Quote,
    find_plan,
    load_week,
    plan_of,
    price_for,
    quote_room,
    with_extras,
)

__all__ = [
    "LateCost",
    "Pricer",
    "Quote",
    "cancellation_fee_cents",
    "find_plan",
    "late_fee_cents",
    "load_week",
    "minutes_lost",
    "plan_of",
    "price_for",
    "quote_room",
    "with_extras",
]
