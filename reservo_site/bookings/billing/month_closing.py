"""Closing a month: sealing it, then issuing its statements a batch at a time.

A batch's statements, numbers and mail are one transaction, so a run that is killed leaves no gap, and the next run
carries on from there.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime

from django.db import transaction
from django.db.models import Max, Min, Q
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.billing.ledger import charges_in, lock_books, next_month
from reservo_site.bookings.billing.statement_mail import mail_statement
from reservo_site.bookings.billing.statements import Entry, standing
from reservo_site.bookings.models import Charge, ClosedMonth, Company, IssuedStatement, Space
from reservo_site.bookings.pricing import Payer
from reservo_site.bookings.refusals import TooEarly
from reservo_site.common import formats

AT_ONCE = 50  # Payers. On SQLite, everyone else waits to write meanwhile.


def check_over(month: date, *, now: datetime) -> None:
    if formats.local(now).date() < next_month(month):
        raise TooEarly(_("The month of %(month)s is not over yet.") % {"month": formats.month(month)})


def earlier_months_warning(month: date) -> str:
    """Names the months before this one that have lines and were never closed. Empty if there are none."""
    closed, still_open = set(ClosedMonth.objects.values_list("month", flat=True)), []
    earlier = Charge.objects.aggregate(first=Min("day", default=month))["first"].replace(day=1)
    while next_month(earlier) <= month:
        if earlier not in closed and charges_in(earlier).exists():
            still_open.append(formats.month(earlier))
        earlier = next_month(earlier)
    if not still_open:
        return ""
    warning = _("Earlier months are still open: %(months)s. Their statements are not issued until you close them too.")
    return warning % {"months": formats.all_of(still_open)}


def preview_month(month: date, *, now: datetime) -> Iterator[IssuedStatement]:
    """The statements that closing would issue, unsaved and with no numbers."""
    month = month.replace(day=1)
    for payers in _batches(month):
        yield from _drafts(month, payers, now)


def close_month(month: date, *, by: User | None, now: datetime) -> int:
    """Returns how many statements it issued, which is none the second time."""
    month = month.replace(day=1)
    check_over(month, now=now)
    with transaction.atomic():
        tax_percent = Space.ensure().tax_percent
        lock_books()
        ClosedMonth.objects.get_or_create(
            month=month, defaults={"tax_percent": tax_percent, "closed_at": now, "by": by}
        )
    return sum(_issue(month, payers, now) for payers in _batches(month))


def _batches(month: date) -> Iterator[Sequence[Payer]]:
    pairs = charges_in(month).order_by().values_list("member", "company").distinct()
    payers = sorted({Payer.between(*pair) for pair in pairs}, key=lambda p: (p.member_id or 0, p.company_id or 0))
    return (payers[first : first + AT_ONCE] for first in range(0, len(payers), AT_ONCE))


def _drafts(month: date, payers: Sequence[Payer], now: datetime) -> list[IssuedStatement]:
    """For those of the payers who have lines, and no statement yet."""
    theirs = Q(company__in=[p.company_id for p in payers]) | Q(member__in=[p.member_id for p in payers], company=None)
    done = {Payer(*ids) for ids in IssuedStatement.objects.filter(theirs, month=month).values_list("member", "company")}
    if done.issuperset(payers):
        return []
    charges = defaultdict[Payer, list[Charge]](list)
    for charge in charges_in(month).filter(theirs).select_related(None).select_related("room", "member", "company"):
        charges[Payer.between(charge.member_id, charge.company_id)].append(charge)
    space = Space.load()
    terms = ClosedMonth.objects.filter(month=month).first() or space
    drafts = []
    for lines in filter(None, (standing(charges[payer]) for payer in payers if payer not in done)):
        company = lines[0].company
        member = None if company else lines[0].member
        drafts.append(
            IssuedStatement(
                month=month,
                member=member,
                company=company,
                issuer=space.name,
                payer=member.get_full_name() if member else str(company),
                billing=(member or company or Company()).billing,
                total_cents=sum(line.amount_cents for line in lines),
                tax_percent=terms.tax_percent,
                entries=[vars(Entry.of(line)) for line in lines],
                issued_at=now,
            )
        )
    return drafts


@transaction.atomic
def _issue(month: date, payers: Sequence[Payer], now: datetime) -> int:
    lock_books()
    drafts = _drafts(month, payers, now)
    last = IssuedStatement.objects.aggregate(last=Max("number", default=0))["last"]
    for number, draft in enumerate(drafts, last + 1):
        draft.number = number
    for issued in IssuedStatement.objects.bulk_create(drafts):
        mail_statement(issued, now=now)
    return len(drafts)
