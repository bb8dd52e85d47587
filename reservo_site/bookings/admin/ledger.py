from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.export import ledger_csv
from reservo_site.bookings.forms import day_from
from reservo_site.bookings.models import Charge
from reservo_site.common import formats
from reservo_site.common.admin_tools import DateRangeFilter, ReadOnlyAdmin, extra_page
from reservo_site.common.lookups import resembling


@admin.register(Charge)
class ChargeAdmin(ReadOnlyAdmin):
    list_display = ["day", "member", "room", "kind", "amount", "note", "posted_at"]
    list_filter = ["kind", "room", ("day", DateRangeFilter)]
    list_select_related = ["member", "room"]
    search_fields = resembling("member__username", "member__name", "note")
    fields = ["day", "member", "booking", "kind", "amount", "note", "posted_at"]
    change_list_template = "admin/bookings/charge/change_list.html"

    @admin.display(description=_("amount"), ordering="amount_cents")
    def amount(self, charge: Charge) -> str:
        return formats.money(charge.amount_cents)

    def get_urls(self) -> list[URLPattern]:
        return [extra_page(self, "export/", "export", self.export, "bookings.view_charge"), *super().get_urls()]

    def export(self, request: HttpRequest) -> HttpResponse:
        month = day_from(request.GET.get("month"), now=timezone.now())
        headers = {"Content-Disposition": f'attachment; filename="reservo-{month:%Y-%m}.csv"'}
        return HttpResponse(ledger_csv(month), content_type="text/csv; charset=utf-8", headers=headers)
