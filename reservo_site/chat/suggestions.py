"""Example requests for the empty chat, made with the space's own rooms."""

from django.utils.translation import gettext as _

from reservo_site.bookings.rooms import bookable_rooms


def example_requests() -> list[str]:
    rooms = bookable_rooms()
    if not rooms:
        return [_("What can you do?")]
    names = {"room": rooms[0], "other": rooms[-1], "middle": rooms[len(rooms) // 2]}
    examples = [
        _("Quote %(room)s for 3 hours and tell me the cancellation policy") % names,
        _("Which rooms are free tomorrow?"),
        _("Book %(middle)s tomorrow from 10 to 12. What if I don't show up?") % names,
    ]
    if len(rooms) > 1:
        examples.append(_("Compare %(room)s and %(other)s, and book the cheaper on Friday from 4 to 5 pm") % names)
    return examples
