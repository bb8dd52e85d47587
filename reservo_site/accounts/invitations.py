"""Mail with a link that sets a password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.mail.models import Mail
from reservo_site.mail.outbox import queue_mail

RESET_PAUSE = timedelta(minutes=2)


def invite(user: User) -> None:
    with translation.override(user.mail_language):
        _send_link(user, subject=_("Welcome to Reservo"), template="mail/invitation.txt")


def offer_password_reset(address: str) -> None:
    """Unlike Django's own form, this also serves members who never set a first password."""
    recent = Mail.objects.filter(recipient__iexact=address, created_at__gt=timezone.now() - RESET_PAUSE)
    subjects_sent = set(recent.values_list("subject", flat=True))
    for user in User.objects.filter(email__iexact=address, is_active=True):
        with translation.override(user.mail_language):
            subject = _("Set a new password for Reservo")
            if subject not in subjects_sent:  # Anyone can post this form, so it must not flood a mailbox.
                _send_link(user, subject=subject, template="mail/password_reset.txt")


def _send_link(user: User, *, subject: str, template: str) -> None:
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    link = settings.RESERVO_URL + reverse("accounts:set_password", args=arguments)
    queue_mail(recipient=user.email, subject=subject, body=render_to_string(template, {"user": user, "link": link}))
