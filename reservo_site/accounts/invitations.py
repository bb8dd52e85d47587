"""Mail with a link that sets a password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.common.brand import current_brand
from reservo_site.common.text import one_line
from reservo_site.mail.models import Mail
from reservo_site.mail.outbox import queue_mail

RESET_PAUSE = timedelta(minutes=2)


def invite(user: User) -> None:
    with translation.override(user.mail_language):
        subject = _("Welcome to %(space)s") % {"space": current_brand().name}
        queue_mail(recipient=user.email, subject=subject, body=_with_link(user, "mail/invitation.txt"))


def offer_password_reset(address: str, *, language: str = "") -> None:
    """Unlike Django's own form, this also serves members who never set a first password."""
    subjects = [_reset_subject(code) for code, _name in settings.LANGUAGES]
    for user in User.objects.filter(email__iexact=address, is_active=True):
        subject = _reset_subject(language or user.mail_language)
        with translation.override(language or user.mail_language):
            body = _with_link(user, "mail/password_reset.txt")
        # Anyone can post the form, so it must not flood a mailbox: one mail waits at a time, and they leave spaced out.
        resets = Mail.objects.filter(recipient=user.email, subject__in=subjects)
        waiting = resets.filter(status=Mail.Status.WAITING, body__contains=f"/{_uid(user)}/")
        if not waiting.update(subject=subject, body=body):
            last = resets.exclude(status=Mail.Status.WAITING).order_by("id").last()
            due_at = last.created_at + RESET_PAUSE if last else None
            queue_mail(recipient=user.email, subject=subject, body=body, due_at=due_at)


def _reset_subject(language: str) -> str:
    with translation.override(language):
        return one_line(_("Set a new password for %(space)s") % {"space": current_brand().name})


def _uid(user: User) -> str:
    return urlsafe_base64_encode(str(user.pk).encode())


def _with_link(user: User, template: str) -> str:
    path = reverse("accounts:set_password", args=[_uid(user), default_token_generator.make_token(user)])
    return render_to_string(template, {"user": user, "link": settings.RESERVO_URL + path})
