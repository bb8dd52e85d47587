"""Building blocks for the admin."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse


class BoundedPaginator(Paginator[Any]):
    """Counts no further than anyone pages, so a list is as quick with a million rows as with a thousand."""

    MOST_ROWS = 2000

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return self.object_list.order_by().values("pk")[: self.MOST_ROWS].count()


class ReadOnly:
    """For records of what happened, which nobody may rewrite."""

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class ReadOnlyAdmin(ReadOnly, admin.ModelAdmin[Any]):
    paginator = BoundedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ["-id"]


class SingletonAdmin(admin.ModelAdmin[Any]):
    """For a table of settings, whose list leads straight to its one row."""

    def ensure_row(self) -> None:
        raise NotImplementedError

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        self.ensure_row()
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", 1)


def admin_page(request: HttpRequest, template: str, *, title: str, **context: object) -> TemplateResponse:
    """A page of our own, inside the admin's frame."""
    return TemplateResponse(request, template, {**admin.site.each_context(request), "title": title, **context})
