from django.contrib.admin.apps import AdminConfig


class StaffAdminConfig(AdminConfig):
    default_site = "reservo_site.operations.admin_site.StaffSite"
