from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ConciergeConfig(AppConfig):
    name = "reservo_site.concierge"
    verbose_name = _("Assistant")
