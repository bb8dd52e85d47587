from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class BookingsConfig(AppConfig):
    name = "reservo_site.bookings"
    verbose_name = _("Rooms and bookings")

    def ready(self) -> None:
        from reservo_site.bookings.roles import create_front_desk_group

        post_migrate.connect(create_front_desk_group, sender=self)
