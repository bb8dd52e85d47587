from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models import Charge, TimeEntry
from reservo_site.common.admin_tools import DateRangeFilter, ReadOnlyAdmin
from reservo_site.common.lookups import resembling
from reservo_site.common.money_field import money_column


@admin.register(TimeEntry)
class TimeEntryAdmin(ReadOnlyAdmin):
    list_display = ["month", "member", "company", "booking", "minutes", "posted_at"]
    list_select_related = ["member", "company", "booking__room"]
    search_fields = resembling("member__username", "member__name", "company__name")


@admin.register(Charge)
class ChargeAdmin(ReadOnlyAdmin):
    amount = money_column("amount_cents", _("amount"))
    list_display = ["day", "member", "company", "room", "kind", "amount", "note", "posted_at"]
    list_filter = ["kind", "room", ("day", DateRangeFilter)]
    list_select_related = ["member", "company", "room"]
    search_fields = resembling("member__username", "member__name", "company__name", "note")
    fields = ["day", "carried_to", "member", "company", "booking", "kind", "amount", "note", "posted_at", "posted_by"]
    change_list_template = "admin/bookings/charge/change_list.html"
