"""Imports members. One who is already there is brought up to date; an empty cell changes nothing."""

from collections.abc import Callable
from functools import cache

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.invitations import invite
from reservo_site.accounts.models import User
from reservo_site.bookings.imports.report import Report, Verdict, report_on
from reservo_site.bookings.imports.roster import Roster, address_on
from reservo_site.bookings.imports.tables import Column, Row, read_table
from reservo_site.bookings.imports.values import BadValue
from reservo_site.bookings.models import Company, Membership, Plan
from reservo_site.bookings.pricing import find_plan
from reservo_site.bookings.refusals import UnknownPlan
from reservo_site.common.text import fold

COLUMNS = {
    "username": Column(["username", "user", "login"], ["usuario", "nombre de usuario"]),
    "email": Column(["email", "email address", "mail"], ["correo", "correo electrónico"]),
    "name": Column(["name", "full name"], ["nombre", "nombre completo"], required=False),
    "plan": Column(["plan", "tier", "membership"], ["plan", "tarifa", "membresía"]),
    "language": Column(["language", "lang"], ["idioma", "lengua"], required=False),
    "company": Column(["company", "organisation", "organization"], ["empresa", "compañía"], required=False),
    "manager": Column(["manager", "is manager"], ["responsable", "gerente", "gestor", "gestora"], required=False),
}
LANGUAGE_NAMES = {"spanish": "es", "espanol": "es", "castellano": "es", "english": "en", "ingles": "en"}
ANSWERS = dict.fromkeys(["yes", "y", "si", "s", "true", "verdadero", "1", "x"], True) | dict.fromkeys(
    ["no", "n", "false", "falso", "0"], False
)
STORED_AT_ONCE = 250  # On SQLite, everyone else waits to write meanwhile.


def import_members(content: bytes, *, dry_run: bool, send_invitations: bool = False) -> Report:
    table = read_table(content, COLUMNS)
    roster, seen, plan_named = Roster(table.rows), dict[str, Row](), cache(find_plan)
    companies = {fold(company.name): company for company in Company.objects.select_related("plan")}
    changes: list[Membership] = []

    def take(row: Row) -> tuple[Verdict, str]:
        username = row.values["username"].lower()
        earlier = seen.setdefault(username, row)
        if username and earlier.values != row.values:
            raise BadValue(_("The same username is on line %(line)d.") % {"line": earlier.line})
        user = roster.member_on(row)
        old = user.membership if hasattr(user, "membership") else None
        before, old_address = _describe(user, old), user.email.lower()
        company, is_manager = _employment(row, old, companies)
        plan = _fill(user, row, old.plan if old else company.plan if company else None, plan_named)
        membership = Membership(member=user, plan=plan, company=company, is_manager=is_manager)
        if user.email.lower() != old_address:
            roster.check_address(row)
        text = _describe(user, membership)
        if text == before or earlier is not row:
            return "same", text
        if user.is_staff:  # A new address would let whoever imports reset that person's password.
            raise BadValue(
                _("%(username)s is staff, and can only be changed on their own page.") % {"username": username}
            )
        changes.append(membership)
        return "changed" if user.pk else "new", text

    report = report_on(table.rows, take, table.notes)
    if not dry_run:
        for first in range(0, len(changes), STORED_AT_ONCE):
            _store(changes[first : first + STORED_AT_ONCE], send_invitations=send_invitations)
    if unreachable := [change.member.username for change in changes if not change.member.email]:
        note = _("With no email address, these members get no mail and no link to set a password: %(names)s.")
        report.notes.append(note % {"names": ", ".join(unreachable)})
    return report


def _describe(user: User, membership: Membership | None) -> str:
    plan, company = (membership.plan, membership.company) if membership else (None, None)
    role = _("manager") if membership and membership.is_manager else ""
    return ", ".join(map(str, filter(None, [user.username, user.name, user.email, plan, user.language, company, role])))


def _employment(row: Row, old: Membership | None, companies: dict[str, Company]) -> tuple[Company | None, bool]:
    """Their company, and whether they manage it. Managing one company gives no rights in the next."""
    name, answer = row.values.get("company", ""), row.values.get("manager", "")
    if name and fold(name) not in companies:
        raise BadValue(_("There is no company “%(value)s”. Add it first, with its plan.") % {"value": name})
    if answer and fold(answer) not in ANSWERS:
        raise BadValue(_("“%(value)s” does not say whether they are a manager. Write yes or no.") % {"value": answer})
    company = companies[fold(name)] if name else old.company if old else None
    is_manager = ANSWERS[fold(answer)] if answer else bool(old and old.is_manager and old.company == company)
    if is_manager and not company:
        raise BadValue(_("A manager needs a company."))
    return company, is_manager


def _fill(user: User, row: Row, old_plan: Plan | None, plan_named: Callable[[str], Plan]) -> Plan:
    values = row.values
    user.email = address_on(row) or user.email
    user.name = values.get("name") or user.name
    if language := fold(values.get("language", "")):
        user.language = LANGUAGE_NAMES.get(language, language.replace("_", "-").partition("-")[0])
        if user.language not in dict(settings.LANGUAGES):
            raise BadValue(
                _("“%(value)s” is not one of our languages. Write es or en.") % {"value": values["language"]}
            )
    try:
        user.clean_fields(exclude=["password"])
        return old_plan if old_plan and not values["plan"] else plan_named(values["plan"])
    except ValidationError as error:
        problems = (f"{name} “{values.get(name, '')}”: {' '.join(texts)}" for name, texts in error.message_dict.items())
        raise BadValue(" ".join(problems)) from None
    except UnknownPlan as refusal:
        raise BadValue(f"“{values['plan']}”: {refusal.message}") from None


@transaction.atomic
def _store(memberships: list[Membership], *, send_invitations: bool) -> None:
    members = [membership.member for membership in memberships]
    newcomers = [member for member in members if not member.pk]
    User.objects.bulk_update([member for member in members if member.pk], ["email", "name", "language"])
    User.objects.bulk_create(newcomers)
    Membership.objects.bulk_create(
        memberships, update_conflicts=True, unique_fields=["member"], update_fields=["plan", "company", "is_manager"]
    )
    for member in newcomers if send_invitations else []:
        invite(member)
