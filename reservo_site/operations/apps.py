from django.apps import AppConfig
from django.core import checks


class OperationsConfig(AppConfig):
    name = "reservo_site.operations"

    def ready(self) -> None:
        from reservo_site.operations.checks import check_integrations, check_settings, warn_of_settings
        from reservo_site.operations.integrations import TELEMETRY

        checks.register(check_settings)
        checks.register(warn_of_settings)
        checks.register(check_integrations)
        if TELEMETRY.is_ready:
            from reservo_site.telemetry.export import start_exporting

            start_exporting()
