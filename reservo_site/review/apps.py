from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ReviewConfig(AppConfig):
    name = "reservo_site.review"
    verbose_name = _("Review")

    def ready(self) -> None:
        from reservo_site.chat.running import turn_finished
        from reservo_site.review.tallies import count_turn

        turn_finished.connect(count_turn)
