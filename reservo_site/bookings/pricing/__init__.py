"""Every price and fee, at the space's current figures. Money is whole cents, rounded down."""

from reservo_site.bookings.pricing.extras import check_notice, checked_order, extras_on_offer, find_extras
from reservo_site.bookings.pricing.fees import LateCost, cancellation_fee_cents, late_fee_cents, minutes_lost
from reservo_site.bookings.pricing.payers import Payer, company_managed_by, company_of, lock_payers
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
