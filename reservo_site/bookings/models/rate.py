from datetime import datetime, time

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models.space import validate_quarter_hour
from reservo_site.common import formats

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
A_DAY, A_WEEK = 96, 7 * 96  # In quarter hours.


def _quarter_of_day(clock: time | datetime) -> int:
    return clock.hour * 4 + clock.minute // 15


def quarter_of_week(moment: datetime) -> int:
    """By the space's clocks, from Monday at 00:00."""
    local = formats.local(moment)
    return local.weekday() * A_DAY + _quarter_of_day(local)


def validate_weekdays(days: object) -> None:
    if not isinstance(days, list) or not all(day in WEEKDAYS for day in days):
        raise ValidationError(_("Expected some of: %(known)s."), params={"known": ", ".join(WEEKDAYS)})


class Rate(models.Model):
    """Hours of the week at which rooms cost more, or less, than their hourly rate."""

    name = models.CharField(_("name"), max_length=60, unique=True)
    days = models.JSONField(_("days"), default=list, validators=[validate_weekdays])
    starts = models.TimeField(_("start"), validators=[validate_quarter_hour])
    ends = models.TimeField(
        _("end"), validators=[validate_quarter_hour], help_text=_("An end at or before the start is on the next day.")
    )
    percent = models.PositiveSmallIntegerField(
        _("percent of the hourly rate"),
        validators=[MaxValueValidator(1000)],
        help_text=_("125 is a quarter more, and 70 is 30 percent less."),
    )

    class Meta:
        verbose_name = _("rate period")
        verbose_name_plural = _("rate periods")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def hours(self) -> str:
        return f"{self.starts:%H:%M}-{self.ends:%H:%M}"

    @property
    def quarters(self) -> set[int]:
        first = _quarter_of_day(self.starts)
        count = (_quarter_of_day(self.ends) - first) % A_DAY or A_DAY
        return {(WEEKDAYS.index(day) * A_DAY + first + n) % A_WEEK for day in self.days for n in range(count)}

    def check_apart(self) -> None:
        """Not a part of `clean`, because a space file may pass through an overlap on its way to having none."""
        for other in Rate.objects.exclude(pk=self.pk):
            if self.quarters & other.quarters:
                raise ValidationError(_("These hours overlap those of “%(name)s”."), params={"name": other.name})
