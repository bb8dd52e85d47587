import re

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from reservo_site.common import formats

PLACEHOLDER = re.compile(r"\{(\w+)\}")
PLACEHOLDERS = ("free_cancellation", "fee_percent", "opening_hours")


def validate_placeholders(text: str) -> None:
    for name in PLACEHOLDER.findall(text):
        if name not in PLACEHOLDERS:
            raise ValidationError(_("{%(name)s} is not a known placeholder."), params={"name": name})


class Policy(models.Model):
    slug = models.SlugField(_("short name"), unique=True)
    title_es = models.CharField(_("title in Spanish"), max_length=120)
    text_es = models.TextField(_("text in Spanish"), max_length=4000, validators=[validate_placeholders])
    title_en = models.CharField(_("title in English"), max_length=120)
    text_en = models.TextField(
        _("text in English"),
        max_length=4000,
        validators=[validate_placeholders],
        help_text=_(
            "In either text, {free_cancellation}, {fee_percent} and {opening_hours} "
            "stand for the space's current terms."
        ),
    )
    examples = models.TextField(
        _("example questions"),
        max_length=10000,
        blank=True,
        help_text=_("One per line, in either language. About six help the assistant to find this policy."),
    )

    class Meta:
        verbose_name = _("policy")
        verbose_name_plural = _("policies")
        ordering = ["slug"]

    def __str__(self) -> str:
        return str(getattr(self, f"title_{formats.language()}"))

    @property
    def example_list(self) -> list[str]:
        return [line.strip() for line in self.examples.splitlines() if line.strip()]
