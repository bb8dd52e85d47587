from django.urls import path

from reservo_site.common.admin_tools import staff_page
from reservo_site.privacy import views

app_name = "privacy"
urlpatterns = [
    path("account/data/", views.own_data, name="own_data"),
    staff_page("admin/accounts/user/<int:pk>/data/", views.download, "download", "accounts.erase_member"),
    staff_page("admin/accounts/user/<int:pk>/erase/", views.erase, "erase", "accounts.erase_member"),
]
