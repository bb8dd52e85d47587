"""Rooms, prices and the rules of booking. Chat, API, pages, admin and imports all come through here."""
