from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.models import User
from reservo_site.bookings.export import ledger_csv
from reservo_site.bookings.forms import day_field, day_from
from reservo_site.bookings.ledger import post_adjustment
from reservo_site.bookings.models import Charge, Company, TimeEntry
from reservo_site.common import formats
from reservo_site.common.admin_tools import DateRangeFilter, ReadOnlyAdmin, admin_page, extra_page
from reservo_site.common.lookups import resembling
from reservo_site.common.money_field import MoneyField
from reservo_site.common.text import one_line


def as_download(content: bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, content_type="text/csv; charset=utf-8", headers=headers)


class AdjustmentForm(forms.Form):
    member = forms.ModelChoiceField(User.objects.all(), label=_("Member"), required=False)
    company = forms.ModelChoiceField(Company.objects.all(), label=_("Or company"), required=False)
    sign = forms.TypedChoiceField(label=_("Kind"), choices=[(1, _("Other charge")), (-1, _("Credit"))], coerce=int)
    amount = MoneyField(label=_("Amount, with tax"), min_value=1)
    day = day_field(_("Day"))
    reason = forms.CharField(label=_("Reason"), max_length=200, widget=forms.TextInput({"class": "vTextField"}))

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["member"]) == bool(self.cleaned_data["company"]):
            raise forms.ValidationError(_("Choose either a member or a company."))


@admin.register(TimeEntry)
class TimeEntryAdmin(ReadOnlyAdmin):
    list_display = ["month", "member", "company", "booking", "minutes", "posted_at"]
    list_select_related = ["member", "company", "booking__room"]
    search_fields = resembling("member__username", "member__name", "company__name")


@admin.register(Charge)
class ChargeAdmin(ReadOnlyAdmin):
    list_display = ["day", "member", "company", "room", "kind", "amount", "note", "posted_at"]
    list_filter = ["kind", "room", ("day", DateRangeFilter)]
    list_select_related = ["member", "company", "room"]
    search_fields = resembling("member__username", "member__name", "company__name", "note")
    fields = ["day", "carried_to", "member", "company", "booking", "kind", "amount", "note", "posted_at", "posted_by"]
    change_list_template = "admin/bookings/charge/change_list.html"

    @admin.display(description=_("amount"), ordering="amount_cents")
    def amount(self, charge: Charge) -> str:
        return formats.money(charge.amount_cents)

    def get_urls(self) -> list[URLPattern]:
        return [
            extra_page(self, "export/", "export", self.export, "bookings.view_charge"),
            extra_page(self, "post/", "post", self.post, "bookings.add_charge"),
            *super().get_urls(),
        ]

    def export(self, request: HttpRequest) -> HttpResponse:
        month = day_from(request.GET.get("month"), now=timezone.now())
        return as_download(ledger_csv(month), f"reservo-{month:%Y-%m}.csv")

    def post(self, request: HttpRequest) -> HttpResponse:
        form = AdjustmentForm(request.POST or None, initial={"day": timezone.localdate()})
        if not form.is_valid():
            return admin_page(request, "admin/bookings/post.html", title=_("Post a charge or a credit"), form=form)
        given = form.cleaned_data
        charge = post_adjustment(
            payer=given["member"] or given["company"],
            amount_cents=given["sign"] * given["amount"],
            reason=one_line(given["reason"]),
            day=given["day"],
            by=signed_in(request),
            now=timezone.now(),
        )
        values = {"amount": self.amount(charge), "month": formats.month(charge.carried_to or charge.day)}
        messages.success(request, _("%(amount)s is on the statement for %(month)s.") % values)
        return redirect("admin:bookings_charge_changelist" if self.has_view_permission(request) else "admin:index")
