"""The statements that were issued, and sending one again."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.billing.statement_mail import mail_copy, mail_statement, recipients_of
from reservo_site.bookings.billing.statements import Statement
from reservo_site.bookings.models import IssuedStatement
from reservo_site.common import formats
from reservo_site.common.admin_tools import ReadOnlyAdmin, admin_page
from reservo_site.common.lookups import resembling
from reservo_site.common.money_field import money_column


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
    total = money_column("total_cents", _("total"))
    list_display = ["number", "period", "payer", "total"]
    list_display_links = ["number", "payer"]
    search_fields = [*resembling("payer"), "=number"]
    change_list_template = "admin/bookings/issuedstatement/change_list.html"

    @admin.display(description=_("month"), ordering="month")
    def period(self, statement: IssuedStatement) -> str:
        return formats.month(statement.month)

    def get_queryset(self, request: HttpRequest) -> QuerySet[IssuedStatement]:
        return super().get_queryset(request).defer("entries")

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
