"""Reservo: meeting rooms, booked by chat."""

__version__ = "2.0.0"
