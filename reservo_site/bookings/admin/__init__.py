from reservo_site.bookings.admin import blocks, bookings, ledger, members, space

__all__ = ["blocks", "bookings", "ledger", "members", "space"]
