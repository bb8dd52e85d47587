from reservo_site.bookings.attendance.no_shows import mark_no_shows
from reservo_site.bookings.mail.notices import queue_reminders
from reservo_site.bookings.staff.approvals import chase_approvals
from reservo_site.bookings.staff.leavers import see_leavers_out
from reservo_site.bookings.waitlist.next_in_line import move_along
from reservo_site.common.registries import Job

JOBS = [
    Job("leavers", see_leavers_out, every_seconds=60),
    Job("approvals", chase_approvals, every_seconds=30),
    Job("reminders", queue_reminders, every_seconds=30, is_watched=True),
    Job("no-shows", mark_no_shows, every_seconds=15),
    Job("waitlist", move_along, every_seconds=5),
]
