"""Mail that tells reception that something waits for it."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import translation
from django_stubs_ext import StrOrPromise

from reservo_site.accounts.models import User
from reservo_site.bookings.space.roles import FRONT_DESK
from reservo_site.mail.models import Pause
from reservo_site.mail.outbox import queue_mail

RECEPTION_PAUSE = timedelta(minutes=15)


@transaction.atomic
def tell_reception(
    topic: str,
    *,
    subject: StrOrPromise,
    template: str,
    now: datetime,
    pause: timedelta = RECEPTION_PAUSE,
    **context: object,
) -> bool:
    """Each reader gets it in their language. False, with no mail, within `pause` of the last on this topic."""
    if not Pause.begin(f"desk:{topic}", now=now, length=pause):
        return False
    for reader in _readers():
        with translation.override(reader.mail_language):
            body = render_to_string(template, {"site": settings.RESERVO_URL, **context})
            queue_mail(recipient=reader.email, subject=str(subject), body=body)
    return True


def _readers() -> QuerySet[User]:
    staff = User.objects.filter(is_active=True, is_staff=True).exclude(email="")
    return staff.filter(groups__name=FRONT_DESK) or staff.filter(is_superuser=True)
