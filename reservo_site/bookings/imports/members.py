"""Imports members. One who is already there is brought up to date; an empty cell changes nothing."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.invitations import invite
from reservo_site.accounts.models import User
from reservo_site.bookings.imports.report import Report, Verdict, report_on
from reservo_site.bookings.imports.tables import Column, Row, read_table
from reservo_site.bookings.imports.values import BadValue
from reservo_site.bookings.models import Membership, Plan
from reservo_site.bookings.pricing import find_plan
from reservo_site.bookings.refusals import UnknownPlan
from reservo_site.common.text import fold

COLUMNS = {
    "username": Column(["username", "user", "login"], ["usuario", "nombre de usuario"]),
    "email": Column(["email", "email address", "mail"], ["correo", "correo electrónico"]),
    "name": Column(["name", "full name"], ["nombre", "nombre completo"], required=False),
    "plan": Column(["plan", "tier", "membership"], ["plan", "tarifa", "membresía"]),
    "language": Column(["language", "lang"], ["idioma", "lengua"], required=False),
}
LANGUAGE_NAMES = {"spanish": "es", "espanol": "es", "castellano": "es", "english": "en", "ingles": "en"}


def import_members(content: bytes, *, dry_run: bool, send_invitations: bool = False) -> Report:
    seen: dict[str, Row] = {}

    def take(row: Row) -> tuple[Verdict, str]:
        username = row.values["username"].lower()
        earlier = seen.setdefault(username, row)
        if username and earlier.values != row.values:
            raise BadValue(_("The same username is on line %(line)d.") % {"line": earlier.line})
        user = User.objects.filter(username__iexact=username).first() or User(username=username)
        old_plan = Plan.objects.filter(memberships__member=user.pk or 0).first()
        before = _describe(user, old_plan)
        plan = _fill(user, row, old_plan)
        text = _describe(user, plan)
        if text == before or earlier is not row:
            return "same", text
        if user.is_staff:  # A new address would let whoever imports reset that person's password.
            raise BadValue(
                _("%(username)s is staff, and can only be changed on their own page.") % {"username": username}
            )
        is_new = user.pk is None
        if not dry_run:
            _store(user, plan, send_invitation=send_invitations and is_new)
        return "new" if is_new else "changed", text

    return report_on(read_table(content, COLUMNS).rows, take)


def _describe(user: User, plan: Plan | None) -> str:
    return ", ".join(filter(None, [user.username, user.name, user.email, str(plan or ""), user.language]))


def _fill(user: User, row: Row, old_plan: Plan | None) -> Plan:
    values = row.values
    user.email = values["email"].lower().removeprefix("mailto:") or user.email
    user.name = values.get("name") or user.name
    if language := fold(values.get("language", "")):
        user.language = LANGUAGE_NAMES.get(language, language.replace("_", "-").partition("-")[0])
        if user.language not in dict(settings.LANGUAGES):
            raise BadValue(
                _("“%(value)s” is not one of our languages. Write es or en.") % {"value": values["language"]}
            )
    try:
        user.clean_fields(exclude=["password"])
        return old_plan if old_plan and not values["plan"] else find_plan(values["plan"])
    except ValidationError as error:
        problems = (f"{name} “{values.get(name, '')}”: {' '.join(texts)}" for name, texts in error.message_dict.items())
        raise BadValue(" ".join(problems)) from None
    except UnknownPlan as refusal:
        raise BadValue(f"“{values['plan']}”: {refusal.message}") from None


@transaction.atomic
def _store(user: User, plan: Plan, *, send_invitation: bool) -> None:
    if user.pk is None:
        user.set_unusable_password()
    user.save()
    Membership.objects.update_or_create(member=user, defaults={"plan": plan})
    if send_invitation:
        invite(user)
