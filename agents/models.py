"""Stored traces, and the prices by which they are costed. Costs are millionths of the currency's unit."""

from decimal import Decimal
from functools import cached_property
from typing import Any

from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from agents.interface import Fault, Usage

FAULTS = {
    Fault.TIMEOUT: _("The model did not answer in time"),
    Fault.RATE_LIMITED: _("The provider's rate limit was reached"),
    Fault.UNAVAILABLE: _("The provider could not be reached"),
    Fault.BAD_KEY: _("The provider rejected the key"),
    Fault.BAD_REQUEST: _("The provider rejected the request"),
    Fault.REFUSED: _("The model refused"),
    Fault.CUT_OFF: _("The reply was cut off"),
    Fault.NONSENSE: _("The reply made no sense"),
    Fault.OVER_BUDGET: _("The turn made too many calls"),
    Fault.CRASHED: _("An internal error"),
    Fault.STOPPED: _("Stopped by the member"),
}


class Costs(models.Model):
    duration_ms = models.FloatField(_("time"), default=0)
    model_calls = models.PositiveIntegerField(_("model calls"), default=0)
    input_tokens = models.PositiveBigIntegerField(_("input tokens"), default=0)
    cached_tokens = models.PositiveBigIntegerField(_("cached tokens"), default=0)
    output_tokens = models.PositiveBigIntegerField(_("output tokens"), default=0)
    cost_micros = models.PositiveBigIntegerField(_("cost"), default=0)

    class Meta:
        abstract = True


class Trace(Costs):
    class Pattern(models.TextChoices):
        DIRECT = "direct", _("Direct")
        ROUTE = "route", _("One specialist")
        FANOUT = "fanout", _("Fan-out")
        HANDOFF = "handoff", _("Handoff")
        PIPELINE = "pipeline", _("Pipeline")
        MIXED = "mixed", _("Mixed")

    pattern = models.CharField(_("pattern"), max_length=10, choices=Pattern)
    model = models.CharField(_("model"), max_length=200)
    handoff_bytes = models.PositiveIntegerField(_("handoff bytes"), default=0)
    # Why the fallback model did some or all of the work: a `Fault`, or the caller's own reason.
    fallback = models.CharField(max_length=20, blank=True)

    class Meta:
        verbose_name = _("trace")
        verbose_name_plural = _("traces")

    def __str__(self) -> str:
        return f"{self.get_pattern_display()} #{self.pk}"

    @cached_property
    def all_runs(self) -> list["AgentRun"]:
        """`store_report` leaves here those that it wrote, so that showing a new answer does not read them back."""
        return list(self.runs.all())


class AgentRun(Costs):
    trace = models.ForeignKey(Trace, models.CASCADE, related_name="runs")
    agent = models.CharField(_("agent"), max_length=60)
    is_specialist = models.BooleanField()
    task = models.TextField(_("task"))
    model = models.CharField(_("model"), max_length=200)
    briefing = models.TextField(blank=True)
    start_ms = models.FloatField()
    history = models.JSONField()
    steps = models.JSONField()
    gaps = models.JSONField(default=list)
    stops = models.JSONField(default=list)
    fault = models.CharField(
        _("fault"), max_length=20, blank=True, choices=[(fault.value, label) for fault, label in FAULTS.items()]
    )
    error = models.TextField(blank=True)
    abandoned = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("agent run")
        verbose_name_plural = _("agent runs")
        ordering = ["id"]
        indexes = [models.Index(fields=["agent", "id"])]

    def __str__(self) -> str:
        return f"{self.agent} #{self.pk}"


class Handoff(models.Model):
    run = models.OneToOneField(AgentRun, models.CASCADE, related_name="handoff")
    sender = models.CharField(_("sender"), max_length=60)
    receiver = models.CharField(_("receiver"), max_length=60)
    reason = models.TextField(_("reason"))
    task = models.TextField(_("task"))
    context = models.JSONField()
    package_bytes = models.PositiveIntegerField(_("package, in bytes"))
    history_bytes = models.PositiveIntegerField(_("history left behind, in bytes"))

    class Meta:
        verbose_name = _("handoff")
        verbose_name_plural = _("handoffs")

    def __str__(self) -> str:
        return f"{self.sender} → {self.receiver}"


def _price_field(name: StrOrPromise) -> "models.DecimalField[Any, Decimal]":
    return models.DecimalField(name, max_digits=12, decimal_places=4, default=0, validators=[MinValueValidator(0)])


class ModelPrice(models.Model):
    model = models.CharField(
        _("model"), max_length=200, unique=True, help_text=_("As in the setting, such as anthropic:claude-sonnet-5.")
    )
    input = _price_field(_("a million input tokens"))
    cached = _price_field(_("a million tokens read from the cache"))
    cache_write = _price_field(_("a million tokens written to the cache"))
    output = _price_field(_("a million output tokens"))

    class Meta:
        verbose_name = _("model price")
        verbose_name_plural = _("model prices")

    def __str__(self) -> str:
        return self.model

    def cost_micros(self, usage: Usage) -> int:
        fresh = max(usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens, 0)
        cost: Decimal = (
            fresh * self.input
            + usage.cached_tokens * self.cached
            + usage.cache_write_tokens * (self.cache_write or self.input)
            + usage.output_tokens * self.output
        )
        return round(cost)
