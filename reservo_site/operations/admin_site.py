from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

APP_ORDER = ["bookings", "accounts", "auth", "review", "chat", "agents", "concierge", "mail"]


class StaffSite(admin.AdminSite):
    site_header = site_title = "Reservo"
    index_template = "admin/home.html"
    index_title = _("Running the space")

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        order = {label: place for place, label in enumerate(APP_ORDER)}
        return sorted(super().get_app_list(request, app_label), key=lambda app: order.get(app["app_label"], 99))

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        from reservo_site.operations.home import home_context  # This module loads before any model can.

        return super().index(request, {**home_context(request), **(extra_context or {})})
