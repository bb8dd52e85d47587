"""The queue, and running totals. The totals keep the overview quick, and outlive the turns that they count."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from reservo_site.chat.models import Turn


class QueuedTurn(Turn):
    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("turn to review")
        verbose_name_plural = _("review queue")


class TurnTally(models.Model):
    day = models.DateField()
    model = models.CharField(max_length=200, blank=True)
    pattern = models.CharField(max_length=10)
    outcome = models.CharField(max_length=10)
    turns = models.PositiveIntegerField(default=0)
    duration_ms = models.FloatField(default=0)
    cost_micros = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "model", "pattern", "outcome"], name="one_turn_tally")]

    def __str__(self) -> str:
        return f"{self.day} {self.pattern} {self.outcome}"


class DemandTally(models.Model):
    """How often, on a day, members asked for an hour of the week at which a room was taken."""

    day = models.DateField()
    room = models.CharField(max_length=60)
    weekday = models.PositiveSmallIntegerField()
    hour = models.PositiveSmallIntegerField()
    requests = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "room", "weekday", "hour"], name="one_demand_tally")]

    def __str__(self) -> str:
        return f"{self.day} {self.room}"
