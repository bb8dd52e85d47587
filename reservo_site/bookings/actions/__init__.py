"""What a member can do, one module for each: proposing it, carrying it out, and its `Action`.

The functions here change a booking at once. Each is one transaction with its slots, ledger lines, history and mail.
`by` is who acts (None for a command), and the caller checks their rights. A caller that passes a price has worked it
out while holding the payer's lock.
"""

from reservo_site.bookings.actions.book import book_room, book_stays
from reservo_site.bookings.actions.cancel import cancel_booking, waive_fee
from reservo_site.bookings.actions.edit import edit_booking
from reservo_site.bookings.actions.move import move_booking
from reservo_site.bookings.actions.release import release_booking
from reservo_site.bookings.attendance.no_shows import mark_no_show, undo_no_show
