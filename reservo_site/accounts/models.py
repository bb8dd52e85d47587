import secrets

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.validators import DomainNameValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.accounts.billing import Billed


def new_secret() -> str:
    return secrets.token_urlsafe(32)


class User(AbstractUser, Billed):
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(_("name"), max_length=150, blank=True)
    language = models.CharField(
        _("language"),
        max_length=8,
        choices=settings.LANGUAGES,
        blank=True,
        help_text=_("For pages and mail. Left empty, pages follow the browser."),
    )
    feed_key = models.CharField(max_length=64, default=new_secret, unique=True, editable=False)
    last_day = models.DateField(_("last day of membership"), null=True, blank=True, editable=False)
    erased_at = models.DateTimeField(_("erased"), null=True, blank=True, editable=False)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        ordering = ["username"]
        permissions = [("erase_member", _("Can download and erase a member's data"))]

    def __str__(self) -> str:
        return f"{self.name} ({self.username})" if self.name else self.username

    def get_full_name(self) -> str:
        return self.name or self.username

    def get_short_name(self) -> str:
        return self.get_full_name()

    @property
    def is_staff_account(self) -> bool:
        return self.is_staff or self.is_superuser

    def may_manage(self, account: "User") -> bool:
        """Whoever can set an account's password or address can become it, so staff accounts are left to superusers."""
        return self.is_superuser or not account.is_staff_account

    @property
    def mailbox(self) -> str:
        """Where their mail goes. Someone who has left gets none."""
        return self.email if self.is_active else ""

    @property
    def mail_language(self) -> str:
        return self.language or settings.LANGUAGE_CODE


class SignInLink(models.Model):
    """Only a digest of the link's secret is kept, so a copy of the database signs nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.user)


class ApiToken(models.Model):
    class Holder(models.TextChoices):
        PROGRAM = "program"  # Acts in the member's name.
        ASSISTANT = "assistant"  # Only reads and proposes.

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    holder = models.CharField(max_length=10, choices=Holder, default=Holder.PROGRAM)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "holder"], name="one_token_for_each_holder")]

    def __str__(self) -> str:
        return str(self.user)


class SignInDomain(models.Model):
    """Whoever has a verified address here becomes a member on their first single sign-on."""

    name = models.CharField(
        _("domain"),
        max_length=253,
        unique=True,
        validators=[DomainNameValidator(accept_idna=False)],
        help_text=_("Such as example.com. Anyone with a verified address there becomes a member by signing in."),
    )

    class Meta:
        verbose_name = _("single sign-on domain")
        verbose_name_plural = _("single sign-on domains")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.name = self.name.lower().rstrip(".")
