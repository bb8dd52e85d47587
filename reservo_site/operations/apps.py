from django.apps import AppConfig
from django.core import checks


class OperationsConfig(AppConfig):
    name = "reservo_site.operations"

    def ready(self) -> None:
        from reservo_site.operations.checks import check_settings, warn_of_settings

        checks.register(check_settings)
        checks.register(warn_of_settings)
