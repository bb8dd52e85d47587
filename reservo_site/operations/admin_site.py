from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from reservo_site.operations.admin_groups import regroup


class StaffSite(admin.AdminSite):
    site_header = site_title = "Reservo"
    index_template = "frontdesk/today.html"
    index_title = _("Today")

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        from reservo_site.common.resending import once_for_each_form  # This module loads before any model can.

        return super().admin_view(once_for_each_form(view), cacheable)

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        return apps if app_label else regroup(apps)

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        from reservo_site.frontdesk.today import home_context  # This module loads before any model can.
        from reservo_site.operations.templatetags.troubles import troubles

        return super().index(request, {**home_context(request), **troubles(), **(extra_context or {})})
