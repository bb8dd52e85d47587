"""Closing a month, and the statements that it issues."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings.admin.ledger import as_download
from reservo_site.bookings.closing import check_over, close_month, earlier_months_warning, preview_month
from reservo_site.bookings.export import statements_csv
from reservo_site.bookings.forms import month_from
from reservo_site.bookings.ledger import previous_month
from reservo_site.bookings.models import ClosedMonth, IssuedStatement
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.statement_mail import mail_copy, mail_statement, recipients_of
from reservo_site.bookings.statements import Statement
from reservo_site.common import formats
from reservo_site.common.admin_tools import ReadOnlyAdmin, admin_page, extra_page
from reservo_site.common.lookups import resembling


class SendAgainForm(forms.Form):
    address = forms.EmailField(label=_("Email address"))

    def __init__(self, *args: Any, issued: IssuedStatement) -> None:
        super().__init__(*args)
        self.usual = formats.all_of(reader.email for reader in recipients_of(issued))
        if self.usual:
            self.fields["address"].required = False
            self.fields["address"].help_text = _("Left empty, it goes to %(addresses)s.") % {"addresses": self.usual}


@admin.register(IssuedStatement)
class StatementAdmin(ReadOnlyAdmin):
    list_display = ["number", "period", "payer", "total"]
    list_display_links = ["number", "payer"]
    search_fields = [*resembling("payer"), "=number"]
    change_list_template = "admin/bookings/issuedstatement/change_list.html"

    @admin.display(description=_("month"), ordering="month")
    def period(self, statement: IssuedStatement) -> str:
        return formats.month(statement.month)

    @admin.display(description=_("total"), ordering="total_cents")
    def total(self, statement: IssuedStatement) -> str:
        return formats.money(statement.total_cents)

    def get_queryset(self, request: HttpRequest) -> QuerySet[IssuedStatement]:
        return super().get_queryset(request).defer("entries")

    def get_urls(self) -> list[URLPattern]:
        return [
            extra_page(self, "close/", "close", self.close, "bookings.close_month"),
            extra_page(self, "export/", "export", self.export, "bookings.view_issuedstatement"),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (issued := self.get_object(request, object_id)) is None:
            raise Http404
        form = SendAgainForm(request.POST or None, issued=issued)
        if form.is_bound and not request.user.has_perm("bookings.close_month"):
            raise PermissionDenied
        if form.is_valid():
            return self._send_again(request, issued, form)
        title = _("Statement %(number)d, for %(month)s") % {"number": issued.number, "month": self.period(issued)}
        page = {"statement": Statement.as_issued(issued), "form": form}
        return admin_page(request, "admin/bookings/statement.html", title=title, **page)

    def _send_again(self, request: HttpRequest, issued: IssuedStatement, form: SendAgainForm) -> HttpResponse:
        if address := form.cleaned_data["address"]:
            mail_copy(issued, address=address, now=timezone.now())
        else:
            mail_statement(issued, now=timezone.now())
        message = _("The statement is on its way to %(addresses)s.")
        messages.success(request, message % {"addresses": address or form.usual})
        return redirect(request.path)

    def export(self, request: HttpRequest) -> HttpResponse:
        month = month_from(request.GET.get("month", "")) or previous_month(timezone.localdate())
        return as_download(statements_csv(month), f"reservo-statements-{month:%Y-%m}.csv")

    def close(self, request: HttpRequest) -> HttpResponse:
        """Show the statements first, and close only if they still come to what was shown."""
        now = timezone.now()
        month = month_from(request.GET.get("month", "")) or previous_month(timezone.localdate())
        page: dict[str, Any] = {"title": _("Close a month"), "month": month}
        try:
            check_over(month, now=now)
        except Refusal as refusal:
            return admin_page(request, "admin/bookings/close.html", refusal=refusal.message, **page)
        drafts = preview_month(month, now=now)
        rows = [(d.payer, len(d.entries), d.total_cents, bool(recipients_of(d)), bool(d.company)) for d in drafts]
        total_cents = sum(row[2] for row in rows)
        shown = f"{len(rows)}:{total_cents}"
        if request.POST.get("shown") == shown:
            values = {"month": formats.month(month), "count": close_month(month, by=signed_in(request), now=now)}
            messages.success(request, _("The month of %(month)s is closed. Statements issued: %(count)d.") % values)
            return redirect("admin:bookings_issuedstatement_changelist")
        if request.method == "POST":
            messages.error(request, _("The month has changed since that preview. Check it again."))
        page |= {"rows": rows, "total_cents": total_cents, "shown": shown, "warning": earlier_months_warning(month)}
        page["is_sealed"] = ClosedMonth.objects.filter(month=month).exists()
        return admin_page(request, "admin/bookings/close.html", **page)
