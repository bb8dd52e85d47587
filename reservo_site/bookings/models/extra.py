from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models.room import Aliased
from reservo_site.common import formats
from reservo_site.common.money_field import MOST_CENTS
from reservo_site.common.text import listed


class Extra(Aliased):
    """Something to order with a room. Bookings name it by its slug."""

    class Per(models.TextChoices):
        PERSON = "person", _("per person")
        BOOKING = "booking", _("per booking")

    slug = models.SlugField(_("short name"), unique=True)
    name_es = models.CharField(_("name in Spanish"), max_length=60)
    name_en = models.CharField(_("name in English"), max_length=60)
    price_cents = models.PositiveBigIntegerField(_("price"), validators=[MaxValueValidator(MOST_CENTS)])
    per = models.CharField(_("charged"), max_length=8, choices=Per, default=Per.PERSON)
    notice_minutes = models.PositiveIntegerField(
        _("notice, in minutes before the start"), default=0, validators=[MaxValueValidator(60 * 24 * 90)]
    )
    is_active = models.BooleanField(_("can be ordered"), default=True)

    class Meta:
        verbose_name = _("extra")
        verbose_name_plural = _("extras")
        ordering = ["id"]

    def __str__(self) -> str:
        return str(getattr(self, f"name_{formats.language()}"))

    @property
    def name_list(self) -> list[str]:
        return [self.name_en, self.name_es, *listed(self.aliases)]
