from reservo_site.bookings.models.booking import Block, Booking, BookingEvent, Invitation, Slot
from reservo_site.bookings.models.charge import Charge
from reservo_site.bookings.models.policy import Policy
from reservo_site.bookings.models.proposal import Proposal
from reservo_site.bookings.models.room import Equipment, Membership, Plan, Room
from reservo_site.bookings.models.space import Holiday, OpeningHours, Space

__all__ = [
    "Block",
    "Booking",
    "BookingEvent",
    "Charge",
    "Equipment",
    "Holiday",
    "Invitation",
    "Membership",
    "OpeningHours",
    "Plan",
    "Policy",
    "Proposal",
    "Room",
    "Slot",
    "Space",
]
