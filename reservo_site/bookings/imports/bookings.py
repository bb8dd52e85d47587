"""Imports bookings, through the same rules and functions as any other booking. It mails nobody."""

from collections import defaultdict
from datetime import datetime

from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, rules
from reservo_site.bookings.imports.report import Report, Verdict, report_on
from reservo_site.bookings.imports.tables import Column, Row, read_table
from reservo_site.bookings.imports.values import DAY_FIRST, BadValue, date_order_shown_by, read_clock, read_date
from reservo_site.bookings.models import Booking, BookingEvent
from reservo_site.bookings.refusals import UnknownRoom
from reservo_site.bookings.rooms import find_room
from reservo_site.bookings.stays import Stay, quarters
from reservo_site.common.text import fold

COLUMNS = {
    "member": Column(["member", "username", "user", "email"], ["miembro", "socio", "socia", "usuario", "correo"]),
    "room": Column(["room", "room name"], ["sala", "salón", "espacio"]),
    "date": Column(["date", "day"], ["fecha", "día"]),
    "start": Column(
        ["start", "start time", "from", "starts"],
        ["inicio", "hora de inicio", "hora inicio", "desde", "comienzo", "empieza", "entrada"],
    ),
    "end": Column(
        ["end", "end time", "to", "until", "ends"],
        ["fin", "hora de fin", "hora fin", "hasta", "final", "término", "termina", "salida"],
    ),
    "title": Column(["title", "subject"], ["título", "asunto", "motivo", "descripción"], required=False),
}


def import_bookings(content: bytes, *, dry_run: bool, by: User | None, now: datetime, date_order: str = "") -> Report:
    table = read_table(content, COLUMNS)
    order = date_order or date_order_shown_by(row.values["date"] for row in table.rows)
    order = order or (DAY_FIRST if table.is_spanish else "")
    members = _members_by_name()
    held: dict[tuple[int, datetime], tuple[int, User, Stay]] = {}  # By earlier rows, which a dry run does not store.

    def take(row: Row) -> tuple[Verdict, str]:
        member, stay, title = _read(row, members, order)
        text = f"{member.username}: {stay} {title}".strip()
        if _is_already_there(member, stay):
            return "same", text
        rules.check_times(stay, now=now)
        slots = [(stay.room.pk, quarter) for quarter in quarters(stay.starts_at, stay.held_until)]
        if earlier := next((held[slot] for slot in slots if slot in held), None):
            if earlier[1:] == (member, stay):
                return "same", text
            raise BadValue(_("%(stay)s clashes with line %(line)d.") % {"stay": stay, "line": earlier[0]})
        if dry_run:
            rules.check_free(stay, now=now)
        else:
            actions.book_stays(member=member, stays=[stay], title=title, by=by, now=now, imported=True)
        held.update(dict.fromkeys(slots, (row.line, member, stay)))
        return "new", text

    return report_on(table.rows, take)


def _is_already_there(member: User, stay: Stay) -> bool:
    """Counting one that was imported and then moved or cancelled, which must not come back."""
    same = {"room": stay.room, "starts_at": stay.starts_at, "ends_at": stay.ends_at}
    imported = BookingEvent.objects.filter(booking__member=member, kind=BookingEvent.Kind.IMPORTED, **same)
    return member.bookings.filter(status=Booking.Status.CONFIRMED, **same).exists() or imported.exists()


def _members_by_name() -> dict[str, list[User]]:
    """By username, or failing that by email address or full name."""
    members, by_username = defaultdict(list), defaultdict(list)
    for user in User.objects.filter(is_active=True):
        by_username[fold(user.username)].append(user)
        for name in {fold(user.email), fold(user.name)}:
            members[name].append(user)
    return {**members, **by_username}


def _read(row: Row, members: dict[str, list[User]], order: str) -> tuple[User, Stay, str]:
    values = row.values
    for name, column in COLUMNS.items():
        if column.required and not values[name]:
            raise BadValue(
                _("The column “%(name)s” is empty.") % {"name": f"{column.english[0]} / {column.spanish[0]}"}
            )
    found = members.get(fold(values["member"]), [])
    if len(found) != 1:
        problem = _("“%(value)s” could be more than one member.") if found else _("There is no member “%(value)s”.")
        raise BadValue(problem % {"value": values["member"]})
    try:
        room = find_room(values["room"])
    except UnknownRoom as refusal:
        raise BadValue(f"{values['room']}: {refusal.message}") from None
    if len(title := values.get("title", "")) > 200:
        raise BadValue(_("The title is longer than 200 characters."))
    day = read_date(values["date"], order=order)
    return (
        found[0],
        rules.stay_at(room=room, day=day, start=read_clock(values["start"]), end=read_clock(values["end"])),
        title,
    )
