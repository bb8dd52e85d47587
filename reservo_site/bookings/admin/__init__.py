from reservo_site.bookings.admin import blocks, bookings, ledger, members, price_list, space, statements

__all__ = ["blocks", "bookings", "ledger", "members", "price_list", "space", "statements"]
