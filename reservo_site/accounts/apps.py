from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "reservo_site.accounts"
    verbose_name = _("People")

    def ready(self) -> None:
        from reservo_site.accounts.language import adopt_language

        user_logged_in.connect(adopt_language)
