from django.contrib import admin
from django.urls import path

from reservo_site.privacy import views

app_name = "privacy"
urlpatterns = [
    path("account/data/", views.own_data, name="own_data"),
    path("admin/accounts/user/<int:pk>/data/", admin.site.admin_view(views.download), name="download"),
    path("admin/accounts/user/<int:pk>/erase/", admin.site.admin_view(views.erase), name="erase"),
]
