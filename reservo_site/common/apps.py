from django.apps import AppConfig
from django.db.models import CharField, TextField

from reservo_site.common.lookups import Resembles


class CommonConfig(AppConfig):
    name = "reservo_site.common"

    def ready(self) -> None:
        for field in (CharField, TextField):
            field.register_lookup(Resembles, "resembles")
