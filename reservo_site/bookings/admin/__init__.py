from reservo_site.bookings.admin import blocks, bookings, ledger, members, price_list, rooms, space, statements, waits

__all__ = ["blocks", "bookings", "ledger", "members", "price_list", "rooms", "space", "statements", "waits"]
