from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.models import User
from reservo_site.bookings.models import ClosedMonth
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.common.admin_tools import admin_page
from reservo_site.privacy.download import data_of
from reservo_site.privacy.erasure import CannotErase, erase_member


class EraseForm(forms.Form):
    username = forms.CharField(label=_("Type their username to go ahead"))


@login_required
@require_GET
@never_cache
def own_data(request: HttpRequest) -> HttpResponse:
    return _as_download(signed_in(request))


@require_GET
def download(request: HttpRequest, pk: int) -> HttpResponse:
    return _as_download(_managed_member(request, pk=pk))


def erase(request: HttpRequest, pk: int) -> HttpResponse:
    member, now = _managed_member(request, pk=pk, erased_at=None), timezone.now()
    form = EraseForm(request.POST or None)
    if form.is_valid() and form.cleaned_data["username"] != member.username:
        form.add_error("username", _("Their username is %(username)s.") % {"username": member.username})
    elif form.is_valid():
        try:
            erase_member(member=member, by=signed_in(request), now=now)
        except CannotErase as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("The member has been erased."))
            return redirect("admin:accounts_user_change", pk)
    coming = upcoming_bookings(member=member, now=now).filter(starts_at__gte=now)
    months = member.charges.filter(company=None).dates("day", "month")
    is_unbilled = bool(set(months) - set(ClosedMonth.objects.values_list("month", flat=True)))
    page = {"form": form, "member": member, "coming": coming, "is_unbilled": is_unbilled}
    return admin_page(request, "admin/accounts/user/erase.html", title=_("Erase this member"), **page)


def _managed_member(request: HttpRequest, **lookup: object) -> User:
    member = get_object_or_404(User, **lookup)
    if not signed_in(request).may_manage(member):
        raise PermissionDenied
    return member


def _as_download(member: User) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="member-{member.pk}.json"'}
    return HttpResponse(data_of(member), content_type="application/json; charset=utf-8", headers=headers)
