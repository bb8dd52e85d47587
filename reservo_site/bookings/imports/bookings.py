"""Imports bookings, through the same rules and functions as any other booking. It mails nobody."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, time

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, rules
from reservo_site.bookings.imports.batch import Batch
from reservo_site.bookings.imports.columns import BOOKING_COLUMNS
from reservo_site.bookings.imports.particulars import Particulars
from reservo_site.bookings.imports.report import Report, Verdict, report_on
from reservo_site.bookings.imports.tables import Row, Table, read_table
from reservo_site.bookings.imports.values import DAY_FIRST, BadValue, date_order_shown_by, read_date, read_time
from reservo_site.bookings.models import Booking, Room
from reservo_site.bookings.refusals import UnknownRoom
from reservo_site.bookings.rooms import bookable_rooms, find_room
from reservo_site.bookings.stays import Stay, instant
from reservo_site.common import formats
from reservo_site.common.text import fold


def import_bookings(
    content: bytes, *, dry_run: bool, by: User | None, now: datetime, date_order: str = "", as_recorded: bool = False
) -> Report:
    """`as_recorded` also takes the past, closed hours, and members and rooms that are no longer active."""
    table = read_table(content, BOOKING_COLUMNS)
    dates = (row.values["date"] for row in table.rows)
    order = date_order or date_order_shown_by(dates, presumed=DAY_FIRST if table.is_spanish else "")
    rooms = list(Room.objects.all()) if as_recorded else bookable_rooms()
    if dry_run:
        return _check(table, order, Batch(rooms, now=now, as_recorded=as_recorded))
    with transaction.atomic():
        rooms = [actions.lock_room(room) for room in sorted(rooms, key=lambda room: room.pk)]
        batch = Batch(rooms, now=now, as_recorded=as_recorded)
        report = _check(table, order, batch)
        standing = [draft for draft in batch.drafts if draft.status == Booking.Status.CONFIRMED]
        actions.store_bookings(standing, by=by, now=now, imported=True)
        actions.store_closed([draft for draft in batch.drafts if not draft.pk], by=by, now=now)
    return report


def _check(table: Table, order: str, batch: Batch) -> Report:
    members = _members_by_name(User.objects.all() if batch.as_recorded else User.objects.filter(is_active=True))

    def take(row: Row) -> tuple[Verdict, str]:
        member, stay = _read(row, members, batch.rooms, order)
        is_new = batch.add(member, stay, given := Particulars.read(row.values), line=row.line)
        return "new" if is_new else "same", f"{member.username}: {stay} {given}".strip()

    return report_on(table.rows, take, table.notes)


def _members_by_name(users: Iterable[User]) -> dict[str, list[User]]:
    """By username, or failing that by email address or full name."""
    members, by_username = defaultdict(list), defaultdict(list)
    for user in users:
        by_username[fold(user.username)].append(user)
        for name in {fold(user.email), fold(user.name)}:
            members[name].append(user)
    return {**members, **by_username}


def _read(row: Row, members: dict[str, list[User]], rooms: list[Room], order: str) -> tuple[User, Stay]:
    values = row.values
    for name, column in BOOKING_COLUMNS.items():
        if column.required and not values[name]:
            raise BadValue(
                _("The column “%(name)s” is empty.") % {"name": f"{column.english[0]} / {column.spanish[0]}"}
            )
    found = members.get(fold(values["member"]), [])
    if len(found) != 1:
        problem = _("“%(value)s” could be more than one member.") if found else _("There is no member “%(value)s”.")
        raise BadValue(problem % {"value": values["member"]})
    try:
        room = find_room(values["room"], among=rooms)
    except UnknownRoom as refusal:
        raise BadValue(f"{values['room']}: {refusal.message}") from None
    return found[0], _stay(room, values, order)


def _stay(room: Room, values: dict[str, str], order: str) -> Stay:
    midnight = datetime.combine(read_date(values["date"], order=order), time.min)
    given = {name: read_time(values[name], order=order) for name in ("start", "end")}
    start, end = (read if isinstance(read, datetime) else midnight + read for read in given.values())
    day = midnight.date() if isinstance(given["start"], datetime) else start.date()  # 24:00 opens the next day.
    stay = rules.stay_at(room=room, day=day, start=start.time(), end=end.time())
    if values.get("end_date") and (last := read_date(values["end_date"], order=order)) != day:
        stay = Stay(room, stay.starts_at, instant(last, end.time()))
    for (name, read), edge in zip(given.items(), (stay.starts_at, stay.ends_at), strict=True):
        if isinstance(read, datetime) and read.date() != formats.local(edge).date():
            raise BadValue(_("“%(value)s” is not on the day of this line's date.") % {"value": values[name]})
    return stay
