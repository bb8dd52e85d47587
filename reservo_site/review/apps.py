from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ReviewConfig(AppConfig):
    name = "reservo_site.review"
    verbose_name = _("Review")

    def ready(self) -> None:
        from reservo_site.bookings.signals import turned_away
        from reservo_site.chat.running import stopped_turn_traced, turn_finished
        from reservo_site.review.tallies import count_demand, count_late_cost, count_turn

        turned_away.connect(count_demand)
        turn_finished.connect(count_turn)
        stopped_turn_traced.connect(count_late_cost)
