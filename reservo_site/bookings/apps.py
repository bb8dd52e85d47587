from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class BookingsConfig(AppConfig):
    name = "reservo_site.bookings"
    verbose_name = _("Rooms and bookings")

    def ready(self) -> None:
        from reservo_site.bookings.signals import time_freed
        from reservo_site.bookings.space.roles import create_front_desk_group
        from reservo_site.bookings.waitlist.next_in_line import move_along_on_commit

        post_migrate.connect(create_front_desk_group, sender=self)
        time_freed.connect(move_along_on_commit)
