"""Makes a form safe to send twice: a repeat waits for the first sending, and gets its answer.

Django masks the CSRF token anew for each page that it draws. So the same token with the same values is a double click
or a reload, while the same values typed into a fresh page are meant.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from reservo_site.common.models import SentForm

# A redirect follows a write. A page is mostly a preview or a refusal, which a later reload should work out again.
KEEPS_A_REDIRECT, KEEPS_A_PAGE = timedelta(days=1), timedelta(seconds=10)
LONGEST_WORK = timedelta(minutes=10)  # After that, the process that took the first sending has died.
POLLS, POLL_SECONDS = 600, 0.1

View = Callable[..., Any]


def once_for_each_form(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if "csrfmiddlewaretoken" not in request.POST:
            return view(request, *args, **kwargs)
        digest, now = _digest(request), timezone.now()
        SentForm.objects.filter(expires_at__lt=now).delete()
        for _poll in range(POLLS):
            sent, is_first = SentForm.objects.get_or_create(digest=digest, defaults={"expires_at": now + LONGEST_WORK})
            if is_first:
                try:
                    return _keep(sent, request, view(request, *args, **kwargs))
                finally:
                    if not sent.is_answered:
                        sent.delete()
            if sent.is_answered:
                return _repeat(sent, request)
            time.sleep(POLL_SECONDS)
        messages.warning(request, _("This form was sent twice, and the first time is still being worked on."))
        return redirect("admin:index")

    return guarded


def _digest(request: HttpRequest) -> str:
    """Keyed, since the values may hold a password."""
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    sent = (request.user.pk, request.get_full_path(), sorted(request.POST.lists()), files)
    return salted_hmac(__name__, repr(sent), algorithm="sha256").hexdigest()


def _keep(sent: SentForm, request: HttpRequest, response: Any) -> Any:
    """Any other response, such as a download, is made again."""
    if isinstance(response, HttpResponseRedirect):
        sent.location, sent.expires_at = response.url, timezone.now() + KEEPS_A_REDIRECT
        sent.messages = [Message(message.level, str(message.message)) for message in messages.get_messages(request)]
        _tell(sent, request)  # Reading them has used them up.
    elif isinstance(response, SimpleTemplateResponse) and response.status_code == 200:
        sent.page, sent.expires_at = response.render().text, timezone.now() + KEEPS_A_PAGE
    else:
        return response
    sent.is_answered = True
    sent.save()
    return response


def _repeat(sent: SentForm, request: HttpRequest) -> HttpResponse:
    if not sent.location:
        return HttpResponse(sent.page)
    _tell(sent, request)
    messages.info(request, _("This form had been sent already, so nothing was done twice."))
    return HttpResponseRedirect(sent.location)


def _tell(sent: SentForm, request: HttpRequest) -> None:
    for message in sent.messages:
        messages.add_message(request, message.level, message.message)
