"""The list of bookings to approve."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings.forms import LineField
from reservo_site.bookings.models import Booking
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.staff.approvals import approve_booking, bookings_to_approve, decline_booking
from reservo_site.common.admin_tools import admin_page


class DecisionForm(forms.Form):
    booking = forms.ModelChoiceField(Booking.objects.all())
    shown = forms.IntegerField()  # The version that staff saw, so that they cannot approve a later move unseen.
    approve = forms.BooleanField(required=False)
    reason = LineField(max_length=200, required=False)


def approvals_page(request: HttpRequest) -> HttpResponse:
    if not (form := DecisionForm(request.POST or None)).is_valid():
        page = {"bookings": bookings_to_approve()}
        return admin_page(request, "frontdesk/approvals.html", title=_("Bookings to approve"), **page)
    given, staff, now = form.cleaned_data, signed_in(request), timezone.now()
    booking, reason = given["booking"], given["reason"]
    booking.sequence = given["shown"]
    try:
        if given["approve"]:
            approve_booking(booking=booking, by=staff, now=now)
            messages.success(request, _("Approved: %(stay)s") % {"stay": booking})
        elif reason:
            decline_booking(booking=booking, reason=reason, by=staff, now=now)
            messages.success(request, _("Cancelled: %(stay)s") % {"stay": booking})
        else:
            messages.error(request, _("To decline a booking, give its member a reason."))
    except Refusal as refusal:
        messages.error(request, refusal.message)
    return redirect("frontdesk:approvals")
