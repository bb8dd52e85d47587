"""Reservo: meeting rooms, booked by chat."""
