from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _


class AssistantSettings(models.Model):
    """There is one row."""

    daily_cap = models.DecimalField(
        _("daily spending cap"),
        max_digits=12,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("Past this, the built-in engine answers until midnight. Counted at the model prices that you set."),
    )
    retention_days = models.PositiveIntegerField(
        _("days to keep conversations and traces"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(36500)],
        help_text=_("Left empty, they are kept for ever. Bookings and charges are always kept."),
    )

    class Meta:
        verbose_name = _("assistant settings")
        verbose_name_plural = _("assistant settings")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_assistant")]

    def __str__(self) -> str:
        return str(_("Assistant settings"))

    @classmethod
    def load(cls) -> Self:
        return cls.objects.first() or cls(pk=1)


class DailySpending(models.Model):
    day = models.DateField(unique=True)
    cost_micros = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.day)


class Outage(models.Model):
    """A model whose last turns failed. In the database, so that every process stops waiting for it."""

    model = models.CharField(max_length=200, unique=True)
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField()
    fault = models.CharField(max_length=20, blank=True)  # Of the last failure: an `agents.interface.Fault`.
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.model
